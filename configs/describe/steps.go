package describe

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/block"
	"nigari/configs/inherit"
	"nigari/configs/internal/source"
	"nigari/configs/steps"
)

// step is one thing that happens to a name between the caller and the innermost base.
type step struct {
	Kind    stepKind `json:"kind"`
	Module  string   `json:"module,omitempty"` // empty for the described module itself
	Name    string   `json:"name"`             // as that module knows it; for an argument, the argument's
	Call    string   `json:"call,omitempty"`   // of an argument that hands on a variable which is not inherited through it
	Source  string   `json:"source,omitempty"`
	Message string   `json:"message,omitempty"`
	Role    role     `json:"role,omitempty"`
	Locals  []local  `json:"locals,omitempty"`
	Origin  origin   `json:"origin,omitzero"`
}

type stepKind string

const (
	mergeStep          stepKind = "merge"
	notNullStep        stepKind = "not_null"
	requiredStep       stepKind = "required"
	elementDefaultStep stepKind = "element_default"
	defaultStep        stepKind = "default"
	typeStep           stepKind = "type"
	ruleStep           stepKind = "rule"
	transformStep      stepKind = "transform"
	renameStep         stepKind = "rename"
	declarationStep    stepKind = "declaration"
	fixedStep          stepKind = "fixed"
	leftOutStep        stepKind = "left_out"
	countStep          stepKind = "count"
	forEachStep        stepKind = "for_each"
	enabledStep        stepKind = "enabled"
)

// role says when a default counts. It is empty for the one that a caller gets who gives nothing.
type role string

const (
	merged role = "merged"
	super  role = "super"
	ifNull role = "if_null"
	unused role = "unused"
)

// place is a module on a name's way down.
type place struct {
	*source.Module
	path   string
	secret bool // the value is secret here or above
}

func (p place) into(call string) place {
	return place{p.Called[call].Callee, below(p.path, call), p.secret}
}

// arrival is what may reach a step, as far as that decides whether a default counts.
type arrival struct {
	unset, null, merging, super bool

	// transformed is true below an argument. That has read a constant default
	// below it as part of var.name, but a computed one as null.
	transformed bool
}

var fromCaller = arrival{unset: true, null: true}

// pass returns the role of a default, and goes on to what may reach the next step.
func (a *arrival) pass(s steps.Step) role {
	switch s.Kind {
	case steps.Merge:
		a.merging = true
	case steps.Required:
		a.unset, a.null = false, a.null && s.Layer.Nullable
	case steps.NotNull:
		a.unset, a.null = a.unset || a.null, false
	case steps.Transform:
		a.transformed, a.null = true, true
	case steps.Default:
		replacesNull := a.merging || s.Default.IsComputed() || !s.Layer.Nullable
		var r role
		switch {
		case a.unset && (!a.transformed || !s.Default.IsComputed()):
		case a.merging:
			r = merged
		case a.super:
			r = super
		case a.null && replacesNull:
			r = ifNull
		default:
			return unused
		}
		*a = arrival{null: a.null && !replacesNull || s.Default.IsComputed() || s.Default.IsNull(), super: s.Default.UsesSuper()}
		return r
	}
	return ""
}

func mayBeNull(expr hcl.Expression) bool {
	val, diags := expr.Value(&hcl.EvalContext{})
	return diags.HasErrors() || val.IsNull()
}

// trace returns a variable's steps: its own, those of the layers that it is
// inherited from, and those of any module that an argument hands it to. A wrapper
// that is written by hand thus has the same rules as one that inherits.
func (d *describer) trace(p place, v *inherit.Variable, a arrival) []step {
	p.secret = p.secret || v.Secret()
	var found []step
	if v.Base == nil {
		found = append(found, step{Kind: declarationStep, Module: p.path, Name: v.Name, Origin: originOf(v.DeclRange)})
		if attr := p.Declaration(v)["nullable"]; attr != nil && !v.Nullable {
			found = append(found, step{Kind: notNullStep, Module: p.path, Name: v.Name, Origin: originOf(attr.Range)})
		}
	}
	for _, s := range v.Layer().Own() {
		described := d.step(p, v, s)
		described.Role = a.pass(s)
		found = append(found, described)
	}
	if v.Base != nil {
		if v.Name != v.Base.Name {
			cause := v.Call.Prefix
			if v.Refinement.Name.IsSet() {
				cause = v.Refinement.Name
			}
			found = append(found, step{Kind: renameStep, Module: p.path, Name: v.Name, Source: v.Base.Name, Origin: originOf(cause.Range)})
		}
		found = append(found, d.trace(p.into(v.Call.Name), v.Base, a)...)
	}
	for _, arg := range d.readersOf(p.Module, v.Name).arguments {
		name, transformed := p.Carried(arg.Attribute)
		if name != v.Name || arg.inherited() != nil {
			continue
		}
		target := arg.call.Callee.Variables[arg.Name]
		if transformed {
			handing := d.expression(place{p.Module, p.path, p.secret || target.Secret()}, transformStep, arg.Name, arg.Expr)
			handing.Call = arg.call.String()
			found = append(found, handing)
		} else if arg.Name != v.Name {
			found = append(found, step{Kind: renameStep, Module: p.path, Name: v.Name, Call: arg.call.String(), Source: arg.Name, Origin: originOf(arg.Range)})
		}
		found = append(found, d.trace(p.into(arg.call.Name), target, arrival{null: v.Nullable || transformed})...)
	}
	return found
}

func (d *describer) step(p place, v *inherit.Variable, s steps.Step) step {
	plain := step{Module: p.path, Name: v.Name, Origin: originOf(s.Range)}
	switch s.Kind {
	case steps.Merge:
		plain.Kind = mergeStep
	case steps.NotNull:
		plain.Kind = notNullStep
	case steps.Required:
		plain.Kind = requiredStep
	case steps.Narrow:
		plain.Kind, plain.Source = typeStep, typeText(v.Type, v.TypeDefaults, p.secret)
	case steps.ElementDefault:
		return d.expression(p, elementDefaultStep, v.Name, s.Default.Expr)
	case steps.Transform:
		return d.expression(p, transformStep, v.Base.Name, s.Expr)
	case steps.Rule:
		return d.rule(p, v.Name, s.Rule)
	case steps.Default:
		if s.Default.Expr != nil {
			return d.expression(p, defaultStep, v.Name, s.Default.Expr)
		}
		plain.Kind, plain.Source = defaultStep, hidden
		if !p.secret {
			plain.Source = valueText(withoutNulls(s.Default.Constant, v.Type))
		}
		if attr := p.Declaration(v)["default"]; attr != nil {
			plain.Origin = originOf(attr.Range)
		}
	}
	return plain
}

// expression describes a step that gives or changes the value.
func (d *describer) expression(p place, kind stepKind, name string, expr hcl.Expression) step {
	s := step{Kind: kind, Module: p.path, Name: name, Source: sourceText(expr, p.secret, d.files), Origin: originOf(expr.Range())}
	if s.Source != hidden {
		s.Locals = d.locals(p.Module, expr)
	}
	return s
}

func (d *describer) rule(p place, name string, rule block.Rule) step {
	s := d.expression(place{p.Module, p.path, false}, ruleStep, name, rule.Condition)
	s.Message, s.Origin = sourceText(rule.ErrorMessage, false, d.files), originOf(rule.DeclRange)
	isSecret := func(name string) bool { return p.Variables[name] != nil && p.Variables[name].Secret() }
	if p.secret || slices.ContainsFunc(p.Reads(rule.Condition), isSecret) {
		s.Source, s.Locals = withoutStrings(s.Source, rule.Condition), nil
	}
	return s
}
