package lang

import "github.com/zclconf/go-cty/cty"

// Covers reports whether [Overlay] is sure to return over unchanged, because over
// already has all that under could add. It builds no value, so it is much cheaper
// than that call. It may answer false where nothing would change.
//
// A default that is made from super covers each default below it, and a chain of
// wrappers asks about every such pair.
func Covers(ty cty.Type, under, over cty.Value) bool {
	if under.IsMarked() && CanOverlay(ty) {
		return false // Its marks pass to the result, and even those of a null do in OverlayEntries.
	}
	if !combines(ty, under) || !combines(ty, over) {
		return neverNull(over) || (over.IsNull() && over.RawEquals(under))
	}
	over, _ = over.Unmark()
	// Overlay turns a map into an object.
	if !over.IsKnown() || !over.Type().IsObjectType() || !under.IsKnown() {
		return false
	}
	given := over.Type().AttributeTypes()
	if under.Type().IsMapType() {
		if len(given) == 0 {
			return false
		}
		under = cty.ObjectVal(under.AsValueMap())
	}
	for name := range under.Type().AttributeTypes() {
		if _, ok := given[name]; !ok || !coversPart(ty, name, under, over) {
			return false
		}
	}
	return true
}

// coversPart is [Covers] for one attribute or key that both objects have.
func coversPart(ty cty.Type, name string, under, over cty.Value) bool {
	if ty.IsObjectType() {
		return !ty.HasAttribute(name) || Covers(ty.AttributeType(name), under.GetAttr(name), over.GetAttr(name))
	}
	// At a key of a map, whatever does not combine is replaced, even by null.
	if ty = elementType(ty); !CanOverlay(ty) {
		return true
	}
	under, over = under.GetAttr(name), over.GetAttr(name)
	return !combines(ty, under) || !combines(ty, over) || Covers(ty, under, over)
}

// CoversElements is [Covers] for [OverlayElements]. If over also covers under, then
// [OverlayEntries] returns it unchanged too.
func CoversElements(ty cty.Type, element, over cty.Value) bool {
	over, _ = over.Unmark()
	if !over.IsKnown() || over.IsNull() || (!over.Type().IsObjectType() && !over.Type().IsTupleType()) {
		return false
	}
	for _, given := range over.Elements() {
		if !Covers(elementType(ty), element, given) {
			return false
		}
	}
	return true
}
