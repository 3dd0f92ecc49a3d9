package lang

import (
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// To find a type for the elements of a collection, cty compares each with every
// other: 10,000 objects take seconds. If they all come out with one type there is
// nothing to find. The functions here check for that, and leave all else to cty.

// wide is the number of elements from which that is worth doing.
const wide = 32

// Convert gives the result of convert.Convert, in linear time for a wide collection.
func Convert(val cty.Value, ty cty.Type) (cty.Value, error) {
	if converted, ok := convertWide(val, ty); ok {
		return converted, nil
	}
	return convert.Convert(val, ty)
}

func convertWide(val cty.Value, ty cty.Type) (cty.Value, bool) {
	val, marks := val.Unmark()
	if !val.IsKnown() || val.IsNull() {
		return cty.NilVal, false
	}
	from := val.Type()
	switch {
	case from.Equals(ty.WithoutOptionalAttributesDeep()):
		return val.WithMarks(marks), true
	case ty.IsObjectType() && from.IsObjectType():
		converted, ok := convertWideAttributes(val, ty)
		return converted.WithMarks(marks), ok
	case ty.IsMapType() && (from.IsObjectType() || from.IsMapType()), ty.IsListType() && (from.IsTupleType() || from.IsListType()):
		if ty.ElementType() == cty.DynamicPseudoType && from.IsCollectionType() {
			return cty.NilVal, false
		}
		converted, ok := uniformly(val, func(element cty.Value) (cty.Value, bool) {
			element, err := Convert(element, ty.ElementType())
			return element, err == nil && !element.Type().HasDynamicTypes() && !hasMarkedNull(element)
		})
		return converted.WithMarks(marks), ok
	}
	return cty.NilVal, false
}

// convertWideAttributes converts an object without its wide attributes, and puts those back.
func convertWideAttributes(val cty.Value, ty cty.Type) (cty.Value, bool) {
	rest, done := val.AsValueMap(), map[string]cty.Value{}
	for name, attr := range rest {
		if !ty.HasAttribute(name) || !holdsWide(attr) {
			continue
		}
		if converted, ok := convertWide(attr, ty.AttributeType(name)); ok && !hasMarkedNull(converted) {
			done[name], rest[name] = converted, cty.NullVal(cty.DynamicPseudoType)
		}
	}
	if len(done) == 0 {
		return cty.DynamicVal, false
	}
	converted, err := convert.Convert(cty.ObjectVal(rest), ty)
	if err != nil {
		return cty.DynamicVal, false
	}
	all := converted.AsValueMap()
	for name, attr := range done {
		all[name] = attr
	}
	return cty.ObjectVal(all), true
}

// holdsWide reports whether a value is wide, or is an object with such an attribute.
func holdsWide(val cty.Value) bool {
	val, _ = val.Unmark()
	if !val.IsKnown() || val.IsNull() || !val.CanIterateElements() {
		return false
	}
	if val.LengthInt() >= wide || !val.Type().IsObjectType() {
		return val.LengthInt() >= wide
	}
	for _, attr := range val.Elements() {
		if holdsWide(attr) {
			return true
		}
	}
	return false
}

// hasMarkedNull finds the one thing that cty converts differently inside a collection.
func hasMarkedNull(val cty.Value) bool {
	for _, part := range cty.DeepValues(val) {
		if part.IsMarked() && part.IsNull() {
			return true
		}
	}
	return false
}

// ApplyDefaults gives the result of defaults.Apply, in linear time for a wide map or list.
func ApplyDefaults(defaults *typeexpr.Defaults, val cty.Value) cty.Value {
	bare, marks := val.Unmark()
	if ty, element := bare.Type(), defaults.Children[""]; element != nil && defaults.Type.IsCollectionType() &&
		(ty.IsMapType() || ty.IsListType()) && bare.IsKnown() && !bare.IsNull() {
		if filled, ok := uniformly(bare, func(v cty.Value) (cty.Value, bool) {
			v = ApplyDefaults(element, v)
			return v, !v.Type().HasDynamicTypes()
		}); ok {
			return filled.WithMarks(marks)
		}
	}
	return defaults.Apply(val)
}

// uniformly changes each element of a wide value, and returns a map or list if all results have one type.
func uniformly(val cty.Value, change func(cty.Value) (cty.Value, bool)) (cty.Value, bool) {
	if val.LengthInt() < wide {
		return cty.DynamicVal, false
	}
	var items []cty.Value
	entries := map[string]cty.Value{}
	for key, element := range val.Elements() {
		element, ok := change(element)
		if !ok || (len(items) > 0 && !element.Type().Equals(items[0].Type())) {
			return cty.DynamicVal, false
		}
		if items = append(items, element); key.Type() == cty.String {
			entries[key.AsString()] = element
		}
	}
	if len(entries) > 0 {
		return cty.MapVal(entries), true
	}
	return cty.ListVal(items), true
}
