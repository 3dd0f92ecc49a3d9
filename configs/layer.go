package configs

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/lang"
)

// layer applies one wrapper's nested block to an input.
type layer struct {
	*Variable

	// scope is nil when an outer wrapper looks down through this one. What is
	// computed then counts as null.
	scope Scope
	diags hcl.Diagnostics
}

func (l *layer) apply(in Input) Input {
	r := l.Refinement
	in.merge = in.merge || r.Merges()
	if l.replaces(in) {
		return l.useDefault(in)
	}
	if in.Value.IsNull() {
		return in
	}

	switch element := l.value(r.ElementDefault); {
	case in.merge && r.ElementDefault != nil:
		in.Value = lang.OverlayEntries(l.Type, element, l.value(r.Default), in.Value)
	case in.merge:
		in.Value = lang.Overlay(l.Type, l.value(r.Default), in.Value)
	default:
		if r.ElementDefault != nil {
			in.Value = lang.OverlayElements(l.Type, element, in.Value)
		}
		if !in.Value.IsKnown() && l.nullIsUnset(in) {
			// The default may never be needed, so its errors wait until it is.
			unsure := layer{Variable: l.Variable, scope: l.scope}
			in.Value = lang.Fallback(l.Type, unsure.value(r.Default), in.Value)
		}
	}
	in.merge = in.merge && r.Default == nil
	if in.merge && l.Base.Base == nil && !l.Base.Required() {
		in.Value = lang.Overlay(l.Type, l.Base.Default, in.Value)
	}
	return in
}

// replaces reports whether the input gives nothing, so that a default takes its place.
func (l *layer) replaces(in Input) bool {
	return !in.IsSet() || (in.Value.IsNull() && l.nullIsUnset(in))
}

func (l *layer) nullIsUnset(in Input) bool {
	r := l.Refinement
	return in.merge || r.Merges() || r.Default.IsComputed() || (r.Default != nil && !l.Nullable)
}

func (l *layer) useDefault(in Input) Input {
	d := l.Refinement.Default
	if d == nil {
		return Input{Origin: in.Origin}
	}
	origin := Origin{Range: d.Expr.Range(), Secret: in.Origin.Secret}
	return Input{Value: l.value(d).WithSameMarks(in.Value), Origin: origin}
}

// value returns null for a default that is absent or out of reach, and an
// unknown value for one with errors.
func (l *layer) value(d *Default) cty.Value {
	switch {
	case d == nil || (d.IsComputed() && l.scope == nil):
		return cty.NullVal(cty.DynamicPseudoType)
	case !d.IsComputed():
		return d.Constant
	}
	val, diags := l.scope.Eval(d.Expr)
	if len(diags) > 0 && (Origin{Range: d.Expr.Range(), Secret: l.Secret()}).hidesSource() {
		diags = linesOf(d.Expr.Range()).hide(diags)
	}
	if !diags.HasErrors() {
		diags = diags.Extend(l.checkDefault(d, val))
	}
	if !diags.HasErrors() && !l.Ephemeral && l.scope.HasEphemeral(val) {
		diags = diags.Append(l.invalidDefault(d, "It is ephemeral, and the variable is not."))
	}
	if l.diags = l.diags.Extend(diags); diags.HasErrors() {
		return cty.DynamicVal
	}
	return val
}
