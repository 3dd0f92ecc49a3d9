package describe

import (
	"slices"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"nigari/configs/inherit"
	"nigari/configs/internal/literal"
	"nigari/configs/steps"
)

func (d *describer) defaultOf(v *inherit.Variable, secret bool) defaulted {
	switch nearest := v.Layer().NearestDefault(); {
	case v.Required():
		return defaulted{}
	case secret:
		return defaulted{defaultText: hidden}
	case nearest.Default.IsComputed():
		text := sourceText(nearest.Default.Expr, false, d.files)
		return defaulted{DefaultSource: text, defaultText: text}
	case nearest.Layer == v.Layer() && computesPlaces(v.Layer()):
		text := sourceText(nearest.Default.Expr, false, d.files)
		return defaulted{DefaultSource: text, DefaultPartial: true, defaultText: text}
	}
	encoded, err := ctyjson.SimpleJSONValue{Value: v.Default}.MarshalJSON()
	if err != nil { // JSON has no infinity.
		text := literal.Listing.Value(v.Default)
		return defaulted{DefaultSource: text, defaultText: text}
	}
	return defaulted{Default: encoded, DefaultPartial: isAddedTo(v.Layer()), defaultText: literal.Listing.Value(v.Default)}
}

// computesPlaces reports whether a layer's own at blocks may compute a part of its default, which is then no constant.
func computesPlaces(l *steps.Layer) bool {
	return slices.ContainsFunc(l.Ats(), func(at steps.Step) bool { return at.Default.IsComputed() }) && l.Preview(steps.Input{}).Hidden
}

// isAddedTo reports whether the base receives more than the constant default that the top
// layer shows, as when a layer below merges it over a computed default.
func isAddedTo(top *steps.Layer) bool {
	var handed steps.Input
	for l := top; l != nil; l = l.Below {
		p := l.Preview(handed)
		if p.Hidden || (l.Below != nil && l.Find(steps.Narrow) != nil && p.Err == nil && addsToValue(l.Below, p.Handed)) {
			return true
		}
		if handed = p.Handed; l.Find(steps.Transform) != nil {
			break
		}
	}
	return false
}

// addsToValue reports whether the steps of a layer add to a value more than its type does.
// That matters below a layer with a type of its own, which hands its default down as if a caller had given it.
func addsToValue(l *steps.Layer, in steps.Input) bool {
	plain := steps.Layer{Type: l.Type, TypeDefaults: l.TypeDefaults, Nullable: true}
	with, without := l.Preview(in), plain.Preview(in)
	return with.Err == nil && without.Err == nil && !with.Effective.RawEquals(without.Effective)
}
