package describe

import (
	"fmt"
	"strings"

	"nigari/internal/sorted"
)

// Markdown renders the interface as GitHub-flavoured tables. Code that does not
// fit a cell goes into a section at the end.
func (in *Interface) Markdown() string {
	w := &markdownWriter{}
	w.table("Variables", "Name | Type | Default | Description | Origin", append(in.variableNames(true), in.variableNames(false)...), func(name string) []string {
		v := in.Variables[name]
		typeCell, defaultCell := w.code(name, note{"type", v.Type, true}), "**required**"
		if !v.Required {
			defaultCell = w.code(name, note{"default", v.defaultText, true})
		}
		return []string{typeCell, defaultCell, w.describe(name, v.Description, v.notes()), escape(v.Origin.String())}
	})
	w.table("Fixed arguments", "Name | Value | Module | Origin", sorted.Keys(in.Fixed), func(name string) []string {
		f := in.Fixed[name]
		return []string{w.code(name, note{"value", f.Source, true}), "`" + f.Module + "`", escape(f.Origin.String())}
	})
	w.table("Outputs", "Name | Description | Origin", sorted.Keys(in.Outputs), func(name string) []string {
		o := in.Outputs[name]
		return []string{w.describe(name, o.Description, o.notes()), escape(o.Origin.String())}
	})
	if w.tables.Len() == 0 {
		return "This module has no variables and no outputs.\n"
	}
	if w.blocks > 0 {
		w.tables.WriteString("\n## Long types and values\n" + w.details.String())
	}
	return printable(strings.TrimPrefix(w.tables.String(), "\n"))
}

type markdownWriter struct {
	tables, details strings.Builder
	blocks          int
}

func (w *markdownWriter) table(title, header string, names []string, cells func(name string) []string) {
	if len(names) > 0 {
		fmt.Fprintf(&w.tables, "\n## %s\n\n| %s |\n|%s\n", title, header, strings.Repeat("---|", strings.Count(header, "|")+1))
	}
	for _, name := range names {
		fmt.Fprintf(&w.tables, "| `%s` | %s |\n", name, strings.Join(cells(name), " | "))
	}
}

func (w *markdownWriter) describe(name, description string, notes []note) string {
	var lines []string
	if description = strings.TrimSpace(description); description != "" {
		lines = append(lines, escape(description))
	}
	for _, n := range notes {
		text := escape(n.text)
		if n.code {
			text = w.code(name, n)
		}
		lines = append(lines, fmt.Sprintf("*%s:* %s", n.label, text))
	}
	return strings.Join(lines, "<br>")
}

// code returns a code span, or a link to a code block for what a span in a
// table cannot hold.
func (w *markdownWriter) code(name string, n note) string {
	if len(n.text) <= 80 && !strings.ContainsAny(n.text, "\n`|") {
		return "`" + n.text + "`"
	}
	fence := "```"
	for strings.Contains(n.text, fence) {
		fence += fence
	}
	w.blocks++
	fmt.Fprintf(&w.details, "\n<a id=\"long-%d\"></a>\n`%s`, %s:\n\n%shcl\n%s\n%s\n", w.blocks, name, n.label, fence, n.text, fence)
	return fmt.Sprintf("[see below](#long-%d)", w.blocks)
}

// escape makes any text read as itself inside a table cell.
var escape = strings.NewReplacer(
	"\r\n", "<br>", "\n", "<br>", "\r", "<br>",
	"&", "&amp;", "<", "&lt;", ">", "&gt;",
	`\`, `\\`, "|", `\|`, "`", "\\`", "*", `\*`, "_", `\_`, "~", `\~`, "[", `\[`, "]", `\]`, "$", `\$`,
).Replace
