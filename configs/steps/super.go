package steps

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/block"
	"nigari/configs/report"
)

// super returns the default that the variable would have without the step's
// block. scope is that of the step's layer.
func (s Step) super(scope Scope) (cty.Value, hcl.Diagnostics) {
	if !s.Default.UsesSuper() {
		return cty.NilVal, nil
	}
	below := s.Layer.Below
	f := fold{from: s.Layer, scope: scope}
	in := f.run(below.Steps, Input{})
	if f.hidden || !in.IsSet() { // The call is disabled, or the default below came out null.
		return below.Null(), f.diags
	}
	// A merged default may lack a required attribute, and then stays as written.
	val := in.Value
	if converted, err := below.convert(val, below.Type); err == nil {
		val = converted
	}
	if s.Layer.Sensitive {
		val = scope.MarkSensitive(val)
	}
	return val, f.diags
}

// Revealed returns the computed steps of lower layers that this layer evaluates
// too, because its default uses super. It has to wait for what they read.
func (l *Layer) Revealed() []Step {
	if own := l.Find(Default); own == nil || !own.Default.UsesSuper() {
		return nil
	}
	// Any computed default may come out null, and so give the next one its turn.
	return slices.DeleteFunc(computedIn(l.Below.Steps, (*block.Default).IsComputed), func(step Step) bool {
		return l.repeatedCallTo(step) != nil
	})
}

// computedIn returns the computed steps that can have a part in the value.
// reachesBelow says of a default whether the next one counts as well.
func computedIn(steps []Step, reachesBelow func(*block.Default) bool) []Step {
	var found []Step
	open, merging := true, false
	for _, step := range steps {
		counts := step.Kind == ElementDefault
		switch step.Kind {
		case Merge:
			merging = true
		case Required:
			open = false
		case Default:
			counts = open || merging
			open, merging = counts && (step.Default.IsNull() || reachesBelow(step.Default)), false
		}
		if counts && step.Default.IsComputed() {
			found = append(found, step)
		}
	}
	return found
}

func (l *Layer) repeatedCallTo(step Step) *Call {
	for _, call := range l.CallsTo(step.Layer) {
		if call.Repeated {
			return &call
		}
	}
	return nil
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
	for _, step := range computedIn(nearest.Layer.Steps, (*block.Default).UsesSuper) {
		// An element default does not touch the default of its own block.
		if call := l.repeatedCallTo(step); call != nil && (step.Kind == Default || step.Layer != nearest.Layer) {
			return hcl.Diagnostics{report.Error(subject, "super has no single value", fmt.Sprintf(
				"The default at %s is computed in each instance of module.%s, which has count or for_each at %s. Write the default here without super, or repeat the call of this wrapper instead.",
				report.Place(step.Range), call.Name, report.Place(call.Range)))}
		}
	}
	return nil
}

// Blind says how a layer's var.name falls short of what the base will receive,
// because a layer below computes some or all of it.
type Blind struct {
	Step Step // the nearest computed step that is hidden

	// Null is true if var.name is null when the caller gives nothing.
	Null bool

	// Merged is true if something hidden is laid under a value that is given.
	Merged bool

	// Harmless is true if an argument can transform var.name without loss: all
	// that is hidden is laid under its result later.
	Harmless bool

	// Revealable is true if a default that uses super would show it.
	Revealable bool
}

// Blind returns nil if the layer sees the whole value.
func (l *Layer) Blind() *Blind {
	revealed := l.Revealed()
	hidden := slices.DeleteFunc(computedIn(l.Steps, (*block.Default).UsesSuper), func(step Step) bool {
		return step.Layer == l || slices.ContainsFunc(revealed, func(s Step) bool { return s.Default == step.Default })
	})
	if len(hidden) == 0 {
		return nil
	}
	nearest := l.NearestDefault()
	b := &Blind{
		Step:       hidden[0],
		Null:       nearest != nil && nearest.Layer != l && nearest.Default.IsComputed(),
		Revealable: nearest != nil && l.Below.NearestDefault() != nil && l.repeatedCallTo(hidden[len(hidden)-1]) == nil,
		Merged:     slices.ContainsFunc(hidden, l.liesUnder),
		// The type's optional() defaults are in var.name, and would count as given.
		Harmless: l.TypeDefaults == nil && !slices.ContainsFunc(hidden, func(step Step) bool { return !l.liesUnder(step) }),
	}
	if b.Null {
		b.Step = *nearest
	}
	return b
}

// liesUnder reports whether a step's default is laid under a given value.
func (l *Layer) liesUnder(target Step) bool {
	merging := false
	for _, step := range l.Steps {
		if step.Default == target.Default {
			break
		}
		merging = step.Kind == Merge || (merging && step.Kind != Default)
	}
	return merging || target.Kind == ElementDefault
}

// SuperCycle is the error for a default that needs itself by way of super, where
// static evaluation finds that before the graph can list the cycle.
func (l *Layer) SuperCycle() hcl.Diagnostics {
	subject, below := l.DeclRange, "a default below"
	if revealed := l.Revealed(); len(revealed) > 0 {
		subject, below = l.Find(Default).Range, "the default at "+report.Place(revealed[0].Range)
	}
	return hcl.Diagnostics{report.Error(subject, "Cycle in computed defaults", fmt.Sprintf(
		"var.%s needs %s, through super, and that in turn needs var.%[1]s.\n\nRemove one of these references, for example by writing this default without super.", l.Name, below))}
}
