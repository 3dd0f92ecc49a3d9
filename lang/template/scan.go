package template

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// filler stands in for literal text, byte for byte.
const filler = 'x'

// scanned is what hcl's tokens tell of a template before it is parsed.
//
// hcl has two faults with literal text: it joins the lines in quadratic time,
// and at a lone carriage return it takes all that follows for text. So it parses
// a skeleton, in which each run of text is one line of filler. Offsets stay right.
type scanned struct {
	skeleton []byte
	literals map[int]string // the value of each run, by its offset
	tokens   int
	limit    *message

	sequences sequences
	unended   *sequence // the innermost if or for that has no end
}

// sequence is a ${…} or %{…} that lies directly in the text.
type sequence struct {
	start, end int
	keyword    string // of a directive
	closed     bool
	blockEnd   int // for an if or for, the end of its endif or endfor
}

type sequences []*sequence

// at returns the last sequence that starts at or before an offset, or nil.
func (s sequences) at(offset int) *sequence {
	if i := sort.Search(len(s), func(i int) bool { return s[i].start > offset }); i > 0 {
		return s[i-1]
	}
	return nil
}

func scan(source []byte) *scanned {
	masked := slices.Clone(source)
	for i, b := range masked {
		if b == '\r' && !bytes.HasPrefix(masked[i:], []byte("\r\n")) {
			masked[i] = ' '
		}
	}
	// The start is checked alone first, so that megabytes of brackets are refused quickly.
	const start = 128 << 10
	var tokens hclsyntax.Tokens
	for _, size := range slices.Compact([]int{min(start, len(masked)), len(masked)}) {
		tokens, _ = hclsyntax.LexTemplate(masked[:size], filename, hcl.InitialPos) // The parser repeats any errors.
		if limit := checkNesting(tokens); limit != nil {
			return &scanned{limit: limit}
		}
	}
	s := &scanned{skeleton: masked, literals: map[int]string{}, tokens: len(tokens)}

	var blocks sequences
	for i := 0; tokens[i].Type != hclsyntax.TokenEOF; {
		if tokens[i].Type == hclsyntax.TokenStringLit {
			i = s.takeText(source, tokens, i)
			continue
		}
		i = s.takeSequence(source, tokens, i)
		switch last := s.sequences[len(s.sequences)-1]; {
		case last.keyword == "if" || last.keyword == "for":
			blocks = append(blocks, last)
		case len(blocks) > 0 && last.keyword == "end"+blocks[len(blocks)-1].keyword:
			blocks[len(blocks)-1].blockEnd, blocks = last.end, blocks[:len(blocks)-1]
		}
	}
	if len(blocks) > 0 {
		s.unended = blocks[len(blocks)-1]
	}
	return s
}

// takeText handles the run of text that starts at tokens[first], and returns the
// index after it. As in hcl, a ~ strips space from the one token beside it.
func (s *scanned) takeText(source []byte, tokens hclsyntax.Tokens, first int) int {
	var value strings.Builder
	i := first
	for ; tokens[i].Type == hclsyntax.TokenStringLit; i++ {
		token := tokens[i]
		token.Bytes = token.Range.SliceBytes(source)
		text, _ := hclsyntax.ParseStringLiteralToken(token) // Only quoted text can have bad escapes.
		if i > 0 && i == first && string(tokens[i-1].Bytes) == "~}" {
			text = strings.TrimLeftFunc(text, unicode.IsSpace)
		}
		if next := tokens[i+1]; next.Type != hclsyntax.TokenStringLit && bytes.HasSuffix(next.Bytes, []byte("{~")) {
			text = strings.TrimRightFunc(text, unicode.IsSpace)
		}
		value.WriteString(text)
	}
	start, end := tokens[first].Range.Start.Byte, tokens[i-1].Range.End.Byte
	for at := start; at < end; at++ {
		s.skeleton[at] = filler
	}
	s.literals[start] = value.String()
	s.tokens -= i - first
	return i
}

// takeSequence handles the sequence that starts at tokens[first], and returns the index after it.
func (s *scanned) takeSequence(source []byte, tokens hclsyntax.Tokens, first int) int {
	seq := &sequence{start: tokens[first].Range.Start.Byte, keyword: keyword(tokens[first:])}
	s.sequences = append(s.sequences, seq)
	i := first
	for depth := 0; !seq.closed && tokens[i].Type != hclsyntax.TokenEOF; i++ {
		switch token := tokens[i]; token.Type {
		case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl, hclsyntax.TokenOBrace:
			depth++
		case hclsyntax.TokenTemplateSeqEnd, hclsyntax.TokenCBrace:
			depth--
		case hclsyntax.TokenStringLit, hclsyntax.TokenQuotedLit:
			// A carriage return here must not turn into a space unnoticed.
			copy(token.Range.SliceBytes(s.skeleton), token.Range.SliceBytes(source))
		}
		seq.closed, seq.end = depth <= 0, tokens[i].Range.End.Byte
	}
	return i
}

// keyword returns the first word of the directive that tokens start with, or "".
func keyword(tokens hclsyntax.Tokens) string {
	if tokens[0].Type != hclsyntax.TokenTemplateControl {
		return ""
	}
	return firstWord(tokens[1:])
}

func firstWord(tokens hclsyntax.Tokens) string {
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenIdent {
			return string(token.Bytes)
		}
		if token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenComment {
			break
		}
	}
	return ""
}
