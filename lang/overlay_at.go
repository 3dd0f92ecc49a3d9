package lang

import (
	"strconv"

	"github.com/zclconf/go-cty/cty"
)

// OverlayAt lays the value at each place of over that path leads to on under, as [Overlay] does. A place
// that is absent or null becomes under. Nothing is created on the way to a place: where an earlier step
// finds nothing, null or a value of the wrong shape, that part of over stays as it is.
//
// needed is true if under is sure to have a part in the result.
func OverlayAt(ty cty.Type, path Path, under, over cty.Value) (result cty.Value, needed bool) {
	w := pathWalk{under: under}
	return w.lay(ty, path, over), w.needed
}

// pathWalk is one run of [OverlayAt].
type pathWalk struct {
	under  cty.Value
	needed bool
}

func (w *pathWalk) lay(ty cty.Type, path Path, over cty.Value) cty.Value {
	bare, marks := over.Unmark()
	switch {
	case len(path) == 0:
		w.needed = w.needed || bare.IsNull() || bare.IsKnown() && combines(ty, bare)
		return Overlay(ty, w.under, over)
	case bare.IsNull() || !canStep(ty, path[0], bare.Type()):
		return over
	case !bare.IsKnown() || bare.Type().IsSetType() && !bare.Length().IsKnown():
		return notNullIf(withAllMarks(unknownOf(ty), w.under, over), over)
	case path[0] == Every && bare.LengthInt() == 0:
		return over
	case CanOverlay(bare.Type()):
		return w.layEntries(ty, path, bare).WithMarks(marks)
	}
	items := bare.AsValueSlice()
	for i, item := range items {
		if !ty.IsTupleType() {
			items[i] = w.lay(elementType(ty), path[1:], item)
		} else if i < ty.Length() && StepMatches(path[0], strconv.Itoa(i)) {
			items[i] = w.lay(ty.TupleElementType(i), path[1:], item)
		}
	}
	return cty.TupleVal(items).WithMarks(marks)
}

// canStep reports whether a step can lead into a value of the type actual, at a place of the type declared.
func canStep(declared cty.Type, step string, actual cty.Type) bool {
	switch {
	case actual.IsPrimitiveType() || declared.IsPrimitiveType():
		return false
	case actual == cty.DynamicPseudoType:
		return true
	case declared == cty.DynamicPseudoType:
		return step == Every || CanOverlay(actual)
	}
	return CanOverlay(declared) == CanOverlay(actual)
}

// layEntries takes the first step into a map or object that is known, not null and not marked.
func (w *pathWalk) layEntries(ty cty.Type, path Path, over cty.Value) cty.Value {
	step, partTy, entries := path[0], elementType(ty), over.AsValueMap()
	if ty.IsObjectType() && ty.HasAttribute(step) {
		partTy = ty.AttributeType(step)
	}
	switch given, has := entries[step]; {
	case step == Every:
		for key, entry := range entries {
			entries[key] = w.lay(partTy, path[1:], entry)
		}
	case has:
		entries[step] = w.lay(partTy, path[1:], given)
	case len(path) == 1:
		if entries == nil {
			entries = map[string]cty.Value{}
		}
		entries[step], w.needed = w.under, true
	}
	return cty.ObjectVal(entries)
}
