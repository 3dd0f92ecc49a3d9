package known

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"nigari/configs/inherit"
	"nigari/configs/steps"
	"nigari/lang"
)

// pile lists the values that are laid over each other to give a variable its value,
// from the top: what the caller wrote, and then each default that counts. It only
// serves to find origins. The value itself comes from package steps.
type pile struct {
	sheets  []sheet
	types   []hcl.Expression // the narrower types on the way
	merging bool             // a Merge step waits for the next default
}

type sheet struct {
	*Value

	// elementsOf is set for an element_default. It lies under each element that those sheets have.
	elementsOf []sheet

	// at is set for an at block. It lies under each place that the path leads to in the sheets inside.
	at     lang.Path
	inside []sheet
}

// partAt is [sheet.part] for an at block.
func (s sheet) partAt(path []string) (val cty.Value, inSheet []string, has bool) {
	steps := len(s.at)
	if len(path) < steps || !slices.EqualFunc(s.at, path[:steps], lang.StepMatches) {
		return cty.NilVal, nil, false
	}
	if holder, _ := (pile{sheets: s.inside}).top(path[:steps-1], isGiven); holder == nil {
		return cty.NilVal, nil, false
	}
	// A last step of * adds no element.
	if element, _ := (pile{sheets: s.inside}).top(path[:steps], func(cty.Value) bool { return true }); element == nil && s.at[steps-1] == lang.Every {
		return cty.NilVal, nil, false
	}
	val, has = partAt(s.Value.Value, path[steps:])
	return val, path[steps:], has
}

// part returns what the sheet has at a path of the variable, and the path to that in the sheet.
func (s sheet) part(path []string) (val cty.Value, inSheet []string, has bool) {
	if s.at != nil {
		return s.partAt(path)
	}
	if s.elementsOf != nil {
		hasElement := func(above sheet) bool {
			if above.elementsOf != nil {
				return false
			}
			_, _, has := above.part(path[:1])
			return has
		}
		if len(path) == 0 || !slices.ContainsFunc(s.elementsOf, hasElement) {
			return cty.NilVal, nil, false
		}
		path = path[1:]
	}
	val, has = partAt(s.Value.Value, path)
	return val, path, has
}

// top returns the uppermost sheet whose part at a path is accepted, and the path in that sheet.
func (p pile) top(path []string, accept func(cty.Value) bool) (*Value, []string) {
	for _, s := range p.sheets {
		if part, inSheet, has := s.part(path); has && accept(part) {
			return s.Value, inSheet
		}
	}
	return nil, nil
}

func isGiven(val cty.Value) bool { return !val.IsNull() }

// canBecome reports whether a written part can be the one in the result. The type
// may have converted it, and a collection may have gained or lost parts.
func canBecome(written, result cty.Value) bool {
	if written.IsNull() || result.IsNull() {
		return written.IsNull() && result.IsNull()
	}
	if !written.IsKnown() || !result.IsKnown() || !result.Type().IsPrimitiveType() {
		return true
	}
	converted, err := convert.Convert(written, result.Type())
	return err == nil && converted.RawEquals(result)
}

// originInVariable returns where a part of a variable's value is written.
func (i *Instance) originInVariable(v *inherit.Variable, val cty.Value, path []string) Place {
	part, _ := partAt(val, path)
	p := i.withDefaults(i.pileGiven(v), v, v.Layer().Steps)
	if sheet, inSheet := p.top(path, func(written cty.Value) bool { return canBecome(written, part) }); sheet != nil {
		return sheet.origin(inSheet)
	}
	// Nobody has written it, so a type has filled it in.
	if declared := i.Module.Declaration(v)["type"]; declared != nil {
		p.types = append(slices.Clip(p.types), declared.Expr)
	}
	for _, ty := range p.types {
		if at, found := optionalAt(ty, path); found {
			return Place{Range: at}
		}
	}
	return Place{Range: v.DeclRange}
}

// pileGiven returns the sheets of what a variable gets from its caller.
func (i *Instance) pileGiven(v *inherit.Variable) pile {
	var p pile
	if outer := i.inheritedAs(v); outer != nil {
		p = i.parent.withDefaults(i.parent.pileGiven(outer), outer, outer.Layer().Own())
		// A layer with a type of its own hands down the default below, as if a caller had given it.
		if given, _ := p.top(nil, isGiven); given == nil && outer.Layer().Find(steps.Narrow) != nil {
			p.sheets = i.parent.withDefaults(p, outer, outer.Layer().Below.Steps).sheets
		}
	}
	if written := i.written(v); written != nil {
		p.sheets = []sheet{{Value: written}}
	}
	return p
}

// withDefaults adds the defaults among some steps, as far as the layer of v can see them.
func (i *Instance) withDefaults(p pile, v *inherit.Variable, some []steps.Step) pile {
	// An element_default lies under the default of its own block, which is the next step.
	var waiting []sheet
	for n, step := range some {
		given, _ := p.top(nil, isGiven)
		switch step.Kind {
		case steps.Merge:
			p.merging = true
		case steps.ElementDefault:
			if val := i.defaultOf(v, step); val != nil && given != nil {
				waiting = []sheet{{Value: val, elementsOf: p.sheets}}
			}
			if n+1 < len(some) && some[n+1].Kind == steps.Default && some[n+1].Layer == step.Layer {
				continue
			}
		case steps.Default:
			if val := i.defaultOf(v, step); val != nil && (given == nil || p.merging) {
				p.sheets = append(slices.Clip(p.sheets), sheet{Value: val})
			}
			p.merging = false
		case steps.At:
			if val := i.defaultOf(v, step); val != nil && given != nil {
				waiting = []sheet{{Value: val, at: step.Path, inside: p.sheets}}
			}
		case steps.Narrow:
			p.types = append(slices.Clip(p.types), step.Expr)
		case steps.NotNull, steps.Required, steps.Rule, steps.Transform:
		}
		p.sheets, waiting = append(slices.Clip(p.sheets), waiting...), nil
	}
	return p
}

// defaultOf returns the value of a step's default, or nil if the layer of v cannot see it.
func (i *Instance) defaultOf(v *inherit.Variable, step steps.Step) *Value {
	d, name := step.Default, "the default at "+step.Range.String()
	switch {
	case d.Expr == nil:
		if attr := i.Module.Declaration(v)["default"]; attr != nil {
			return i.once(name, step.Range, func() *Value { return scope{}.eval(attr.Expr) })
		}
		return nil
	case !d.IsComputed():
		return i.once(name, step.Range, func() *Value { return &Value{Value: d.Constant, origin: scope{}.eval(d.Expr).origin} })
	case step.Layer != v.Layer() && !slices.ContainsFunc(v.Layer().Revealed(), func(s steps.Step) bool { return s.Default == d }):
		return nil
	}
	for ; v.Layer() != step.Layer; v = v.Base {
		below := i.Instances(v.Call.Name)
		if len(below) == 0 {
			return nil
		}
		i = below[0]
	}
	return i.once(name, step.Range, func() *Value {
		in := scope{in: i}
		if d.UsesSuper() {
			in.super = i.withDefaults(pile{}, v, v.Layer().Below.Steps).flattened(v, step.Range)
		}
		return in.eval(d.Expr)
	})
}

// flattened returns the sheets as one value, which has the keys that super has.
func (p pile) flattened(v *inherit.Variable, at hcl.Range) *Value {
	val := v.Layer().Null()
	for _, s := range slices.Backward(p.sheets) {
		if s.elementsOf == nil && s.at == nil {
			val = lang.Overlay(v.Type, val, s.Value.Value)
		}
	}
	for _, s := range p.sheets {
		if s.at != nil {
			val, _ = lang.OverlayAt(v.Type, s.at, s.Value.Value, val)
		}
	}
	return &Value{Value: val, origin: func(path []string) Place {
		if sheet, inSheet := p.top(path, isGiven); sheet != nil {
			return sheet.origin(inSheet)
		}
		return Place{Range: at}
	}}
}

// optionalAt returns the innermost optional() on a path through a type constraint.
func optionalAt(ty hcl.Expression, path []string) (at hcl.Range, found bool) {
	for len(path) > 0 {
		call, diags := hcl.ExprCall(ty)
		if diags.HasErrors() || len(call.Arguments) == 0 {
			break
		}
		if ty = call.Arguments[0]; call.Name == "optional" {
			continue
		}
		if call.Name == "object" {
			attributes, _ := hcl.ExprMap(ty)
			i := slices.IndexFunc(attributes, func(attr hcl.KeyValuePair) bool { return hcl.ExprAsKeyword(attr.Key) == path[0] })
			if i < 0 {
				break
			}
			ty = attributes[i].Value
			if inner, _ := hcl.ExprCall(ty); inner != nil && inner.Name == "optional" {
				at, found = ty.Range(), true
			}
		}
		path = path[1:]
	}
	return at, found
}
