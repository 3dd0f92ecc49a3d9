package describe

import (
	"fmt"
	"strings"

	"nigari/configs/internal/source"
	"nigari/internal/sorted"
)

// Markdown renders the interface as GitHub-flavoured tables. Code that does not
// fit a cell goes into a section at the end.
func (in *Interface) Markdown() string {
	return in.markdownOf(nil)
}

// markdownOf prints nothing at all if sections are chosen, and all of them are empty.
func (in *Interface) markdownOf(chosen sectionList) string {
	w, sections := &markdownWriter{noOrigins: in.noOrigins}, chosen
	if chosen == nil {
		sections = allSections
	}
	for _, s := range sections {
		w.section(in, s)
	}
	if w.tables.Len() == 0 && chosen == nil {
		return nothing
	}
	return w.finish()
}

func (w *markdownWriter) section(in *Interface, s markdownSection) {
	switch s {
	case variablesSection:
		names := append(variableNames(in.Variables, true), variableNames(in.Variables, false)...)
		w.table("Variables", []string{"Type", "Default", "Description", "Origin"}, names, func(name string) []string {
			v := in.Variables[name]
			typeCell, defaultCell := w.code(name, note{"type", v.Type, true}), "**required**"
			if !v.Required {
				defaultCell = w.code(name, note{"default", v.defaultText, true})
			}
			return []string{typeCell, defaultCell, w.describe(name, v.Description, v.notes()), escape(v.Origin.String())}
		})
	case providersSection:
		if len(in.ProviderAliases) > 0 {
			fmt.Fprintf(&w.tables, "\n## Provider configurations that callers must pass\n\n- `%s`\n", strings.Join(in.ProviderAliases, "`\n- `"))
		}
	case fixedSection:
		w.table("Fixed arguments", []string{"Value", "Module", "Origin"}, sorted.Keys(in.Fixed), func(name string) []string {
			return w.withheld(name, in.Fixed[name], note{"value", in.Fixed[name].Source, true})
		})
	case leftOutSection:
		w.table("Variables left out", []string{"Default", "Module", "Origin"}, sorted.Keys(in.LeftOut), func(name string) []string {
			return w.withheld(name, in.LeftOut[name], note{"default", in.LeftOut[name].defaultText, true})
		})
	case argumentsSection:
		w.table("Calls with an arguments block", []string{"Arguments", "Origin"}, sorted.Keys(in.ArgumentBlocks), func(name string) []string {
			b := in.ArgumentBlocks[name]
			return []string{w.describe(name, "", b.notes()), escape(b.From.Origin.String())}
		})
	case resourcesSection:
		w.table("Lifecycles that are added to", []string{"Settings", "Origin"}, sorted.Keys(in.Resources), func(name string) []string {
			r := in.Resources[name]
			return []string{w.describe(name, "", r.notes()), escape(r.origins())}
		})
	case outputsSection:
		w.table("Outputs", []string{"Description", "Origin"}, sorted.Keys(in.Outputs), func(name string) []string {
			o := in.Outputs[name]
			return []string{w.describe(name, o.Description, o.notes()), escape(o.Origin.String())}
		})
	case leftOutOutputsSection:
		w.table("Outputs left out", []string{"Module", "Origin"}, sorted.Keys(in.LeftOutOutputs), func(name string) []string {
			o := in.LeftOutOutputs[name]
			return []string{"`" + o.Module + "`", escape(o.Origin.String())}
		})
	}
}

type markdownWriter struct {
	tables, details strings.Builder
	blocks          int
	noOrigins       bool // drop the last column of each table
}

func (w *markdownWriter) finish() string {
	if w.blocks > 0 {
		w.tables.WriteString("\n## Long types and values\n" + w.details.String())
	}
	return source.Printable(strings.TrimPrefix(w.tables.String(), "\n"))
}

func (w *markdownWriter) table(title string, columns, names []string, cells func(name string) []string) {
	if len(names) > 0 {
		fmt.Fprintf(&w.tables, "\n## %s\n", title)
		w.header(append([]string{"Name"}, columns...)...)
	}
	for _, name := range names {
		w.row(append([]string{"`" + name + "`"}, cells(name)...)...)
	}
}

func (w *markdownWriter) header(columns ...string) {
	w.tables.WriteString("\n")
	w.row(columns...)
	w.tables.WriteString("|" + strings.Repeat("---|", len(w.shown(columns))) + "\n")
}

func (w *markdownWriter) row(cells ...string) {
	fmt.Fprintf(&w.tables, "| %s |\n", strings.Join(w.shown(cells), " | "))
}

func (w *markdownWriter) shown(cells []string) []string {
	if w.noOrigins {
		return cells[:len(cells)-1]
	}
	return cells
}

func (w *markdownWriter) withheld(name string, v *withheld, value note) []string {
	cell := w.code(name, value)
	if notes := stepNotes(v.Steps, ""); len(notes) > 0 {
		cell += "<br>" + w.describe(name, "", notes)
	}
	return []string{cell, "`" + v.Module + "`", escape(v.Origin.String())}
}

func (w *markdownWriter) describe(name, description string, notes []note) string {
	var lines []string
	if description = strings.TrimSpace(description); description != "" {
		lines = append(lines, escape(description))
	}
	for _, n := range notes {
		lines = append(lines, fmt.Sprintf("*%s:* %s", escape(n.label), w.text(name, n)))
	}
	return strings.Join(lines, "<br>")
}

func (w *markdownWriter) text(name string, n note) string {
	if n.code {
		return w.code(name, n)
	}
	return escape(n.text)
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
	fmt.Fprintf(&w.details, "\n<a id=\"long-%d\"></a>\n`%s`, %s:\n\n%shcl\n%s\n%s\n", w.blocks, name, escape(n.label), fence, n.text, fence)
	return fmt.Sprintf("[see below](#long-%d)", w.blocks)
}

// escape makes any text read as itself inside a table cell.
var escape = strings.NewReplacer(
	"\r\n", "<br>", "\n", "<br>", "\r", "<br>",
	"&", "&amp;", "<", "&lt;", ">", "&gt;",
	`\`, `\\`, "|", `\|`, "`", "\\`", "*", `\*`, "_", `\_`, "~", `\~`, "[", `\[`, "]", `\]`, "$", `\$`,
).Replace
