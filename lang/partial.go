package lang

import (
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"nigari/internal/suggest"
)

// Partial returns ty with every attribute optional, at any depth. It is the
// type of a value that another is still to complete.
func Partial(ty cty.Type) cty.Type {
	switch {
	case ty.IsObjectType():
		attrs := map[string]cty.Type{}
		for name, attrTy := range ty.AttributeTypes() {
			attrs[name] = Partial(attrTy)
		}
		return cty.ObjectWithOptionalAttrs(attrs, slices.Collect(maps.Keys(attrs)))
	case ty.IsTupleType():
		var items []cty.Type
		for _, itemTy := range ty.TupleElementTypes() {
			items = append(items, Partial(itemTy))
		}
		return cty.Tuple(items)
	case ty.IsMapType():
		return cty.Map(Partial(ty.ElementType()))
	case ty.IsListType():
		return cty.List(Partial(ty.ElementType()))
	case ty.IsSetType():
		return cty.Set(Partial(ty.ElementType()))
	}
	return ty
}

// CheckPartial returns a sentence for each way in which val is no part of a
// value of type ty. Unlike a conversion, it refuses an attribute that the type
// lacks. No sentence names a key or attribute of a marked value.
func CheckPartial(ty cty.Type, val cty.Value) []string {
	if problems := extraAttributes(ty, val, ""); len(problems) > 0 {
		return problems
	}
	partial := Partial(ty)
	_, err := convert.Convert(val, partial)
	if err == nil {
		return nil
	}
	return []string{"It does not fit the type: " + Unsuitable(err, partial, val) + "."}
}

func extraAttributes(ty cty.Type, val cty.Value, place string) []string {
	val, marks := val.Unmark()
	if ty.IsPrimitiveType() || ty == cty.DynamicPseudoType || val.IsNull() || !val.CanIterateElements() {
		return nil
	}
	var problems []string
	for key, part := range outline(val).Elements() {
		switch {
		case ty.IsCollectionType():
			problems = append(problems, extraAttributes(ty.ElementType(), part, place+index(key))...)
		case ty.IsTupleType() && val.Type().IsTupleType():
			if i, _ := key.AsBigFloat().Int64(); int(i) < ty.Length() {
				problems = append(problems, extraAttributes(ty.TupleElementType(int(i)), part, place+index(key))...)
			}
		case !ty.IsObjectType() || !CanOverlay(val.Type()):
			// The wrong shape altogether, which the conversion reports.
		case ty.HasAttribute(key.AsString()):
			problems = append(problems, extraAttributes(ty.AttributeType(key.AsString()), part, place+"."+key.AsString())...)
		default:
			known := slices.Sorted(maps.Keys(ty.AttributeTypes()))
			problems = append(problems, fmt.Sprintf("The type has no attribute %q%s.%s", key.AsString(), at(place), suggest.Sentence(key.AsString(), known)))
		}
	}
	if len(marks) > 0 && len(problems) > 0 {
		return []string{fmt.Sprintf("The sensitive or ephemeral value%s has an attribute that the type lacks.", at(place))}
	}
	return problems
}

// outline returns val if it is known, and else a known value with the unknown
// parts that its type promises.
func outline(val cty.Value) cty.Value {
	switch ty := val.Type(); {
	case val.IsKnown():
		return val
	case ty.IsObjectType():
		attrs := map[string]cty.Value{}
		for name, attrTy := range ty.AttributeTypes() {
			attrs[name] = cty.UnknownVal(attrTy)
		}
		return cty.ObjectVal(attrs)
	case ty.IsTupleType():
		var items []cty.Value
		for _, itemTy := range ty.TupleElementTypes() {
			items = append(items, cty.UnknownVal(itemTy))
		}
		return cty.TupleVal(items)
	default:
		return cty.SetVal([]cty.Value{cty.UnknownVal(ty.ElementType())})
	}
}

func index(key cty.Value) string {
	switch {
	case !key.IsKnown() || key.IsNull() || key.IsMarked():
		return "[*]"
	case key.Type() == cty.String:
		return fmt.Sprintf("[%q]", key.AsString())
	case key.Type() == cty.Number:
		return "[" + key.AsBigFloat().Text('f', -1) + "]"
	}
	return "[*]"
}

func at(place string) string {
	if place == "" {
		return ""
	}
	return " at " + place
}
