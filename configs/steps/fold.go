package steps

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/lang"
)

// fold takes an input through a list of steps, as one layer sees them.
type fold struct {
	view

	hidden   bool // The result lacks a computed default that is hidden from the layer.
	lacksOwn bool // It lacks the computed default of one of the layer's own at blocks, for want of a scope.
	missing  bool // A Required step found no value.
	diags    hcl.Diagnostics
}

// newFold returns a fold for a layer. With no scope, every computed default is hidden.
func newFold(from *Layer, scope Scope) *fold {
	return &fold{view: view{from: from, scope: scope}}
}

func (f *fold) run(steps []Step, in Input) Input {
	for _, step := range steps {
		switch step.Kind {
		case Merge:
			in.merging = true
		case NotNull:
			in.notNull = true
		case Required:
			f.missing = f.missing || step.findsNoValue(in)
		case ElementDefault:
			in = f.layElements(step, in)
		case Default:
			if step.findsNoValue(in) && f.isHidden(step) {
				// No default further down gets a turn, so null is all there is to see.
				f.hidden = true
				return Input{Value: f.from.Null().WithSameMarks(in.Value), Origin: in.Origin}
			}
			in = f.layDefault(step, in)
		case At:
			in = f.layAt(step, in)
		case Narrow, Rule, Transform:
			// These need the finished var.name. See Layer.narrowed and Layer.Transformed.
		}
	}
	if in.IsSet() && in.Value.IsNull() && in.nullIsDropped() {
		in.Value = cty.NilVal
	}
	in.notNull = false
	return in
}

// findsNoValue reports whether the input counts as "not given" at a Default or Required step.
func (s Step) findsNoValue(in Input) bool {
	return !in.IsSet() || (in.Value.IsNull() && s.dropsNullOf(in))
}

func (s Step) dropsNullOf(in Input) bool {
	return in.nullIsDropped() || s.DropsNull()
}

// layDefault runs a Default step. The default replaces a value that is not given, and
// is laid under one that is if a Merge step has asked for that.
func (f *fold) layDefault(step Step, in Input) Input {
	inBase := step.Layer.Below == nil
	switch {
	case step.findsNoValue(in) && inBase:
		return Input{Value: step.Default.Constant, Origin: in.Origin}
	case step.findsNoValue(in):
		return Input{
			Value:   f.value(step).WithSameMarks(in.Value),
			Origin:  Origin{Range: step.Range, Secret: in.Origin.Secret},
			notNull: in.notNull,

			hasElementDefaults: step.HandsOnSuper(),
		}
	case in.merging:
		if under := f.value(step); !lang.Covers(step.Layer.Type, under, in.Value) {
			in.Value = lang.Overlay(step.Layer.Type, under, in.Value)
		}
		in.merging = false
	case !in.Value.IsKnown() && step.dropsNullOf(in) && !inBase:
		// The value may turn out null at apply. The default's errors wait until then.
		in.Value = lang.Fallback(step.Layer.Type, f.resultOf(step).value, in.Value)
	}
	return in
}

func (f *fold) layElements(step Step, in Input) Input {
	if !in.isGiven() || in.hasElementDefaults {
		return in
	}
	ty, element := step.Layer.Type, f.value(step)
	covered := lang.CoversElements(ty, element, in.Value)
	if !in.merging {
		if !covered {
			in.Value = lang.OverlayElements(ty, element, in.Value)
		}
		return in
	}
	// The same block's default lies between the element default and the value.
	between := cty.NullVal(cty.DynamicPseudoType)
	if own := step.Layer.Find(Default); own != nil {
		between, in.merging = f.value(*own), false
	}
	if !covered || !lang.Covers(ty, between, in.Value) {
		in.Value = lang.OverlayEntries(ty, element, between, in.Value)
	}
	return in
}

func (f *fold) isHidden(step Step) bool {
	if !step.Default.IsComputed() {
		return false
	}
	_, visible := f.evaluate(step)
	return !visible
}

// value returns the value of a default that the result needs, and notes its
// diagnostics, or that it is hidden.
func (f *fold) value(step Step) cty.Value {
	r := f.resultOf(step)
	f.hidden, f.diags = f.hidden || f.isHidden(step), union(f.diags, r.diags)
	return r.value
}

// resultOf returns the result of a step's default, which is null if it is hidden.
func (f *fold) resultOf(step Step) result {
	if !step.Default.IsComputed() {
		return result{value: step.Default.Constant}
	}
	if r, visible := f.evaluate(step); visible {
		return r
	}
	return result{value: cty.NullVal(cty.DynamicPseudoType)}
}
