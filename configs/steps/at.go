package steps

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"nigari/lang"
)

// Ats returns the layer's own At steps, in the order in which they run.
func (l *Layer) Ats() []Step {
	own := l.Own()
	first := slices.IndexFunc(own, func(step Step) bool { return step.Kind == At })
	if first < 0 {
		return nil
	}
	end := first
	for end < len(own) && own[end].Kind == At {
		end++
	}
	return own[first:end:end]
}

// HandsOnSuper reports whether the step is default = super, in a layer that adds nothing to that.
// Its value has been through the element defaults and at blocks below, and skips them on its way down.
func (s Step) HandsOnSuper() bool {
	return s.Default.IsJustSuper() && s.Layer.Find(At) == nil
}

// layAt runs an At step. The errors of its default count only if some place needs that.
func (f *fold) layAt(step Step, in Input) Input {
	if !in.isGiven() || in.hasElementDefaults {
		return in
	}
	r := f.resultOf(step)
	laid, needed := lang.OverlayAt(step.Layer.Type, step.Path, r.value, in.Value)
	if f.isHidden(step) {
		// With a scope it counts even if no place needs it: plain HCL cannot tell, and must give the same super.
		f.hidden = f.hidden || needed || f.scope != nil
		f.lacksOwn = f.lacksOwn || needed && step.Layer == f.from
		return in
	}
	if in.Value = laid; needed {
		f.diags = union(f.diags, r.diags)
	}
	return in
}

// placeTypes returns the types of the places that the step's default is for.
func (s Step) placeTypes() []cty.Type {
	ty := s.Layer.Type
	switch s.Kind {
	case At:
		types, _ := s.Path.TypesIn(ty) // Loading has refused a path that the type lacks.
		return types
	case ElementDefault:
		ty, _ = lang.HasElements(ty)
	case Merge, NotNull, Required, Default, Narrow, Rule, Transform:
	}
	return []cty.Type{ty}
}
