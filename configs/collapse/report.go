package collapse

import (
	"fmt"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"nigari/configs/internal/source"
)

// report follows the diff, and says what a reviewer would otherwise have to find in it.
func (w *wrapper) report(files []rewritten, written bool, width int) string {
	width = max(width, 60)
	var text strings.Builder
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(&text, "\n%s (%d)\n  %s\n", title, len(lines), strings.Join(lines, "\n  "))
		}
	}
	prefix := w.prefix()
	var drifts, kept []string
	for _, c := range w.copies {
		if c.kept != "" {
			kept = append(kept, strings.ReplaceAll(wordwrap.WrapString(c.String()+"  "+c.kept, uint(width-6)), "\n", "\n      "))
			continue
		}
		if c.name != prefix+c.baseName && c.name != c.baseName {
			drifts = append(drifts, drift{"name", c.name, c.baseName}.text(c, width))
		}
		for _, d := range c.drifts {
			drifts = append(drifts, d.text(c, width))
		}
	}
	section("Drifted from the base, and kept in nested blocks", drifts)
	section("Still hand-written", kept)
	if len(files) == 0 {
		return strings.TrimPrefix(text.String(), "\n") + "\nNothing to collapse: none of the copies can be inherited.\n"
	}
	return text.String() + "\n" + wordwrap.WrapString(w.summary(files, prefix, written), uint(width)) + "\n"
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

func (w *wrapper) summary(files []rewritten, prefix string, written bool) string {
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
	if written {
		return text + "The files are written."
	}
	return text + "Nothing was written. To apply this, add -write."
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
