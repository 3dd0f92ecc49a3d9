package steps

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/report"
	"nigari/lang"
)

// CheckReach warns of each at block that misses places because they are filled in after its layer has
// had its turn: by a constant default below, or by an optional() default on its path. Without the
// warning, a disk that the base adds by itself would stay unencrypted in silence.
func (l *Layer) CheckReach() hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, at := range l.Ats() {
		if below := l.defaultAfterAts(); below != nil && at.wouldChange(at.Path, below.Default.Constant) {
			diags = diags.Append(at.misses(fmt.Sprintf("The default of %q, at %s,", l.Below.Name, report.Place(below.Range)),
				"Give this variable block a default of its own, which its at blocks do apply to."))
		} else if way := at.filledOnTheWay(l.TypeDefaults, 0); way != nil {
			diags = diags.Append(at.misses(fmt.Sprintf("The optional() default for %q, in the type of %q,", way, l.Name), fmt.Sprintf(
				"To supply that value first, add another block:\n    at %q { default = ... }", way)))
		}
	}
	return diags
}

func (s Step) misses(source, fix string) *hcl.Diagnostic {
	return report.Warning(s.Range, "Default does not reach every place", fmt.Sprintf(
		"%s has a place that the path %q leads to. It is filled in after this wrapper has handed the value down, "+
			"so that place does not get this default.\n\n%s", source, s.Path, fix))
}

// defaultAfterAts returns the constant default below that takes the place of an omitted value, or is merged under a given one.
func (l *Layer) defaultAfterAts() *Step {
	i := slices.IndexFunc(l.Steps, func(step Step) bool { return step.Kind == Default })
	if i < 0 || l.Steps[i].Layer == l || l.Steps[i].Default.IsComputed() || l.NearestDefault() == nil && l.Find(Merge) == nil {
		return nil
	}
	return &l.Steps[i]
}

// filledOnTheWay returns the start of the step's path at which an optional() default brings places that the step would
// change, or nil. defaults are those of the type after some steps. It gives up where the layer may supply the attribute itself.
func (s Step) filledOnTheWay(defaults *typeexpr.Defaults, steps int) lang.Path {
	if defaults == nil || steps == len(s.Path)-1 || s.Layer.maySupply(s.Path[:steps+1]) {
		return nil
	}
	step := s.Path[steps]
	if val, has := defaults.DefaultValues[step]; has && s.wouldChange(s.Path[steps+1:], val) {
		return s.Path[:steps+1]
	}
	keys := []string{step, ""} // The defaults of a collection's elements have the empty key.
	if defaults.Type.IsTupleType() && step == lang.Every {
		for i := range defaults.Type.Length() {
			keys = append(keys, strconv.Itoa(i))
		}
	}
	for _, key := range keys {
		if way := s.filledOnTheWay(defaults.Children[key], steps+1); way != nil {
			return way
		}
	}
	return nil
}

// maySupply reports whether one of the layer's defaults may put an attribute at the end of a path, in a value that lacks it.
func (l *Layer) maySupply(way lang.Path) bool {
	if way[len(way)-1] == lang.Every {
		return false
	}
	return slices.ContainsFunc(l.Own(), func(step Step) bool {
		start := step.Path
		if step.Kind == ElementDefault {
			start = lang.Path{lang.Every}
		}
		if step.Default == nil || step.Kind == Default && l.Find(Merge) == nil || len(start) > len(way) ||
			!slices.EqualFunc(start, way[:len(start)], lang.StepMatches) {
			return false
		}
		return step.Default.IsComputed() || slices.ContainsFunc(way[len(start):].PlacesIn(step.Default.Constant), func(val cty.Value) bool {
			return !val.IsNull()
		})
	})
}

// wouldChange reports whether the rest of an At step's path leads to a place in val that differs from the step's default.
func (s Step) wouldChange(rest lang.Path, val cty.Value) bool {
	ty := s.placeTypes()[0]
	return slices.ContainsFunc(rest.PlacesIn(val), func(place cty.Value) bool {
		if s.Default.IsComputed() {
			return true
		}
		// Both sides go through Overlay, which makes an object of a map.
		with, _ := lang.Convert(lang.Overlay(ty, place, s.Default.Constant), lang.Partial(ty))
		without, _ := lang.Convert(lang.Overlay(ty, place, place), lang.Partial(ty))
		return with.Type() == cty.NilType || without.Type() == cty.NilType || !with.RawEquals(without)
	})
}
