package expand

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"nigari/configs/expand/term"
	"nigari/configs/steps"
)

// input is steps.Input with an expression in place of the value.
type input struct {
	// Term is null where steps.Input has no value.
	term.Term

	// nullIsUnset is true if a null Term stands for "not set", and false if it is a null that was given.
	nullIsUnset bool

	// These three are as in steps.Input.
	merging, notNull, hasElementDefaults bool
}

// notSet is the input of a variable that nobody sets.
var notSet = input{Term: term.Null, nullIsUnset: true}

// fold takes an input through steps as the fold of package steps does, and writes an expression for
// the result. The two are kept apart, since the generated tests check each against the other.
type fold struct {
	v *variable
	w *term.Writer

	// own returns one of the computed defaults of v's own layer.
	own func(steps.Step) term.Term

	// visible are the computed defaults of lower layers that the fold may read. The rest are hidden.
	visible []steps.Step

	// fetch returns an expression for the list in which the wrapper below reveals one of those.
	fetch func(revealKey) string

	// hidden is set once a hidden default lies under a value that is given.
	hidden bool

	// disabled holds a condition for each such default that is hidden only while its call is disabled.
	disabled []string
}

func (f *fold) run(list []steps.Step, in input) input {
	for i, step := range list {
		switch step.Kind {
		case steps.Merge:
			in.merging, in.nullIsUnset = true, step.DropsNull()
		case steps.NotNull:
			in.notNull, in.nullIsUnset = true, step.DropsNull()
		case steps.ElementDefault:
			in = f.layElements(step, in)
		case steps.Default:
			if in.merging || !in.NotNull && (in.nullIsUnset || step.DropsNull()) {
				return f.fromDefault(list[i:], in)
			}
		case steps.At:
			in = f.layAt(step, in)
		case steps.Required, steps.Narrow, steps.Rule, steps.Transform:
			// The variable's block, its rules and the call's arguments do these.
		}
	}
	in.notNull = false
	return in
}

// fromDefault runs steps that start with a Default that may have a part in the result.
func (f *fold) fromDefault(list []steps.Step, in input) input {
	step, rest := list[0], list[1:]
	if f.canTakeTogether(list, in) {
		key := revealKey{depth: f.v.depthOf(step), kind: steps.Default, withLower: true}
		return input{Term: f.lay(step, term.Fallible(f.fetch(key)+"[0]", term.Shape{NotNull: f.v.shapeOf(step).NotNull}), in)}
	}
	under, visible := f.value(step)
	if !visible {
		f.hidden = f.hidden || in.merging
		return f.pastHidden(rest, in)
	}
	goOn := func(in input) input {
		in.hasElementDefaults = in.hasElementDefaults || in.IsNull() && step.HandsOnSuper()
		in.Term, in.merging, in.nullIsUnset = f.lay(step, under, in), false, in.notNull
		return f.run(rest, in)
	}
	disabled := f.disabledWhen(step)
	if disabled != "" && in.merging && !in.IsNull() {
		f.disabled = append(f.disabled, disabled)
	}
	if disabled == "" || in.NotNull {
		return goOn(in)
	}
	// The default of a disabled call is hidden, so null stays null, and no default further down gets a turn.
	return input{Term: f.w.Let("", in.Term, func(t term.Term) term.Term {
		if in.Term = t; !t.IsNull() {
			disabled = "(" + term.Holds(t.Text+" == null") + " ? " + disabled + " : false)"
		}
		return f.w.Choose(disabled, term.Just(t), func() term.Term { return goOn(in).Term })
	})}
}

// lay returns the input with a step's default under it or, if no merge is under way, in place of a null.
func (f *fold) lay(step steps.Step, under term.Term, in input) term.Term {
	lay := f.w.Fallback
	if in.merging {
		lay = f.w.Overlay
	}
	result := lay(step.Layer.Type, under, in.Term)
	result.NotNull = result.NotNull || under.NotNull
	return result
}

// pastHidden goes on with a value that is given. Null stays null, since the hidden default takes its place.
func (f *fold) pastHidden(rest []steps.Step, in input) input {
	return input{Term: f.w.UnlessNull(in.Term, func(given term.Term) term.Term {
		return f.run(rest, input{Term: given, hasElementDefaults: in.hasElementDefaults}).Term
	})}
}

func (f *fold) layElements(step steps.Step, in input) input {
	if in.IsNull() || in.hasElementDefaults {
		return in
	}
	valueOrNull := func(step steps.Step) term.Term {
		t, visible := f.value(step)
		if !visible {
			f.hidden = true
			return term.Null
		}
		if disabled := f.disabledWhen(step); disabled != "" {
			f.disabled = append(f.disabled, disabled)
		}
		return t
	}
	ty, element, between := step.Layer.Type, valueOrNull(step), term.Null
	if !in.merging {
		in.Term = f.w.OverlayElements(ty, element, in.Term)
		return in
	}
	if own := step.Layer.Find(steps.Default); own != nil {
		between, in.merging = valueOrNull(*own), false
	}
	in.Term = f.w.OverlayEntries(ty, element, between, in.Term)
	return in
}

func (f *fold) sees(step steps.Step) bool {
	return slices.ContainsFunc(f.visible, func(s steps.Step) bool { return s.Default == step.Default })
}

// value returns a step's default, or false if that is hidden. It is null while a call on the way to it is disabled.
func (f *fold) value(step steps.Step) (term.Term, bool) {
	switch {
	case !step.Default.IsComputed():
		return term.Constant(step.Default.Constant), true
	case step.Layer == f.v.layer:
		return f.own(step), true
	case !f.sees(step):
		return term.Term{}, false
	}
	list := f.fetch(f.v.keyOf(step))
	if f.v.mayBeDisabled(f.v.depthOf(step)) {
		return term.Fallible("[for values in ["+list+"] : length(values) == 0 ? null : values[0]][0]", term.Shape{}), true
	}
	return term.Fallible(list+"[0]", f.v.shapeOf(step)), true
}

// disabledWhen returns the condition under which a visible default is hidden after all, or "" if it never is.
func (f *fold) disabledWhen(step steps.Step) string {
	if !step.Default.IsComputed() || !f.v.mayBeDisabled(f.v.depthOf(step)) {
		return ""
	}
	return "length(" + f.fetch(f.v.keyOf(step)) + ") == 0"
}

// canTakeTogether reports whether one value can stand for the defaults in list, which starts with a Default. That
// value is what those steps make of a variable that nobody sets, and the layer of the first one works it out.
// Otherwise each layer of a chain would repeat the work of all below it, and the plain HCL would grow with the
// square of the depth.
func (f *fold) canTakeTogether(list []steps.Step, in input) bool {
	first := list[0]
	if first.Layer == f.v.layer || !first.Default.IsComputed() || f.v.Ephemeral {
		return false
	}
	var (
		computed  = 0
		merges    = false // a later default is laid under the first
		mayBeNull = false // the default before this step may be null, and no Merge step has come since
		replaced  = false // a later default may take the place of such a null
	)
	for _, step := range list {
		switch step.Kind {
		case steps.Merge:
			merges, mayBeNull = true, false
		case steps.ElementDefault, steps.At:
			return false
		case steps.Default:
			if !step.Layer.Type.Equals(first.Layer.Type) || step.Default.IsComputed() && !f.sees(step) {
				return false
			}
			if step.Default.IsComputed() {
				computed++
			}
			replaced, mayBeNull = replaced || mayBeNull, !f.v.shapeOf(step).NotNull
		case steps.NotNull, steps.Required, steps.Narrow, steps.Rule, steps.Transform:
		}
	}
	neverNull := f.v.shapeOf(first).NotNull
	switch {
	case computed < 2 || neverNull && !merges: // There is nothing to save.
		return false
	case in.notNull && !neverNull || f.v.mayBeDisabled(f.v.depthOf(list[len(list)-1])):
		return false
	case in.IsNull():
		return true
	case in.merging:
		return !replaced && mergesInAnyGrouping(first.Layer.Type)
	}
	return !merges
}

// mergesInAnyGrouping reports whether a over (b over c) is (a over b) over c for all values of a type. It is not
// where b can hold a null or a string between two maps: at the key of a map of maps, or under "any".
func mergesInAnyGrouping(ty cty.Type) bool {
	switch {
	case ty == cty.DynamicPseudoType:
		return false
	case ty.IsMapType():
		element := ty.ElementType()
		return !element.IsMapType() && !element.IsObjectType() && element != cty.DynamicPseudoType
	case ty.IsObjectType():
		for _, attr := range ty.AttributeTypes() {
			if !mergesInAnyGrouping(attr) {
				return false
			}
		}
	}
	return true
}
