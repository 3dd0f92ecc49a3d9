package describe

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mitchellh/go-wordwrap"

	"nigari/configs/internal/contents"
	"nigari/configs/internal/source"
)

const unchanged = "The interface has not changed.\n"

// headings are in the order of [groupOf].
var headings = []string{"Can destroy objects", "Weakens a safeguard", "Can break a caller", "Can change a plan", "Newly offered", "Other changes"}

// section is the changes under one heading.
type section struct {
	heading string
	changes []change

	// above counts the changes with this section's impact that are listed under their risk instead, by that heading.
	above map[string]int
}

func (c *comparison) sections() []section {
	all := make([]section, len(headings))
	for _, each := range c.Changes {
		s := &all[groupOf(each)]
		s.heading, s.changes = headings[groupOf(each)], append(s.changes, each)
		if each.Risk != "" {
			counted := &all[groupOf(change{Impact: each.Impact})]
			if counted.above == nil {
				counted.above = map[string]int{}
			}
			counted.above[s.heading]++
		}
	}
	return slices.DeleteFunc(all, func(s section) bool { return len(s.changes) == 0 })
}

func subject(c change) string {
	name := map[string]string{
		"variable": "var.", "output": "output.", "provider": "provider ", "resource": "resource ", "arguments": "arguments ", "engine": "engine ",
	}[c.Kind] + c.Name
	if words := strings.Split(c.Name, "."); c.Kind == "resource" && len(words) >= 2 && words[len(words)-2] == "module" {
		name = c.Name // The change is about all the resources of a call.
	}
	if c.Name == contents.TopModule {
		name = "this module"
	}
	if c.Folder != "" {
		return c.Folder + ": " + name
	}
	return name
}

func movedBlock(m *contents.Moved) string {
	return fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}\n", m.From, m.To)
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
	for _, s := range c.sections() {
		count := len(s.changes)
		for _, above := range s.above {
			count += above
		}
		fmt.Fprintf(&text, "\n%s (%d)\n", s.heading, count)
		for _, each := range s.changes {
			text.WriteString(changeText(each, width))
			if each.KeptBy != "" {
				fmt.Fprintf(&text, "%sThe moved block for %s keeps these too.\n", indent, each.KeptBy)
			}
			if each.Moved != nil {
				fmt.Fprintf(&text, "%sTo keep the objects, add this to %s:\n", indent, each.Moved.File)
				for line := range strings.Lines(movedBlock(each.Moved)) {
					text.WriteString(indent + "  " + line)
				}
			}
		}
		for _, heading := range headings {
			if above := s.above[heading]; above > 0 {
				fmt.Fprintf(&text, "  and %d listed above, under %q\n", above, heading)
			}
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

// changeText takes one line if all fits. Else the values take a second, cut down to where they differ,
// or a line each if that keeps their ends from being cut off.
func changeText(c change, width int) string {
	const arrow = " -> "
	join := func(before, after string) string {
		if before == "" || after == "" {
			return before + after
		}
		return before + arrow + after
	}
	before, after := strings.ReplaceAll(c.Before, "\n", " "), strings.ReplaceAll(c.After, "\n", " ")
	head := "  " + subject(c) + "  " + c.Change
	if c.Change == "no longer fixed" && before != "" && after != "" { // An arrow would not say that the later value is only a default.
		if said := "was " + before + "; callers can now set it (default: " + after + ")"; utf8.RuneCountInString(indent+said) <= width {
			before, after = said, ""
		}
	}
	if before+after == "" && (c.Kind == "module" || c.Kind == "resource") && utf8.RuneCountInString(head) > width {
		return "  " + subject(c) + "\n" + indent + strings.ReplaceAll(wordwrap.WrapString(c.Change, uint(width-len(indent))), "\n", "\n"+indent) + "\n"
	}
	if before+after == "" {
		return head + "\n"
	}
	if line := head + ": " + join(before, after); utf8.RuneCountInString(line) <= width {
		return line + "\n"
	}
	room := width - len(indent)
	if c.Kind == "resource" && before == "" && !strings.Contains(after, " = ") { // It may be an address, which is of no use in part.
		return head + ":\n" + indent + after + "\n"
	}
	if before != "" && after != "" {
		room -= len(arrow)
		room = max(room/2, room-min(utf8.RuneCountInString(before), utf8.RuneCountInString(after)))
	}
	shortBefore, shortAfter := source.Shorten(before, after, room)
	losesEnd := strings.HasSuffix(shortBefore, "…") || strings.HasSuffix(shortAfter, "…")
	longest := max(utf8.RuneCountInString(before), utf8.RuneCountInString(after))
	if losesEnd && before != "" && after != "" && longest <= width-len(indent+arrow) {
		return head + ":\n" + indent + before + " ->\n" + indent + after + "\n"
	}
	return head + ":\n" + indent + join(shortBefore, shortAfter) + "\n"
}

func (c *comparison) markdown() string {
	w := &markdownWriter{}
	if len(c.Changes) == 0 {
		w.tables.WriteString(unchanged)
	}
	for _, s := range c.sections() {
		fmt.Fprintf(&w.tables, "\n## %s\n", s.heading)
		w.header("Name", "Change", "Before", "After")
		for _, each := range s.changes {
			// The name may come from the earlier file, which can hold anything.
			name := strings.NewReplacer("`", "'", "|", "/", "\n", " ").Replace(subject(each))
			cell := func(label, text string) string {
				return w.text(name, note{label, text, text != "" && each.Change != "description" && each.Change != "deprecated"})
			}
			w.row("`"+name+"`", escape(each.Change), cell("before", each.Before), cell("after", each.After))
		}
		for _, each := range s.changes {
			if each.Moved != nil { // Each line of the block starts with a word or a brace, so none can end the fence.
				fmt.Fprintf(&w.tables, "\nTo keep the objects, add this to %s:\n\n```hcl\n%s```\n", escape(each.Moved.File), movedBlock(each.Moved))
			}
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
