package arguments

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"
)

// Values are the attributes of from, with the last of each name.
type Values struct {
	given map[string]attribute

	// unsure is true if there may be more, because a map or a whole value is unknown.
	unsure bool
}

type attribute struct {
	val        cty.Value
	secretName bool // the object that has it is marked as a whole
}

// Unknown is for an instance whose from was not evaluated.
func Unknown() Values {
	return Values{unsure: true}
}

// Of returns a variable's value, and whether it is set, or may be.
func (v Values) Of(name string) (cty.Value, bool) {
	attr, named := v.given[name]
	if !named {
		return cty.DynamicVal, v.unsure
	}
	return attr.val, !attr.val.IsNull()
}

// Merge also returns what is wrong with a value that is no object, map or list of them.
func Merge(from cty.Value) (Values, string) {
	v := Values{given: map[string]attribute{}}
	list, marks := from.Unmark()
	switch ty := list.Type(); {
	case !ty.IsListType() && !ty.IsTupleType():
		if !v.lay(from) {
			return Unknown(), "the value is " + describe(ty)
		}
	case !list.IsKnown():
		return Unknown(), ""
	case !list.IsNull():
		for i, item := range list.AsValueSlice() {
			if !v.lay(item.WithMarks(marks)) {
				return Unknown(), fmt.Sprintf("element %d is %s", i, describe(item.Type()))
			}
		}
	}
	return v, ""
}

func describe(ty cty.Type) string {
	if ty.IsSetType() {
		return "a set, which has no order"
	}
	return "a " + ty.FriendlyName()
}

// lay puts one object over those before it. Each attribute keeps its own marks, and takes its object's.
func (v *Values) lay(marked cty.Value) bool {
	object, marks := marked.Unmark()
	switch ty := object.Type(); {
	case object.IsNull():
	case ty != cty.DynamicPseudoType && !ty.IsObjectType() && !ty.IsMapType():
		return false
	case object.IsKnown():
		for name, val := range object.AsValueMap() {
			v.given[name] = attribute{val.WithMarks(marks), len(marks) > 0}
		}
	case ty.IsObjectType():
		// It may yet be null and leave an earlier value in place, which may be of another type, or secret.
		for name := range ty.AttributeTypes() {
			v.given[name] = attribute{v.overUnknown(name).WithMarks(marks), len(marks) > 0}
		}
	default:
		v.unsure = true
		for name, attr := range v.given {
			v.given[name] = attribute{v.overUnknown(name).WithMarks(marks), attr.secretName}
		}
	}
	return true
}

func (v *Values) overUnknown(name string) cty.Value {
	earlier, named := v.given[name]
	if !named {
		return cty.DynamicVal
	}
	_, marks := earlier.val.UnmarkDeep()
	return cty.DynamicVal.WithMarks(marks)
}
