package describe

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/mitchellh/go-wordwrap"

	"nigari/configs/internal/source"
	"nigari/internal/sorted"
)

const indent = "      "

// Text renders the interface for a terminal of the given width. Prose is
// wrapped, and code is not.
func (in *Interface) Text(width int) string {
	w := &textWriter{width: max(width, 40)}
	w.section("Required variables", variableNames(in.Variables, true), func(name string) { w.variable(name, in.Variables[name]) })
	w.section("Optional variables", variableNames(in.Variables, false), func(name string) { w.variable(name, in.Variables[name]) })
	w.section("Provider configurations that callers must pass", in.ProviderAliases, func(name string) { w.entry(name, nil, nil, "", nil) })
	w.section("Fixed arguments", sorted.Keys(in.Fixed), func(name string) {
		f := in.Fixed[name]
		w.withheld(name, f, note{"value", f.Source, true})
	})
	w.section("Variables left out", sorted.Keys(in.LeftOut), func(name string) {
		v := in.LeftOut[name]
		w.withheld(name, v, note{"default", v.defaultText, true})
	})
	w.section("Calls with an arguments block", sorted.Keys(in.ArgumentBlocks), func(name string) {
		b := in.ArgumentBlocks[name]
		w.entry(name, nil, nil, "", append([]note{{"origin", b.From.Origin.String(), false}}, b.notes()...))
	})
	w.section("Lifecycles that are added to", sorted.Keys(in.Resources), func(name string) {
		r := in.Resources[name]
		w.entry(name, nil, nil, "", append([]note{{"origin", r.origins(), false}}, r.notes()...))
	})
	w.section("Outputs", sorted.Keys(in.Outputs), func(name string) {
		o := in.Outputs[name]
		w.entry(name, nil, nil, o.Description, append(o.notes(), note{"origin", o.Origin.String(), false}))
	})
	w.section("Outputs left out", sorted.Keys(in.LeftOutOutputs), func(name string) { w.withheld(name, in.LeftOutOutputs[name]) })
	if w.Len() == 0 {
		return nothing
	}
	return source.Printable(strings.TrimPrefix(w.String(), "\n"))
}

const nothing = "This module has no variables and no outputs.\n"

type textWriter struct {
	strings.Builder
	width int
}

func (w *textWriter) section(title string, names []string, write func(name string)) {
	if len(names) > 0 {
		fmt.Fprintf(&w.Builder, "\n%s (%d)\n", title, len(names))
	}
	for _, name := range names {
		write(name)
	}
}

func (w *textWriter) variable(name string, v *variable) {
	signature := []note{{"type", v.Type, true}}
	if !v.Required {
		signature = append(signature, note{"default", v.defaultText, true})
	}
	w.entry(name, []string{": ", " = "}, signature, v.Description, append([]note{{"origin", v.Origin.String(), false}}, v.notes()...))
}

func (w *textWriter) withheld(name string, v *withheld, value ...note) {
	where := note{"module", v.Module, false}
	if at := v.Origin.String(); at != "" {
		where = note{"origin", fmt.Sprintf("%s (%s)", at, v.Module), false}
	}
	w.entry(name, []string{" = "}, value, "", append([]note{where}, stepNotes(v.Steps, "")...))
}

// entry writes one name. The signature is its type and default. Each part of that goes beside the
// name, after its separator, if it fits. Otherwise it goes last, so that a long type buries nothing.
func (w *textWriter) entry(name string, separators []string, signature []note, description string, notes []note) {
	head := "  " + name
	for i, part := range signature {
		longer := head + separators[i] + part.text
		if strings.Contains(longer, "\n") || utf8.RuneCountInString(longer) > w.width {
			notes = append(notes, part)
		} else {
			head = longer
		}
	}
	fmt.Fprintf(&w.Builder, "\n%s\n", head)
	w.details(description, notes)
}

func (w *textWriter) details(description string, notes []note) {
	if description = strings.TrimSpace(description); description != "" {
		w.indented(w.wrap(description))
	}
	for _, n := range notes {
		switch text := n.label + ": " + n.text; {
		case n.text == "": // an origin that was left out
		case n.code || !strings.Contains(n.text, " "):
			w.indented(text)
		default:
			w.indented(w.wrap(text))
		}
	}
}

func (w *textWriter) wrap(prose string) string {
	return wordwrap.WrapString(prose, uint(w.width-len(indent)))
}

func (w *textWriter) indented(text string) {
	for line := range strings.Lines(text) {
		w.WriteString(strings.TrimRight(indent+line, " \r\n") + "\n")
	}
}
