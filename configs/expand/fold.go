package expand

import (
	"nigari/configs/expand/term"
	"nigari/configs/steps"
)

// input is steps.Input as an expression. Where that has no value this has null,
// and nullIsUnset says which of the two a null is.
type input struct {
	term.Term
	nullIsUnset, merging, notNull, settled bool
}

// fold mirrors the fold of package steps, with expressions in place of values.
type fold struct {
	w *term.Writer

	// value returns a step's default, or false if it is computed and hidden.
	value func(steps.Step) (term.Term, bool)

	hidden bool // something hidden lies under a value that is given
}

func (f *fold) run(list []steps.Step, in input) input {
	for i, step := range list {
		switch step.Kind {
		case steps.Merge:
			in.merging, in.nullIsUnset = true, true
		case steps.NotNull:
			in.notNull, in.nullIsUnset = true, true
		case steps.ElementDefault:
			in = f.layElements(step, in)
		case steps.Default:
			if !in.merging && (in.NotNull || !in.nullIsUnset && !step.Default.IsComputed() && step.Layer.Nullable) {
				continue
			}
			under, visible := f.value(step)
			if !visible {
				f.hidden = f.hidden || in.merging
				return f.pastHidden(list[i+1:], in)
			}
			if in.settled = in.settled || in.IsNull() && step.Default.IsJustSuper(); in.merging {
				in.Term = f.w.Overlay(step.Layer.Type, under, in.Term)
			} else {
				in.Term = f.w.Fallback(step.Layer.Type, under, in.Term)
			}
			in.merging, in.nullIsUnset = false, in.notNull
		}
	}
	in.notNull = false
	return in
}

// pastHidden goes on with a value that is given. Null stays null, since the hidden default takes its place.
func (f *fold) pastHidden(rest []steps.Step, in input) input {
	return input{Term: f.w.Let("", in.Term, func(t term.Term) term.Term {
		return f.w.UnlessNull(t, func(given term.Term) term.Term { return f.run(rest, input{Term: given, settled: in.settled}).Term })
	})}
}

func (f *fold) layElements(step steps.Step, in input) input {
	if in.IsNull() || in.settled {
		return in
	}
	visible := func(step steps.Step) term.Term {
		t, ok := f.value(step)
		if f.hidden = f.hidden || !ok; !ok {
			return term.Null
		}
		return t
	}
	ty, element, between := step.Layer.Type, visible(step), term.Null
	if !in.merging {
		in.Term = f.w.OverlayElements(ty, element, in.Term)
		return in
	}
	if own := step.Layer.Find(steps.Default); own != nil {
		between, in.merging = visible(*own), false
	}
	in.Term = f.w.OverlayEntries(ty, element, between, in.Term)
	return in
}
