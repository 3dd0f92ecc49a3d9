package lang

import (
	"maps"
	"strconv"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
)

// Narrows reports whether narrow says all that wide says: it may fill in each
// any, name the keys of a map or the items of a list, and require an attribute
// that was optional.
func Narrows(narrow, wide cty.Type) bool {
	switch {
	case wide == cty.DynamicPseudoType:
		return true
	case wide.IsPrimitiveType() || narrow.IsPrimitiveType() || narrow == cty.DynamicPseudoType:
		return narrow.Equals(wide)
	case narrow.IsCollectionType():
		sameKind := wide.IsCollectionType() && narrow.IsMapType() == wide.IsMapType() && narrow.IsSetType() == wide.IsSetType()
		return sameKind && Narrows(narrow.ElementType(), wide.ElementType())
	case narrow.IsObjectType() != CanOverlay(wide):
		return false
	case !wide.IsCollectionType() && len(parts(narrow)) != len(parts(wide)):
		return false
	}
	for key, part := range parts(narrow) {
		widePart, ok := parts(wide)[key]
		if wide.IsCollectionType() {
			widePart, ok = wide.ElementType(), true
		}
		if !ok || !Narrows(part, widePart) || (wide.IsObjectType() && narrow.AttributeOptional(key) && !wide.AttributeOptional(key)) {
			return false
		}
	}
	return true
}

// parts returns the types directly inside ty, under the keys that
// [typeexpr.Defaults] uses for its children.
func parts(ty cty.Type) map[string]cty.Type {
	switch {
	case ty.IsObjectType():
		return ty.AttributeTypes()
	case ty.IsCollectionType():
		return map[string]cty.Type{"": ty.ElementType()}
	case !ty.IsTupleType():
		return nil
	}
	items := map[string]cty.Type{}
	for i, item := range ty.TupleElementTypes() {
		items[strconv.Itoa(i)] = item
	}
	return items
}

// JoinDefaults returns the optional() defaults for a narrowed type: its own, and
// those of the wider type where it gives none. Either may be nil.
func JoinDefaults(narrow cty.Type, own, wide *typeexpr.Defaults) *typeexpr.Defaults {
	if wide == nil {
		return own
	}
	if own == nil {
		own = &typeexpr.Defaults{}
	}
	joined := &typeexpr.Defaults{Type: narrow, DefaultValues: map[string]cty.Value{}, Children: map[string]*typeexpr.Defaults{}}
	for name, val := range wide.DefaultValues {
		if narrow.AttributeOptional(name) {
			joined.DefaultValues[name] = val
		}
	}
	maps.Copy(joined.DefaultValues, own.DefaultValues)
	for key, part := range parts(narrow) {
		widePart := wide.Children[key]
		if wide.Type.IsCollectionType() {
			widePart = wide.Children[""]
		}
		if child := JoinDefaults(part, own.Children[key], widePart); child != nil {
			joined.Children[key] = child
		}
	}
	return joined
}
