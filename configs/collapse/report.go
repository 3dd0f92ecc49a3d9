package collapse

import (
	"fmt"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"nigari/configs/internal/source"
)

// report follows the diff, and says what a reviewer would otherwise have to find in it.
func (w *wrapper) report(files []rewritten) string {
	width, prefix := w.width(), w.prefix()
	var drifts, notNull, kept []string
	for _, c := range w.copies {
		if c.kept != "" {
			kept = append(kept, c.String()+"  "+c.kept)
			continue
		}
		if c.name != prefix+c.baseName && c.name != c.baseName {
			drifts = append(drifts, drift{"name", c.name, c.baseName}.text(c, width))
		}
		for _, d := range c.drifts {
			drifts = append(drifts, d.text(c, width))
		}
		if c.refusesNullNow {
			notNull = append(notNull, c.String())
		}
	}
	text := section("Drifted from the base, and kept in nested blocks", drifts) +
		section("Only handed on, so the base's nullable = false and default now apply here", notNull)
	if len(notNull) > 0 {
		text += "\n" + wrap("If another module inherits from this one, and reads, merges or checks a variable of that list, "+
			"it now gets the base's default in place of null. Plan such a module again.", width) + "\n"
	}
	text += section("Still hand-written", hanging(kept, width))
	if len(files) == 0 {
		return strings.TrimPrefix(text, "\n") + "\nNothing to collapse: none of the copies can be inherited.\n"
	}
	return text + "\n" + wrap(w.summary(files, prefix), width) + "\n"
}

func (w *wrapper) width() int {
	return max(w.host.Columns, 60)
}

func wrap(text string, width int) string {
	return wordwrap.WrapString(text, uint(width))
}

// section lists items under a title, or is "" if there are none.
func section(title string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return fmt.Sprintf("\n%s (%d)\n  %s\n", title, len(items), strings.Join(items, "\n  "))
}

// hanging wraps the items of a section, and indents all but the first line of each.
func hanging(items []string, width int) []string {
	wrapped := make([]string, len(items))
	for i, item := range items {
		wrapped[i] = strings.ReplaceAll(wrap(item, width-6), "\n", "\n      ")
	}
	return wrapped
}

func (d drift) text(c *copied, width int) string {
	head := fmt.Sprintf("%s  %s:", c, d.what)
	values := func(own, base string) string {
		if base == "" {
			return own
		}
		return own + " (base: " + base + ")"
	}
	if line := head + " " + values(d.own, d.base); len(line)+2 <= width {
		return line
	}
	room := width - 6
	if d.base != "" {
		room = (room - len(values("", " "))) / 2
	}
	return head + "\n      " + values(source.Shorten(d.own, d.base, room))
}

func (w *wrapper) summary(files []rewritten, prefix string) string {
	text := fmt.Sprintf("%s inherits %s", w.call, counted(w.going("")))
	if w.call.Inherits != nil {
		text += " more"
	}
	if prefix != "" {
		text += fmt.Sprintf(", with the prefix %q", prefix)
	}
	_, variables := w.selection("variable", prefix)
	_, outputs := w.selection("output", prefix)
	if w.call.Inherits == nil && len(variables)+len(outputs) > 0 {
		text += fmt.Sprintf(", and leaves out %s and %s as before", plural(len(variables), "variable"), plural(len(outputs), "output"))
	}
	before, after := 0, 0
	for _, f := range files {
		before, after = before+len(f.lines), after+len(f.result)
	}
	text += fmt.Sprintf(". %s in %s become %d.\n", plural(before, "line"), plural(len(files), "file"), after)
	text += w.aboutDescriptions(prefix)
	if w.write {
		text += "The files are written."
	} else {
		text += "Nothing was written. To apply this, add -write."
	}
	if w.hasTwins() {
		text += "\nThe generated .tf files stay as they are. Afterwards, run \"tofu expand -beside\" to bring them up to date."
	}
	return text
}

// aboutDescriptions returns a line on what -descriptions=base has dropped or could drop, or "".
func (w *wrapper) aboutDescriptions(prefix string) string {
	dropped, droppable := 0, 0
	for _, c := range w.going("") {
		if c.losesDescription {
			dropped++
		}
		if len(c.drifts) == 1 && c.drifts[0].what == "description" && c.drifts[0].base != `""` && c.name == prefix+c.baseName {
			droppable++
		}
	}
	switch {
	case dropped > 0:
		return fmt.Sprintf("The base's text replaces %s.\n", plural(dropped, "description"))
	case droppable > 0:
		return fmt.Sprintf("With -descriptions=base, %s with only a description would go.\n", plural(droppable, "nested block"))
	}
	return ""
}

func counted(copies []*copied) string {
	counts := map[string]int{}
	for _, c := range copies {
		counts[c.kind]++
	}
	return plural(counts["variable"], "variable") + " and " + plural(counts["output"], "output")
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
