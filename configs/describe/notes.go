package describe

import (
	"fmt"
	"strings"
	"unicode"
)

// note is a labelled fact, which the text and Markdown forms both show.
type note struct {
	label string
	text  string
	code  bool
}

func (e entry) notes() []note {
	var notes []note
	var kinds []string
	if e.Sensitive {
		kinds = append(kinds, "sensitive")
	}
	if e.Ephemeral {
		kinds = append(kinds, "ephemeral")
	}
	if kinds != nil {
		notes = append(notes, note{"secret", strings.Join(kinds, ", "), false})
	}
	if e.Deprecated != "" {
		notes = append(notes, note{"deprecated", e.Deprecated, false})
	}
	return notes
}

// notes lists all but the type, default, description and origin.
func (v *variable) notes() []note {
	notes := v.entry.notes()
	shown := !v.Required // whether defaultText stands for the next default
	for _, r := range v.Refinements {
		var does []string
		if r.DefaultSource != "" {
			does = append(does, "default")
		}
		if r.Merge {
			does = append(does, "merge")
		}
		if r.ElementDefaultSource != "" {
			does = append(does, "element default")
		}
		if r.Validations > 0 {
			does = append(does, "validation")
		}
		text := r.Origin.String()
		if does != nil {
			text = fmt.Sprintf("%s (%s)", text, strings.Join(does, ", "))
		}
		notes = append(notes, note{"refined", text, false})
		if r.Merge && r.DefaultSource != "" && !shown {
			notes = append(notes, note{"merged over", r.DefaultSource, true})
		}
		shown = shown && r.DefaultSource == ""
		if r.ElementDefaultSource != "" {
			notes = append(notes, note{"elements over", r.ElementDefaultSource, true})
		}
	}
	return notes
}

// printable keeps a module's text from steering a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}
