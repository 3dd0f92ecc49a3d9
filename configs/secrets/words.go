package secrets

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
)

// words holds a secret as the runs of letters and digits in it. A message rarely
// repeats a secret byte for byte: escapes are resolved, Unicode is normalized, and
// a function may quote a part. Its words come through all that.
type words struct {
	set  map[string]bool
	text string // all forms of the secret, in lower case
}

var (
	word = regexp.MustCompile(`[\pL\pM\pN_]+`)

	// prose matches what may be a word of a message's own sentence.
	prose = regexp.MustCompile(`^([A-Za-z][a-z_]*|.{1,3})$`)
)

func wordsOf(texts []string) words {
	raw := strings.Join(texts, "\n")
	// A string in JSON syntax is a template, which can hold a string with escapes of its own.
	all := raw + "\n" + unescape(raw) + "\n" + unescape(unescape(raw))
	w := words{map[string]bool{}, strings.ToLower(all + "\n" + cty.NormalizeString(all))}
	for _, each := range word.FindAllString(w.text, -1) {
		w.set[each] = true
	}
	return w
}

// holdsAll reports whether a text is made of the secret's words, or is one character of it.
func (w words) holdsAll(text string) bool {
	text = strings.ToLower(unescape(text))
	if utf8.RuneCountInString(text) == 1 {
		return strings.Contains(w.text, text)
	}
	for _, each := range word.FindAllString(text, -1) {
		if !w.set[each] {
			return false
		}
	}
	return true
}

// blankUnusual blanks the parts of the secret that cannot be words of the message's own.
func (w words) blankUnusual(message string) string {
	return word.ReplaceAllStringFunc(message, func(each string) string {
		if !prose.MatchString(each) && strings.Contains(w.text, strings.ToLower(each)) {
			return placeholder
		}
		return each
	})
}

var (
	quotedPart = regexp.MustCompile("(?s)(^|[^\\pL])([\"'`]).*([\"'`])")
	cause      = regexp.MustCompile(`(?s)(:\s|\n).*`)
)

// shortestWord keeps blankReason from taking a reason's own short words.
const shortestWord = 4

// blankReason blanks the reason that a function gives for failing on a secret.
// Functions put their arguments in quotes or after a colon, so those parts go
// whatever they hold, and the secret's words go from the rest:
//
//	cannot convert "(sensitive)" to number
//	invalid CIDR expression: (sensitive)
func (w words) blankReason(reason string) string {
	reason = quotedPart.ReplaceAllString(reason, "${1}${2}\x00${3}")
	reason = word.ReplaceAllStringFunc(cause.ReplaceAllString(reason, ": \x00"), func(each string) string {
		if len(each) >= shortestWord && w.set[strings.ToLower(each)] {
			return "\x00"
		}
		return each
	})
	return strings.ReplaceAll(w.blankUnusual(reason), "\x00", placeholder)
}
