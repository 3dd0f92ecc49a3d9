package collapse

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const byteOrderMark = "\ufeff"

// document is a file as lines. Deleting whole lines leaves all other bytes as
// they were, which hclwrite, since it formats what it writes, would not.
type document struct {
	name   string
	source string
	lines  []line

	// comments holds the comment text of each line that has any, by line number.
	comments map[int]string

	// commentGoesOn is true for a line at whose end a /* */ comment is still open.
	commentGoesOn map[int]bool
}

type line struct {
	text, end string  // end is the line break
	number    int     // from 1 in the old file, and 0 if the line is new
	nestedFor *copied // the copy whose nested block the line is in, or nil
}

func newDocument(name string, source []byte) *document {
	d := &document{name: name, source: string(source), comments: map[int]string{}, commentGoesOn: map[int]bool{}}
	for whole := range strings.Lines(strings.TrimPrefix(d.source, byteOrderMark)) {
		text := strings.TrimSuffix(strings.TrimSuffix(whole, "\n"), "\r")
		d.lines = append(d.lines, line{text: text, end: whole[len(text):], number: len(d.lines) + 1})
	}
	tokens, _ := hclsyntax.LexConfig(source, name, hcl.InitialPos)
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenComment {
			continue
		}
		parts := strings.Split(strings.TrimRight(string(token.Bytes), "\r\n"), "\n")
		for i, part := range parts {
			n := token.Range.Start.Line + i
			d.comments[n], d.commentGoesOn[n] = strings.TrimSpace(d.comments[n]+" "+part), i < len(parts)-1
		}
	}
	return d
}

// span is a run of lines, from first to last.
type span struct {
	first, last int
}

// spanOf includes the comments that share a line with a range.
func (d *document) spanOf(rng hcl.Range) span {
	s := span{rng.Start.Line, rng.End.Line}
	for d.commentGoesOn[s.first-1] {
		s.first--
	}
	for d.commentGoesOn[s.last] {
		s.last++
	}
	return s
}

func (d *document) slice(s span) []line {
	return d.lines[s.first-1 : s.last]
}

func (d *document) commentsIn(s span) []line {
	var found []line
	for n := s.first; n <= s.last; n++ {
		if comment, commented := d.comments[n]; commented {
			found = append(found, fresh(comment)...)
		}
	}
	return found
}

func texts(lines []line) []string {
	all := make([]string, len(lines))
	for i, l := range lines {
		all[i] = l.text
	}
	return all
}

// around returns the comments and space that share lines with a range.
func (d *document) around(rng hcl.Range) (before, after string) {
	s := d.spanOf(rng)
	start, end := rng.Start.Byte, rng.End.Byte
	for range rng.Start.Line - s.first + 1 {
		start = max(strings.LastIndexByte(d.source[:start], '\n'), 0)
	}
	for range s.last - rng.End.Line + 1 {
		rest, _, _ := strings.Cut(d.source[end:], "\n")
		end = min(end+len(rest)+1, len(d.source))
	}
	return strings.TrimLeft(d.source[start:rng.Start.Byte], "\n"+byteOrderMark), strings.TrimRight(d.source[rng.End.Byte:end], "\r\n")
}

// fresh makes new lines, which take their ends from the file that they are put in.
func fresh(texts ...string) []line {
	var lines []line
	for _, text := range texts {
		for part := range strings.SplitSeq(text, "\n") {
			lines = append(lines, line{text: strings.TrimSuffix(part, "\r")})
		}
	}
	return lines
}
