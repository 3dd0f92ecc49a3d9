package lang

import (
	"maps"

	"github.com/zclconf/go-cty/cty"
)

// OverlayAll lays each of the values in over on what lies before it, starting with under.
//
// The result is that of calling [Overlay] once for each. That would copy the result
// so far every time. This takes each map apart once, and so is linear in its input.
func OverlayAll(ty cty.Type, under cty.Value, over ...cty.Value) cty.Value {
	result := &draft{whole: under}
	for _, val := range over {
		result.lay(ty, val, false)
	}
	return result.value()
}

// draft is a value that more values are still to be laid on.
type draft struct {
	whole cty.Value // its value, until it is taken apart

	parts map[string]*draft // nil until then
	marks cty.ValueMarks    // those that it has as a whole, once it is taken apart
}

// lay does by itself only what would copy a map, and leaves all else to [Overlay].
// atKey is true at a key of a map, where null wins.
func (d *draft) lay(ty cty.Type, over cty.Value, atKey bool) {
	bare, marks := over.Unmark()
	switch isApart := d.parts != nil; {
	case isApart && bare.IsNull() && !atKey:
		maps.Copy(d.marks, marks)
	case combines(ty, bare) && bare.IsKnown() && (isApart || bare.LengthInt() > 0 && combines(ty, d.whole) && d.whole.IsKnown()):
		d.takeApart()
		maps.Copy(d.marks, marks)
		for key, given := range bare.AsValueMap() {
			switch part := d.parts[key]; {
			case part != nil && !ty.IsObjectType():
				part.lay(elementType(ty), given, true)
			case part != nil && ty.HasAttribute(key):
				part.lay(ty.AttributeType(key), given, false)
			default:
				d.parts[key] = &draft{whole: given}
			}
		}
	case atKey:
		*d = draft{whole: overlayEntry(ty, d.value(), over)}
	default:
		*d = draft{whole: Overlay(ty, d.value(), over)}
	}
}

func (d *draft) takeApart() {
	if d.parts != nil {
		return
	}
	bare, marks := d.whole.Unmark()
	*d = draft{parts: make(map[string]*draft, bare.LengthInt()), marks: cty.ValueMarks{}}
	maps.Copy(d.marks, marks)
	for key, part := range bare.AsValueMap() {
		d.parts[key] = &draft{whole: part}
	}
}

func (d *draft) value() cty.Value {
	if d.parts == nil {
		return d.whole
	}
	parts := make(map[string]cty.Value, len(d.parts))
	for key, part := range d.parts {
		parts[key] = part.value()
	}
	return cty.ObjectVal(parts).WithMarks(d.marks)
}
