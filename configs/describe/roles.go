package describe

import (
	"github.com/hashicorp/hcl/v2"

	"nigari/configs/steps"
)

// role says when a default counts. It is empty for the one that a caller gets who gives nothing.
type role string

const (
	merged role = "merged"
	super  role = "super"
	ifNull role = "if_null"
	unused role = "unused"
)

// arrival is what may reach a step, as far as that decides whether a default counts.
type arrival struct {
	unset, null, merging, super bool

	// wasNull is true below nullable = false, which takes a null for an omitted value.
	wasNull bool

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
		a.unset, a.wasNull, a.null = false, false, a.null && !s.DropsNull()
	case steps.NotNull:
		a.wasNull, a.null = a.wasNull || a.null, false
	case steps.Transform:
		a.transformed, a.null = true, true
	case steps.ElementDefault, steps.Narrow, steps.Rule:
	case steps.Default:
		replacesNull := a.merging || s.DropsNull()
		var r role
		switch {
		case a.unset && (!a.transformed || !s.Default.IsComputed()):
		case a.merging:
			r = merged
		case a.super:
			r = super
		case a.wasNull || a.null && replacesNull:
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
