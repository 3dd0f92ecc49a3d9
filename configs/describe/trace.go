package describe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nigari/configs/internal/source"
	"nigari/internal/sorted"
)

// trace is one name as -name shows it.
type trace struct {
	kind, name  string
	description string
	notes       []note
	steps       []step
	evaluation  *evaluation // or nil
}

// passages returns all that the trace says after its notes.
func (t trace) passages() []passage {
	own := passagesOf(t.steps, func(module string) string { return cmp.Or(module, "this module") })
	return slices.Concat(t.evaluation.before(), own, t.evaluation.after())
}

func (in *Interface) traces() []trace {
	var all []trace
	for _, name := range sorted.Keys(in.Variables) {
		all = append(all, in.Variables[name].trace("Variable", name))
	}
	for _, name := range sorted.Keys(in.Fixed) {
		w := in.Fixed[name]
		all = append(all, trace{"Fixed argument", name, "", []note{{"type", w.Type, true}}, w.Steps, w.Evaluation})
	}
	for _, name := range sorted.Keys(in.LeftOut) {
		w := in.LeftOut[name]
		all = append(all, trace{"Left-out variable", name, "", []note{{"type", w.Type, true}, {"default", w.defaultText, true}}, w.Steps, w.Evaluation})
	}
	for _, call := range sorted.Keys(in.ArgumentBlocks) {
		b := in.ArgumentBlocks[call]
		if len(b.Variables) == 0 {
			all = append(all, trace{kind: "Arguments of", name: call, steps: []step{b.From}})
		}
		for _, name := range sorted.Keys(b.Variables) {
			all = append(all, b.Variables[name].trace("Variable set by arguments", call+"."+name, b.From))
		}
	}
	for _, name := range sorted.Keys(in.Resources) {
		all = append(all, trace{"Resource", name, "", in.Resources[name].summary(), in.Resources[name].Steps, nil})
	}
	for _, name := range sorted.Keys(in.Outputs) {
		o := in.Outputs[name]
		all = append(all, trace{"Output", name, o.Description, append(o.entry.notes(), o.previous.notes()...), o.Steps, nil})
	}
	for _, name := range sorted.Keys(in.LeftOutOutputs) {
		w := in.LeftOutOutputs[name]
		caller := w.Module[:max(strings.LastIndex(w.Module, ".module."), 0)]
		all = append(all, trace{kind: "Left-out output", name: name, steps: []step{{Kind: leftOutStep, Module: caller, Name: name, Origin: w.Origin}}})
	}
	return all
}

func (v *variable) trace(kind, name string, before ...step) trace {
	notes := []note{{"type", v.Type, true}}
	if !v.Required {
		notes = append(notes, note{"default", v.defaultText, true})
	} else if v.RefusedBy == nil {
		notes = append(notes, note{"required", "true", false})
	}
	return trace{kind, name, v.Description, append(notes, v.summary()...), append(before, v.Steps...), v.Evaluation}
}

// traceLine is a step, or a part of one that has source text of its own.
type traceLine struct {
	note
	at      origin
	givenBy string // -var or TF_VAR_NAME, for a value that is in no file
	part    bool
}

func (l traceLine) place() string {
	return cmp.Or(l.givenBy, l.at.String())
}

func (s step) lines() []traceLine {
	n := note{string(s.Kind), s.Source, true}
	switch s.Kind {
	case mergeStep, requiredStep:
		n.text = "true"
	case notNullStep:
		n = note{"nullable", "false", true}
	case elementDefaultStep:
		n.label = "element default"
	case atStep:
		n.label = s.atLabel()
	case defaultStep:
		n.label += map[role]string{merged: ", merged under", super: ", read as super", ifNull: ", for null", unused: ", never used"}[s.Role]
	case notSetStep:
		n = note{"not set", s.Name, true}
	case transformStep, fixedStep, argumentsStep, argumentStep:
		n.text = s.Name + " = " + s.Source
	case renameStep:
		n.label = "name below"
	case declarationStep:
		n = note{"declared", s.Name, true}
	case leftOutStep:
		n = note{"left out", s.Name, true}
	case countStep:
		n = note{"count", "a list, with an item for each instance", false}
	case forEachStep:
		n = note{"for_each", "a map, with an entry for each instance", false}
	case enabledStep:
		n = note{"enabled", "null while the call is disabled", false}
	case typeStep, ruleStep, ignoreChangesStep, preventDestroyStep, createBeforeDestroyStep,
		trackChangesStep, destroyStep, postconditionStep:
	}
	if s.Call != "" {
		n.label += " for " + s.Call
	}
	lines := []traceLine{{note: n, at: s.Origin}}
	if s.Type != "" {
		lines = append(lines, traceLine{note: note{"type", s.Type, true}, part: true})
	}
	if s.Message != "" {
		lines = append(lines, traceLine{note: note{"message", s.Message, true}, part: true})
	}
	for _, l := range slices.Concat(s.Locals, s.Through) {
		lines = append(lines, traceLine{note: note{l.Name, l.Source, true}, at: l.Origin, part: true})
	}
	return lines
}

func (in *Interface) traceText(width int) string {
	w := &textWriter{width: max(width, 40)}
	for _, t := range in.traces() {
		fmt.Fprintf(&w.Builder, "\n%s %s\n", t.kind, t.name)
		w.details(t.description, t.notes)
		for _, p := range t.passages() {
			fmt.Fprintf(&w.Builder, "\n  %s\n", p.heading)
			for _, line := range p.lines {
				margin := "    "
				if line.part {
					margin += "  "
				}
				text := strings.TrimLeft(line.place()+"  "+line.label+": "+line.text, " ")
				w.WriteString(margin + strings.ReplaceAll(text, "\n", "\n"+margin) + "\n")
			}
		}
	}
	return source.Printable(strings.TrimPrefix(w.String(), "\n"))
}

func (in *Interface) traceMarkdown() string {
	w := &markdownWriter{noOrigins: in.noOrigins}
	for _, t := range in.traces() {
		fmt.Fprintf(&w.tables, "\n## %s `%s`\n", t.kind, t.name)
		// After a label, a description cannot start a heading or a list.
		if t.description != "" {
			t.notes = append([]note{{"description", strings.TrimSpace(t.description), false}}, t.notes...)
		}
		if len(t.notes) > 0 {
			fmt.Fprintf(&w.tables, "\n%s\n", w.describe(t.name, "", t.notes))
		}
		w.header("Module", "Step", "Source", "Origin")
		for _, p := range t.passages() {
			for _, line := range p.lines {
				w.row(escape(p.module), escape(p.labelPrefix+line.label), w.text(t.name, line.note), escape(line.place()))
			}
		}
	}
	return w.finish()
}
