package lang

import (
	"github.com/zclconf/go-cty/cty"
)

// Overlay lays over on under. Objects combine attribute by attribute, and maps
// key by key. Anything else is replaced. Null means "not given", except at a
// key of a map.
//
// Neither value need have been converted to ty, and the result is not: what
// both omit stays omitted, so that a default further down still gets its turn.
// A value of the wrong shape passes through, for that conversion to refuse.
func Overlay(ty cty.Type, under, over cty.Value) cty.Value {
	if over.IsNull() || !combines(ty, under) || !combines(ty, over) {
		return Fallback(ty, under, over)
	}
	return notNullIf(combine(ty, under, over), under, over)
}

// Fallback is over, or under if over is null. It combines nothing.
func Fallback(ty cty.Type, under, over cty.Value) cty.Value {
	switch {
	case over.IsNull():
		return under.WithSameMarks(over)
	case neverNull(over):
		return over
	case under.IsNull():
		return over.WithSameMarks(under)
	}
	// Either may turn out to be the result, so nothing known of one holds.
	result := cty.UnknownVal(over.Type())
	if ty.HasDynamicTypes() && !under.Type().Equals(over.Type()) {
		result = cty.DynamicVal
	}
	return notNullIf(withAllMarks(result, under, over), under)
}

// overlayEntry is Overlay at a key of a map, where null wins.
func overlayEntry(ty cty.Type, under, over cty.Value) cty.Value {
	if !combines(ty, under) || !combines(ty, over) {
		return over
	}
	return notNullIf(combine(ty, under, over), over)
}

// combines reports whether val is, or may turn out to be, an object or map in
// a place where the type combines those.
func combines(ty cty.Type, val cty.Value) bool {
	return CanOverlay(ty) && CanOverlay(val.Type()) && !val.IsNull()
}

// CanOverlay reports whether [Overlay] combines values of this type, rather
// than replacing one with the other.
func CanOverlay(ty cty.Type) bool {
	return ty.IsObjectType() || ty.IsMapType() || ty == cty.DynamicPseudoType
}

func combine(ty cty.Type, under, over cty.Value) cty.Value {
	if !over.IsKnown() || (!under.IsKnown() && !ty.IsObjectType()) {
		return withAllMarks(unknownOf(ty), under, over)
	}
	under, underMarks := under.Unmark()
	over, overMarks := over.Unmark()
	if ty.IsObjectType() {
		return combineAttributes(ty, under, over).WithMarks(underMarks, overMarks)
	}
	return combineKeys(elementType(ty), under, over).WithMarks(underMarks, overMarks)
}

func combineAttributes(ty cty.Type, under, over cty.Value) cty.Value {
	result := map[string]cty.Value{}
	if !under.IsKnown() {
		for name, attrTy := range ty.AttributeTypes() {
			result[name] = unknownOf(attrTy)
		}
	} else if under.LengthInt() > 0 {
		result = under.AsValueMap()
	}
	for name, given := range over.AsValueMap() {
		if below, ok := result[name]; ok && ty.HasAttribute(name) {
			given = Overlay(ty.AttributeType(name), below, given)
		}
		result[name] = given
	}
	return cty.ObjectVal(result)
}

func combineKeys(elemTy cty.Type, under, over cty.Value) cty.Value {
	if over.LengthInt() == 0 {
		return under
	}
	result := over.AsValueMap()
	for key, below := range under.AsValueMap() {
		if given, ok := result[key]; ok {
			below = overlayEntry(elemTy, below, given)
		}
		result[key] = below
	}
	return cty.ObjectVal(result)
}

// elementType is the type of the elements of a collection, or of any.
func elementType(ty cty.Type) cty.Type {
	if ty.IsCollectionType() {
		return ty.ElementType()
	}
	return cty.DynamicPseudoType
}

func unknownOf(ty cty.Type) cty.Value {
	if ty.HasDynamicTypes() {
		return cty.DynamicVal
	}
	return cty.UnknownVal(ty.WithoutOptionalAttributesDeep())
}

func neverNull(val cty.Value) bool {
	val, _ = val.Unmark()
	if val.IsKnown() {
		return !val.IsNull()
	}
	return val.Range().DefinitelyNotNull()
}

// notNullIf records that an unknown result will not be null if one of the
// witnesses is not, so that "count = var.x != null ? 1 : 0" still plans.
func notNullIf(result cty.Value, witnesses ...cty.Value) cty.Value {
	if result.IsKnown() || result.Type() == cty.DynamicPseudoType {
		return result
	}
	for _, witness := range witnesses {
		if neverNull(witness) {
			return result.RefineNotNull()
		}
	}
	return result
}

// withAllMarks gives an unknown result the marks of everything it may come to hold.
func withAllMarks(result cty.Value, sources ...cty.Value) cty.Value {
	for _, source := range sources {
		_, marks := source.UnmarkDeep()
		result = result.WithMarks(marks)
	}
	return result
}
