package describe

import (
	"github.com/hashicorp/hcl/v2"

	"nigari/configs/steps"
)

// role says when a default counts. It is empty for the one that a caller gets who gives nothing.
type role string

const (
	merged role = "merged"  // It is laid under a value that is given.
	super  role = "super"   // The default above it reads it as super.
	ifNull role = "if_null" // It takes the place of null.
	unused role = "unused"  // A layer above always replaces it.
)

// arrival says what can reach a step from the steps above it, as far as that decides whether a default counts.
type arrival struct {
	// unset and null are true if the variable can be without a value here, or null.
	unset, null bool

	// merging is true if a merge above is waiting for its default.
	merging bool

	// readAsSuper is true if the default above reads the next one as super.
	readAsSuper bool

	// droppedNull is true below nullable = false, if that may have taken a null for an omitted value.
	droppedNull bool

	// transformed is true below a transforming argument. That has read a constant
	// default below it as part of var.name, but a computed one as null.
	transformed bool

	// nullFrom is the kind of the last step that has replaced a caller's null. A null that arrives here is then that step's result.
	nullFrom stepKind
}

// fromCaller is what can reach a variable of the described module.
var fromCaller = arrival{unset: true, null: true}

// pass takes the arrival past a step. It returns the role of a default, and "" for any other step.
func (a *arrival) pass(s steps.Step) role {
	switch s.Kind {
	case steps.Merge:
		a.merging = true
	case steps.Required:
		a.unset, a.droppedNull, a.null = false, false, a.null && !s.DropsNull()
	case steps.NotNull:
		a.droppedNull, a.null = a.droppedNull || a.null, false
	case steps.Transform:
		a.transformed, a.null, a.nullFrom = true, true, transformStep
	case steps.ElementDefault, steps.At, steps.Narrow, steps.Rule:
	case steps.Default:
		replacesNull := a.merging || s.DropsNull()
		var r role
		switch {
		case a.unset && (!a.transformed || !s.Default.IsComputed()):
		case a.merging:
			r = merged
		case a.readAsSuper:
			r = super
		case a.droppedNull || a.null && replacesNull:
			r = ifNull
		default:
			return unused
		}
		if replacesNull || a.droppedNull {
			a.nullFrom = defaultStep
		}
		*a = arrival{
			null:        a.null && !replacesNull || s.Default.IsComputed() || s.Default.IsNull(),
			readAsSuper: s.Default.UsesSuper(), nullFrom: a.nullFrom,
		}
		return r
	}
	return ""
}

func mayBeNull(expr hcl.Expression) bool {
	val, diags := expr.Value(&hcl.EvalContext{})
	return diags.HasErrors() || val.IsNull()
}
