package steps

import (
	"fmt"
	"iter"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/block"
	"nigari/configs/report"
)

// super returns the default that the variable would have without the step's
// block. scope is that of the step's layer.
func (s Step) super(scope Scope, memo *Memo) result {
	if !s.Default.UsesSuper() {
		return result{}
	}
	key := memoKey{of: s.Default, super: true}
	if r, ok := memo.load(key); ok {
		return r
	}
	below := s.Layer.Below
	f := &fold{view: view{from: s.Layer, scope: scope, memo: memo}}
	in := f.run(below.Steps, Input{})
	if f.hidden || !in.IsSet() { // The call is disabled, or the default below came out null.
		return memo.store(key, result{below.Null(), f.diags})
	}
	// A merged default may lack a required attribute, and then stays as written.
	val := in.Value
	if converted, err := below.convert(val, below.Type); err == nil {
		val = converted
	}
	if s.Layer.Sensitive {
		val = scope.MarkSensitive(val)
	}
	return memo.store(key, result{val, f.diags})
}

// Revealed returns the computed steps of lower layers that this layer evaluates
// too, because its default uses super. It has to wait for what they read.
func (l *Layer) Revealed() []Step {
	return slices.Collect(l.revealed())
}

func (l *Layer) revealed() iter.Seq[Step] {
	if own := l.Find(Default); own == nil || !own.Default.UsesSuper() {
		return computedIn(nil, nil)
	}
	// Any computed default may come out null, and so give the next one its turn.
	return computedIn(l.Below.Steps[:len(l.Below.Steps)-len(l.repeatedSteps())], (*block.Default).IsComputed)
}

// computedIn yields the computed steps that can have a part in the value.
// reachesBelow reports whether the next default can still count after a given one.
func computedIn(steps []Step, reachesBelow func(*block.Default) bool) iter.Seq[Step] {
	return func(yield func(Step) bool) {
		mayBeUnset, merging := true, false
		for _, step := range steps {
			counts := false
			switch step.Kind {
			case Merge:
				merging = true
			case Required:
				mayBeUnset = false
			case ElementDefault, At:
				counts = true
			case Default:
				counts = mayBeUnset || merging
				mayBeUnset, merging = counts && (step.Default.IsNull() || reachesBelow(step.Default)), false
			case NotNull, Narrow, Rule, Transform:
			}
			if counts && step.Default.IsComputed() && !yield(step) {
				return
			}
		}
	}
}

// firstRepeated returns the first layer, from this one down, whose call has count
// or for_each. It returns nil if there is none.
func (l *Layer) firstRepeated() *Layer {
	for l != nil && !l.Call.Repeated {
		l = l.Below
	}
	return l
}

// repeatedSteps returns the steps that lie below a call with count or for_each.
func (l *Layer) repeatedSteps() []Step {
	if repeated := l.firstRepeated(); repeated != nil {
		return repeated.Below.Steps
	}
	return nil
}

// isRepeated reports whether the step is one of repeated, a result of [Layer.repeatedSteps].
func (s Step) isRepeated(repeated []Step) bool {
	return len(s.Layer.Steps) <= len(repeated)
}

// mergeTarget returns the default that a merge from above lies on, or nil.
func (l *Layer) mergeTarget() *block.Default {
	for _, step := range l.Steps {
		if step.Kind == Default {
			return step.Default
		}
	}
	return nil
}

// CheckSuper refuses a use of super that can have no value.
func (l *Layer) CheckSuper() hcl.Diagnostics {
	if element := l.Find(ElementDefault); element != nil && element.Default.UsesSuper() {
		return hcl.Diagnostics{report.Error(element.Default.Super.SourceRange(), "super is not available here", fmt.Sprintf(
			"Only a default can read super. The element defaults of the layers below %s apply by themselves, after this one, so give only what this layer adds.", report.Place(l.Call.Range)))}
	}
	for _, at := range l.Ats() {
		if at.Default.UsesSuper() {
			return hcl.Diagnostics{report.Error(at.Default.Super.SourceRange(), "super is not available here",
				"Only the default of the whole variable can read super. What the layers below give this place applies by itself, "+
					"after this block, so give only what this layer adds.")}
		}
	}
	own := l.Find(Default)
	if own == nil || !own.Default.UsesSuper() {
		return nil
	}
	subject, nearest := own.Default.Super.SourceRange(), l.Below.NearestDefault()
	if nearest == nil {
		return hcl.Diagnostics{report.Error(subject, "No default for super", fmt.Sprintf(
			"super is the default that the variable has without this block, but %q, declared at %s, is required%s. Write the whole default here, without super.",
			l.Below.Name, report.Place(l.DeclRange), l.Below.byWrapper(" by the wrapper at %s", Required)))}
	}
	repeated := l.repeatedSteps()
	for step := range computedIn(nearest.Layer.Steps, (*block.Default).UsesSuper) {
		// An element default does not touch the default of its own block.
		if step.isRepeated(repeated) && (step.Kind != ElementDefault || step.Layer != nearest.Layer) {
			call := l.firstRepeated().Call
			return hcl.Diagnostics{report.Error(subject, "super has no single value", fmt.Sprintf(
				"The default at %s is computed in each instance of module.%s, which has count or for_each at %s. Write the default here without super, or repeat the call of this wrapper instead.",
				report.Place(step.Range), call.Name, report.Place(call.Range)))}
		}
	}
	return nil
}

// SuperCycle is the error for a default that needs itself by way of super. It is for
// static evaluation, which runs before there is a graph that could list the cycle.
func (l *Layer) SuperCycle() hcl.Diagnostics {
	subject, below := l.DeclRange, "a default below"
	if revealed := l.Revealed(); len(revealed) > 0 {
		subject, below = l.Find(Default).Range, "the default at "+report.Place(revealed[0].Range)
	}
	return hcl.Diagnostics{report.Error(subject, "Cycle in computed defaults", fmt.Sprintf(
		"var.%s needs %s, through super, and that in turn needs var.%[1]s.\n\nRemove one of these references, for example by writing this default without super.", l.Name, below))}
}
