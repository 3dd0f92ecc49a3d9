package lang

import (
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Unsuitable describes err, from converting val to ty, with the place in val.
// It names no key of a marked value.
func Unsuitable(err error, ty cty.Type, val cty.Value) string {
	if hasMarkedKeys(val) {
		bare, _ := val.UnmarkDeep()
		return mismatch(ty, bare, "")
	}
	pathErr, ok := err.(cty.PathError) //nolint:errorlint // A wrapped one has its path in the message already.
	if !ok || len(pathErr.Path) == 0 {
		return err.Error()
	}
	place := ""
	for _, step := range pathErr.Path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			place += "." + step.Name
		case cty.IndexStep:
			place += index(step.Key)
		}
	}
	return fmt.Sprintf("at %s, %s", place, err)
}

func hasMarkedKeys(val cty.Value) bool {
	for _, part := range cty.DeepValues(val) {
		if part.IsMarked() && part.IsKnown() && !part.Type().IsPrimitiveType() {
			return true
		}
	}
	return false
}

// mismatch describes the first part of val that does not fit ty, in words that
// come from the type alone.
func mismatch(ty cty.Type, val cty.Value, place string) string {
	fits := func(ty cty.Type, val cty.Value) bool {
		_, err := convert.Convert(val, ty)
		return err == nil
	}
	switch keyed := CanOverlay(val.Type()); {
	case val.IsNull() || !val.IsKnown() || !val.CanIterateElements():
	case ty.IsObjectType() && keyed:
		given := val.AsValueMap()
		for _, name := range slices.Sorted(maps.Keys(ty.AttributeTypes())) {
			part, ok := given[name]
			if !ok && !ty.AttributeOptional(name) {
				return fmt.Sprintf("attribute %q is required%s", name, at(place))
			}
			if ok && !fits(ty.AttributeType(name), part) {
				return mismatch(ty.AttributeType(name), part, place+"."+name)
			}
		}
	case ty.IsCollectionType() && ty.IsMapType() == keyed:
		for _, part := range val.Elements() {
			if !fits(ty.ElementType(), part) {
				return mismatch(ty.ElementType(), part, place+"[*]")
			}
		}
		return "all elements must have the same type" + at(place)
	}
	return ty.FriendlyNameForConstraint() + " required" + at(place)
}
