package arguments

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"nigari/configs/block"
	"nigari/configs/inherit"
	"nigari/lang"
)

// Values are the attributes of from, with one value for each name.
type Values struct {
	given map[string]attribute

	// unsure is true if there may be more, because a map or a whole value is unknown.
	unsure bool

	// unsureMarks are the marks of those unknown values.
	unsureMarks []cty.ValueMarks

	// typeOf gives a variable's type if the block has merge = true, and is nil otherwise.
	typeOf func(name string) cty.Type
}

type attribute struct {
	val        cty.Value
	secretName bool // an object that has it is marked as a whole

	// undone is the earlier value that a null has replaced, or cty.NilVal.
	undone cty.Value

	// over holds, with merge = true, the later values that are still to be laid on val.
	over []cty.Value

	// layers holds, once that is done, all the values that val is made of, if there are several.
	layers []cty.Value

	// For a variable with previous names, name is the one that val is given under, and setAs are all that surely have a value.
	name  string
	setAs []string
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

// Merge is [Read] for a block without merge = true, in which the last value of each name counts.
func Merge(from cty.Value) (Values, string) {
	return collect(from, nil)
}

// Read returns what the value of a block's from gives to the variables of the called module.
// It also returns what is wrong with a value that is no object, map or list of them.
func Read(b *block.Arguments, callee *inherit.Module, from cty.Value) (Values, string) {
	var typeOf func(name string) cty.Type
	if b.Merge.Value {
		typeOf = func(name string) cty.Type {
			if v := callee.Accepting(name); v != nil {
				return v.Type
			}
			return cty.DynamicPseudoType
		}
	}
	values, problem := collect(from, typeOf)
	if callee != nil {
		values.joinNames(callee)
	}
	return values, problem
}

func collect(from cty.Value, typeOf func(name string) cty.Type) (Values, string) {
	v := Values{given: map[string]attribute{}, typeOf: typeOf}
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
	if typeOf != nil {
		for name, attr := range v.given {
			merged := attribute{val: lang.OverlayAll(typeOf(name), attr.val, attr.over...), secretName: attr.secretName}
			if len(attr.over) > 0 {
				merged.layers = append([]cty.Value{attr.val}, attr.over...)
			}
			v.given[name] = merged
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
	case !lang.CanOverlay(ty):
		return false
	case object.IsKnown():
		for name, val := range object.AsValueMap() {
			v.set(name, val.WithMarks(marks), len(marks) > 0)
		}
	case ty.IsObjectType():
		// It may yet be null and leave an earlier value in place, which may be of another type, or secret.
		for name := range ty.AttributeTypes() {
			v.set(name, v.overUnknown(name).WithMarks(marks), len(marks) > 0)
		}
	default:
		for name, attr := range v.given {
			v.set(name, v.overUnknown(name).WithMarks(marks), attr.secretName)
		}
		v.unsure, v.unsureMarks = true, append(v.unsureMarks, marks)
	}
	return true
}

// set gives a name its next value.
func (v *Values) set(name string, val cty.Value, secretName bool) {
	attr, named := v.given[name]
	switch {
	case v.typeOf != nil && named:
		attr.over = append(attr.over, val)
	case v.typeOf != nil && v.unsure: // An unknown object before this one may have a value to merge with.
		attr.val, attr.over = cty.DynamicVal.WithMarks(v.unsureMarks...), []cty.Value{val}
	case !val.IsNull() || !named:
		attr = attribute{val: val}
	case attr.val.IsNull():
		attr.val = val
	default:
		attr.val, attr.undone = val, attr.val
	}
	attr.secretName = secretName
	v.given[name] = attr
}

func (v *Values) overUnknown(name string) cty.Value {
	earlier, named := v.given[name]
	if !named || v.typeOf != nil { // A merge finds the earlier marks by itself.
		return cty.DynamicVal
	}
	_, marks := earlier.val.UnmarkDeep()
	return cty.DynamicVal.WithMarks(marks)
}
