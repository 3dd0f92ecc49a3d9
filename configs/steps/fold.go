package steps

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/lang"
)

// fold takes an input through steps, as seen from one layer.
//
// That layer can evaluate its own computed defaults. Those below it belong to
// other modules and are hidden from it, unless it asks for them with super.
type fold struct {
	from  *Layer
	scope Scope // nil to hide every computed default

	hidden  bool // the result lacks something that is computed
	missing bool // a Required step found no value
	diags   hcl.Diagnostics
}

func (f *fold) run(steps []Step, in Input) Input {
	for _, step := range steps {
		switch step.Kind {
		case Merge:
			in.merging = true
		case NotNull:
			in.notNull = true
		case Required:
			f.missing = f.missing || !in.IsSet() || (in.Value.IsNull() && step.Layer.dropsNull(in))
		case ElementDefault:
			in = f.layElements(step, in)
		case Default:
			if step.takesOver(in) && f.isHidden(step) {
				// No default further down gets a turn, so null is all there is to see.
				f.hidden = true
				return Input{Value: f.from.Null().WithSameMarks(in.Value), Origin: in.Origin}
			}
			in = f.layDefault(step, in)
		}
	}
	if in.IsSet() && in.Value.IsNull() && (in.merging || in.notNull) {
		in.Value = cty.NilVal
	}
	in.notNull = false
	return in
}

// takesOver reports whether a Default step replaces the input.
func (s Step) takesOver(in Input) bool {
	return !in.IsSet() || (in.Value.IsNull() && s.replacesNull(in))
}

func (s Step) replacesNull(in Input) bool {
	return in.merging || in.notNull || s.Default.IsComputed() || !s.Layer.Nullable
}

// dropsNull reports whether null, given to this layer, ends up as "not given".
func (l *Layer) dropsNull(in Input) bool {
	return in.merging || !l.Nullable || slices.ContainsFunc(l.Steps, func(step Step) bool {
		return step.Kind == Merge || (step.Kind == Default && step.Default.IsComputed())
	})
}

func (f *fold) layDefault(step Step, in Input) Input {
	declared := step.Layer.Below == nil
	switch {
	case step.takesOver(in) && declared:
		return Input{Value: step.Default.Constant, Origin: in.Origin}
	case step.takesOver(in):
		origin := Origin{Range: step.Range, Secret: in.Origin.Secret}
		return Input{Value: f.value(step).WithSameMarks(in.Value), Origin: origin, notNull: in.notNull, settled: step.Default.IsJustSuper()}
	case in.merging:
		in.Value, in.merging = lang.Overlay(step.Layer.Type, f.value(step), in.Value), false
	case !in.Value.IsKnown() && step.replacesNull(in) && !declared:
		// The default may never be needed, so its errors wait until it is.
		unsure := fold{from: f.from, scope: f.scope}
		in.Value = lang.Fallback(step.Layer.Type, unsure.value(step), in.Value)
	}
	return in
}

func (f *fold) layElements(step Step, in Input) Input {
	if !in.isGiven() || in.settled {
		return in
	}
	ty, element := step.Layer.Type, f.value(step)
	if !in.merging {
		in.Value = lang.OverlayElements(ty, element, in.Value)
		return in
	}
	// The same block's default lies between the element default and the value.
	between := cty.NullVal(cty.DynamicPseudoType)
	if own := step.Layer.Find(Default); own != nil {
		between, in.merging = f.value(*own), false
	}
	in.Value = lang.OverlayEntries(ty, element, between, in.Value)
	return in
}

func (f *fold) isHidden(step Step) bool {
	return step.Default.IsComputed() && f.scopeOf(step) == nil
}

// scopeOf returns where a computed step is evaluated, or nil if it is hidden.
func (f *fold) scopeOf(step Step) Scope {
	if step.Layer == f.from {
		return f.scope
	}
	if !slices.ContainsFunc(f.from.Revealed(), func(s Step) bool { return s.Default == step.Default }) {
		return nil
	}
	return scopeBelow(f.scope, f.from.CallsTo(step.Layer))
}

// value returns the value of a step's default: null if it is hidden, and
// unknown if it has errors.
func (f *fold) value(step Step) cty.Value {
	if !step.Default.IsComputed() {
		return step.Default.Constant
	}
	scope := f.scopeOf(step)
	if scope == nil {
		f.hidden = true
		return cty.NullVal(cty.DynamicPseudoType)
	}
	super, diags := step.super(scope)
	val := cty.DynamicVal
	if !diags.HasErrors() {
		var moreDiags hcl.Diagnostics
		val, moreDiags = scope.Eval(step.Default.WithSuper(super))
		diags = diags.Extend(moreDiags)
	}
	if !diags.HasErrors() {
		diags = diags.Extend(step.checkComputed(val, scope))
	}
	if f.diags = f.diags.Extend(diags); diags.HasErrors() {
		return cty.DynamicVal
	}
	return val
}
