package template

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// message is what is wrong with a template, laid out for a person. It lacks the
// final full stop, which hcl adds.
type message struct {
	text string
}

// maxProblems is how many a message lists.
const maxProblems = 100

func (e *message) Error() string { return e.text }

// problem is one entry of a message.
type problem struct {
	offset int
	notes  []string // sentences, or the lines of a nested message
	secret bool     // it is about a secret value
}

// report shows each problem under its line of the template. Of one that may
// reveal a secret it shows the position alone.
func (t rendering) report(heading string, problems []problem) *message {
	var text strings.Builder
	text.WriteString(heading)
	hidden := false
	for _, p := range problems[:min(len(problems), maxProblems)] {
		line, column, shown := locate(t.text, p.offset)
		fmt.Fprintf(&text, "\n  line %d, column %d", line, column)
		if t.secretText || p.secret {
			hidden = true
			continue
		}
		text.WriteString(": " + shown)
		for _, note := range p.notes {
			text.WriteString("\n    " + strings.ReplaceAll(note, "\n", "\n    "))
		}
	}
	if len(problems) > maxProblems {
		fmt.Fprintf(&text, "\n  and %d more", len(problems)-maxProblems)
	}
	switch {
	case t.secretText:
		text.WriteString("\nNo more is shown, because the template is sensitive or ephemeral")
	case hidden:
		text.WriteString("\nA position stands alone where the error is about a sensitive or ephemeral value")
	}
	return &message{strings.TrimSuffix(text.String(), ".")}
}

// locate returns the position of an offset, and the part of its line around it.
func locate(text string, offset int) (line, column int, shown string) {
	const around = 60
	before, after := strings.TrimPrefix(text[:offset], "\ufeff"), firstLine(text[offset:])
	line = strings.Count(before, "\n") + 1
	before = before[strings.LastIndex(before, "\n")+1:]
	column = utf8.RuneCountInString(before) + 1
	if len(before) > around {
		before = "..." + before[len(before)-around:]
	}
	if len(after) > around {
		after = after[:around] + "..."
	}
	return line, column, printable(before + after)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func printable(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, strings.ToValidUTF8(text, "")))
}
