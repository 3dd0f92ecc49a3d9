package lang

import (
	"github.com/zclconf/go-cty/cty"
)

// HasElements reports whether [OverlayElements] applies to this type, and the
// type of those elements.
func HasElements(ty cty.Type) (cty.Type, bool) {
	return elementType(ty), ty.IsCollectionType() || ty == cty.DynamicPseudoType
}

// OverlayElements lays each element of over on element. A null element is one
// that gives nothing, and so becomes element.
func OverlayElements(ty cty.Type, element, over cty.Value) cty.Value {
	bare, marks := over.Unmark()
	switch {
	case bare.IsNull() || bare.Type().IsPrimitiveType():
		return over
	case !bare.IsKnown() || !bare.Length().IsKnown():
		return notNullIf(withAllMarks(unknownOf(ty), element, over), over)
	case bare.LengthInt() == 0:
		return over
	case CanOverlay(bare.Type()):
		entries := bare.AsValueMap()
		for key, given := range entries {
			entries[key] = Overlay(elementType(ty), element, given)
		}
		return cty.ObjectVal(entries).WithMarks(marks)
	}
	items := bare.AsValueSlice()
	for i, given := range items {
		items[i] = Overlay(elementType(ty), element, given)
	}
	return cty.TupleVal(items).WithMarks(marks)
}

// OverlayEntries is [Overlay] for a map with an element default. Each entry of
// over lies on the entry of under with the same key, which lies on element.
// The entries that only under has are left as they are.
func OverlayEntries(ty cty.Type, element, under, over cty.Value) cty.Value {
	bare, _ := over.Unmark()
	switch {
	case !combines(ty, over):
		return Overlay(ty, under, OverlayElements(ty, element, over))
	case !bare.IsKnown():
		return Overlay(ty, under, withAllMarks(notNullIf(unknownOf(ty), over), element, over))
	}
	seeds := map[string]cty.Value{}
	for key := range bare.AsValueMap() {
		seeds[key] = element
	}
	below := cty.ObjectVal(seeds)
	if combines(ty, under) {
		below = Overlay(ty, below, under)
	}
	return Overlay(ty, below, over)
}
