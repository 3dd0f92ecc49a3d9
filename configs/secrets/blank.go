package secrets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const placeholder = "(sensitive)"

// Snippet is the source text that a diagnostic shows.
type Snippet struct {
	Code                         string
	HighlightStart, HighlightEnd int // offsets into Code
}

// Blank returns the whole lines of source around shown, without their secrets.
// The result is nil if they hold none, and can be shown as they are.
func (l *Ledger) Blank(source []byte, shown, highlight hcl.Range) *Snippet {
	text := string(source)
	start := strings.LastIndexByte(text[:min(shown.Start.Byte, len(text))], '\n') + 1
	end := len(text)
	last := min(max(shown.End.Byte-1, start), len(text))
	if i := strings.IndexByte(text[last:], '\n'); i >= 0 {
		end = last + i
	}
	spans := slices.DeleteFunc(l.hidden(shown.Filename), func(s span) bool { return !s.literal || s.end <= start || s.start >= end })
	if len(spans) == 0 {
		return nil
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })

	var code strings.Builder
	result, at := &Snippet{}, start
	// advance writes what stands for the source up to a byte. A highlight that
	// starts or ends inside a secret takes in the whole placeholder.
	advance := func(to int, secret bool) {
		if to <= at {
			return
		}
		before := code.Len()
		if secret {
			code.WriteString(placeholder + strings.Repeat("\n", strings.Count(text[at:to], "\n")))
		} else {
			code.WriteString(strings.TrimSuffix(strings.ReplaceAll(text[at:to], "\r\n", "\n"), "\r"))
		}
		offset := func(b, inSecret int) int {
			if secret {
				return inSecret
			}
			return min(before+b-at-strings.Count(text[at:b], "\r\n"), code.Len())
		}
		if b := highlight.Start.Byte; at <= b && b < to {
			result.HighlightStart = offset(b, before)
		}
		if b := highlight.End.Byte; at < b {
			result.HighlightEnd = offset(min(b, to), code.Len())
		}
		at = to
	}
	for _, s := range spans {
		advance(s.start, false)
		advance(min(s.end, end), true)
	}
	advance(end, false)
	result.Code = code.String()
	return result
}

// Touches reports whether a range overlaps a secret expression. What a
// diagnostic there says of the values that it met may be the secret.
func (l *Ledger) Touches(rng hcl.Range) bool {
	return slices.ContainsFunc(l.hidden(rng.Filename), func(s span) bool { return s.overlaps(rng) })
}

func (s span) overlaps(rng hcl.Range) bool {
	return s.start < rng.End.Byte && rng.Start.Byte < s.end
}

// shortestQuote keeps Unquote from taking parts of ordinary words.
const shortestQuote = 4

// Unquote blanks, in the message of a function that failed at rng, the string
// literals of the secret expression around it. Functions quote their arguments.
func (l *Ledger) Unquote(message string, source []byte, rng hcl.Range) string {
	for _, s := range l.hidden(rng.Filename) {
		if !s.overlaps(rng) || s.end > len(source) {
			continue
		}
		text := string(source[s.start:s.end])
		if strings.HasSuffix(rng.Filename, ".json") {
			text = strings.ReplaceAll(text, `\"`, `"`)
		}
		tokens, _ := hclsyntax.LexExpression([]byte(text), rng.Filename, hcl.InitialPos)
		for _, token := range tokens {
			literal := strings.TrimSpace(string(token.Bytes))
			if (token.Type == hclsyntax.TokenQuotedLit || token.Type == hclsyntax.TokenStringLit) && len(literal) >= shortestQuote {
				message = strings.ReplaceAll(message, literal, placeholder)
			}
		}
	}
	return message
}
