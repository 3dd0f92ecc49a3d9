package describe

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mitchellh/go-wordwrap"

	"nigari/configs/internal/source"
)

const unchanged = "The interface has not changed.\n"

var headings = map[impact]string{
	breaksCaller: "Can break a caller",
	changesPlan:  "Can change a plan",
	offered:      "Newly offered",
	harmless:     "Other changes",
}

func (c *comparison) with(impact impact) []change {
	return slices.DeleteFunc(slices.Clone(c.Changes), func(each change) bool { return each.Impact != impact })
}

func (c change) subject() string {
	return map[string]string{"variable": "var.", "output": "output.", "provider": "provider ", "resource": "resource ", "arguments": "arguments "}[c.Kind] + c.Name
}

func (c *comparison) json() (string, error) {
	text, err := json.MarshalIndent(c, "", "  ")
	return string(text) + "\n", err
}

func (c *comparison) text(width int) string {
	width = max(width, 40)
	var text strings.Builder
	if len(c.Changes) == 0 {
		text.WriteString(unchanged)
	}
	for _, impact := range impacts {
		changes := c.with(impact)
		if len(changes) > 0 {
			fmt.Fprintf(&text, "\n%s (%d)\n", headings[impact], len(changes))
		}
		for _, each := range changes {
			text.WriteString(each.text(width))
		}
	}
	if len(c.NotCompared) > 0 {
		text.WriteString("\nNot compared\n")
	}
	for _, gap := range c.NotCompared {
		text.WriteString("  " + strings.ReplaceAll(wordwrap.WrapString(gap, uint(width-4)), "\n", "\n    ") + "\n")
	}
	return source.Printable(strings.TrimPrefix(text.String(), "\n"))
}

// text takes one line if all fits. Else the values take a second, cut down to where they differ.
func (c change) text(width int) string {
	const arrow = " -> "
	join := func(before, after string) string {
		if before == "" || after == "" {
			return before + after
		}
		return before + arrow + after
	}
	before, after := strings.ReplaceAll(c.Before, "\n", " "), strings.ReplaceAll(c.After, "\n", " ")
	head := "  " + c.subject() + "  " + c.Change
	if before+after == "" {
		return head + "\n"
	}
	if line := head + ": " + join(before, after); utf8.RuneCountInString(line) <= width {
		return line + "\n"
	}
	room := width - len(indent)
	if before != "" && after != "" {
		room -= len(arrow)
		room = max(room/2, room-min(utf8.RuneCountInString(before), utf8.RuneCountInString(after)))
	}
	return head + ":\n" + indent + join(source.Shorten(before, after, room)) + "\n"
}

func (c *comparison) markdown() string {
	w := &markdownWriter{}
	if len(c.Changes) == 0 {
		w.tables.WriteString(unchanged)
	}
	for _, impact := range impacts {
		changes := c.with(impact)
		if len(changes) > 0 {
			fmt.Fprintf(&w.tables, "\n## %s\n", headings[impact])
			w.header("Name", "Change", "Before", "After")
		}
		for _, each := range changes {
			// The name may come from the earlier file, which can hold anything.
			name := strings.NewReplacer("`", "'", "|", "/", "\n", " ").Replace(each.subject())
			cell := func(label, text string) string {
				return w.text(name, note{label, text, text != "" && each.Change != "description" && each.Change != "deprecated"})
			}
			w.row("`"+name+"`", escape(each.Change), cell("before", each.Before), cell("after", each.After))
		}
	}
	if len(c.NotCompared) > 0 {
		w.tables.WriteString("\n## Not compared\n\n")
	}
	for _, gap := range c.NotCompared {
		w.tables.WriteString("- " + escape(gap) + "\n")
	}
	return w.finish()
}
