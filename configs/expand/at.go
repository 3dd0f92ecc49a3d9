package expand

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	nested "nigari/configs/block"
	"nigari/configs/expand/term"
	"nigari/configs/steps"
	"nigari/lang"
)

// layAt runs an At step. One that is hidden, or whose call is disabled, leaves the value as it is.
func (f *fold) layAt(step steps.Step, in input) input {
	if in.IsNull() || in.hasElementDefaults {
		return in
	}
	under, visible := f.value(step)
	if !visible {
		f.hidden = true
		return in
	}
	lay := func(over term.Term) term.Term { return f.w.OverlayAt(step.Layer.Type, step.Path, under, over) }
	disabled := f.disabledWhen(step)
	if disabled == "" {
		in.Term = lay(in.Term).InSeries()
		return in
	}
	f.disabled = append(f.disabled, disabled)
	in.Term = f.w.Let("", in.Term, func(over term.Term) term.Term {
		return f.w.Choose(disabled, term.Just(over), func() term.Term { return lay(over) })
	}).InSeries()
	return in
}

// ownAtDefault returns the computed default of one of the layer's at blocks. It stands where
// the places are, so that it cannot fail unless one of them needs it. One that gives
// another value each time goes into a local instead, so that all places get the same.
func (v *variable) ownAtDefault(step steps.Step) term.Term {
	isImpure := func(name hcl.Traversal) bool {
		return slices.Contains([]string{"bcrypt", "timestamp", "uuid"}, strings.TrimPrefix(name.RootName(), "core::"))
	}
	text, shape := v.computed(step), v.shapeOf(step)
	if slices.ContainsFunc(nested.Wrapped{Expression: step.Default.Expr}.Functions(), isImpure) {
		return term.Reference(v.writer.Local("at", text), shape)
	}
	return term.Expression(text, shape)
}

// atsLeaveAlone reports whether the layer's at blocks change nothing in a default from below, which they must not touch.
func (v *variable) atsLeaveAlone(val cty.Value) bool {
	return !slices.ContainsFunc(v.layer.Ats(), func(step steps.Step) bool {
		if step.Default.IsComputed() {
			_, needed := lang.OverlayAt(v.Type, step.Path, cty.DynamicVal, val)
			return needed
		}
		laid, _ := lang.OverlayAt(v.Type, step.Path, step.Default.Constant, val)
		return term.Literal(laid) != term.Literal(val)
	})
}
