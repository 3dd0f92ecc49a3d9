package secrets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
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
	start, end := linesAround(text, shown)
	spans := slices.DeleteFunc(l.hidden(shown.Filename), func(s span) bool {
		return !s.literal || s.start == s.end || s.end <= start || s.start >= end
	})
	if len(spans) == 0 {
		return nil
	}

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
	for _, s := range joined(spans, text) {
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

// IsUnparsed reports whether a range overlaps a secret in a file with a syntax
// error. What the parser takes for the block around it may then be secret too.
func (l *Ledger) IsUnparsed(rng hcl.Range) bool {
	return slices.ContainsFunc(l.hidden(rng.Filename), func(s span) bool { return s.unparsed && s.overlaps(rng) })
}

// linesAround returns the offsets of the whole lines that a range lies on, without the last line break.
func linesAround(text string, rng hcl.Range) (start, end int) {
	start = strings.LastIndexByte(text[:min(rng.Start.Byte, len(text))], '\n') + 1
	return start, endOfLine(text, min(max(rng.End.Byte-1, start), len(text)))
}

func endOfLine(text string, offset int) int {
	if i := strings.IndexByte(text[offset:], '\n'); i >= 0 {
		return offset + i
	}
	return len(text)
}

// joined sorts spans, and joins those that overlap. A comment that follows one
// without a space is part of it, as in password = hun#ter2.
func joined(spans []span, text string) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var result []span
	for _, s := range spans {
		if after := text[min(s.end, len(text)):]; strings.HasPrefix(after, "#") || strings.HasPrefix(after, "/") {
			s.end = endOfLine(text, s.end)
		}
		if last := len(result) - 1; last >= 0 && s.start <= result[last].end {
			result[last].end = max(result[last].end, s.end)
		} else {
			result = append(result, s)
		}
	}
	return result
}
