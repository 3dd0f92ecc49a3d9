package describe

import (
	"strings"

	"nigari/configs/inherit"
	"nigari/configs/internal/source"
	"nigari/internal/sorted"
)

// argumentBlock is the arguments block of a call.
type argumentBlock struct {
	From step `json:"from"`

	// Merge is true if the objects of From are merged by each variable's type.
	Merge bool `json:"merge,omitempty"`

	// Variables are those of the called module that the call does not write. Whoever
	// gives the object is their caller, so they are part of the interface.
	Variables map[string]*variable `json:"variables"`
}

// setByBlock returns the variables that a call's arguments block can set: those without a written argument.
func setByBlock(call *source.Call) []*inherit.Variable {
	var all []*inherit.Variable
	for _, name := range sorted.Keys(call.Callee.Variables) {
		if call.Arguments[name] == nil {
			all = append(all, call.Callee.Variables[name])
		}
	}
	return all
}

func (d *describer) argumentBlock(p place, call *source.Call) *argumentBlock {
	b := &argumentBlock{From: d.from(p, call), Merge: p.ArgumentBlocks[call.Name].Merge.Value, Variables: map[string]*variable{}}
	for _, v := range setByBlock(call) {
		// A null in from leaves the variable unset, so null never arrives.
		b.Variables[v.CurrentName()] = d.variable(p.into(call.Name), v, arrival{unset: true})
	}
	return b
}

// from describes the from of an arguments block. In an object that is written out, it hides only the secret parts.
func (d *describer) from(p place, call *source.Call) step {
	s := d.expression(place{p.Module, p.path, false}, argumentsStep, "from", call.From)
	s.Call = call.String()
	rng := call.From.Range()
	if blanked := d.secrets.Blank(d.files[rng.Filename].Bytes, rng, rng); blanked != nil && s.Source != hidden {
		if s.Source = blanked.Code[blanked.HighlightStart:blanked.HighlightEnd]; !strings.HasSuffix(rng.Filename, ".json") {
			s.Source = tidy(s.Source)
		}
	}
	return s
}

func (b *argumentBlock) notes() []note {
	notes := []note{{"from", b.From.Source, true}}
	for _, l := range b.From.Locals {
		notes = append(notes, note{l.Name, l.Source, true})
	}
	if b.Merge {
		notes = append(notes, note{"merge", "true", true})
	}
	for _, required := range []bool{true, false} {
		if names := variableNames(b.Variables, required); len(names) > 0 {
			notes = append(notes, note{map[bool]string{true: "must set", false: "may set"}[required], strings.Join(names, ", "), false})
		}
	}
	return notes
}
