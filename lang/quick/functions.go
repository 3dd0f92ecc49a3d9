package quick

import (
	"math/big"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"nigari/lang"
)

// The stand-ins leave the rules to the original. Most only cut its collection down to the elements that matter.

// opened returns a value without its outermost marks, and whether that is known and not null.
func opened(val cty.Value) (cty.Value, cty.ValueMarks, bool) {
	val, marks := val.Unmark()
	return val, marks, val.IsKnown() && !val.IsNull()
}

func lookup(original function.Function, args []cty.Value, _ *argument) (cty.Value, error) {
	all, marks, isOpen := opened(args[0])
	key, _, hasKey := opened(args[1])
	if !isOpen || !hasKey {
		return original.Call(args)
	}
	switch ty, name := all.Type(), key.AsString(); {
	case ty.IsObjectType() && ty.HasAttribute(name):
		all = cty.ObjectVal(map[string]cty.Value{name: all.GetAttr(name)})
	case ty.IsObjectType():
		all = cty.EmptyObjectVal
	case ty.IsMapType() && all.HasIndex(key).True():
		all = cty.MapVal(map[string]cty.Value{name: all.Index(key)})
	case ty.IsMapType():
		all = cty.MapValEmpty(ty.ElementType())
	}
	args[0] = all.WithMarks(marks)
	return original.Call(args)
}

func element(original function.Function, args []cty.Value, _ *argument) (cty.Value, error) {
	all, marks, isOpen := opened(args[0])
	number, numberMarks, hasNumber := opened(args[1])
	if !isOpen || !hasNumber || !all.Type().IsListType() && !all.Type().IsTupleType() || all.LengthInt() == 0 {
		return original.Call(args)
	}
	index, accuracy := number.AsBigFloat().Int64()
	if accuracy != big.Exact || index < 0 || int64(int(index)) != index {
		return original.Call(args)
	}
	one := cty.TupleVal([]cty.Value{all.Index(cty.NumberIntVal(index % int64(all.LengthInt())))})
	return original.Call([]cty.Value{one.WithMarks(marks), cty.Zero.WithMarks(numberMarks)})
}

func length(original function.Function, args []cty.Value, _ *argument) (cty.Value, error) {
	all, marks, isOpen := opened(args[0])
	if !isOpen || !all.CanIterateElements() || all.Type().IsSetType() { // A set with an unknown element has no certain length.
		return original.Call(args)
	}
	return cty.NumberIntVal(int64(all.LengthInt())).WithMarks(marks), nil
}

func contains(original function.Function, args []cty.Value, first *argument) (cty.Value, error) {
	if first.searched++; first.searched == 2 {
		first.members = membersOf(args[0])
	}
	if first.members != nil && args[1].IsWhollyKnown() {
		wanted, _ := args[1].UnmarkDeep()
		args[0] = cty.TupleVal(first.members.byHash[hashOf(wanted)]).WithMarks(first.members.marks)
	}
	return original.Call(args)
}

func distinct(original function.Function, args []cty.Value, _ *argument) (cty.Value, error) {
	all := membersOf(args[0])
	if all == nil || len(all.inOrder) == 0 {
		return original.Call(args)
	}
	return cty.ListVal(all.inOrder).WithMarks(all.marks), nil
}

// convertingTo stands in for a function that does nothing but convert its argument.
func convertingTo(ty cty.Type) func(function.Function, []cty.Value, *argument) (cty.Value, error) {
	return func(original function.Function, args []cty.Value, _ *argument) (cty.Value, error) {
		if val, _, isOpen := opened(args[0]); isOpen && (val.Type().IsTupleType() || val.Type().IsObjectType()) {
			return convertWide(args[0], ty)
		}
		return original.Call(args)
	}
}

// convertWide gives the result of convert.Convert. A tuple whose elements have one type becomes a set by way of a list.
func convertWide(val cty.Value, ty cty.Type) (cty.Value, error) {
	switch from := val.Type(); {
	case ty == cty.DynamicPseudoType:
		return val, nil
	case ty.IsListType() && from.IsTupleType(), ty.IsMapType() && from.IsObjectType():
		return lang.Convert(val, ty)
	case ty.IsSetType() && from.IsTupleType() && from.Length() > 0 && val.IsKnown() && !val.IsNull():
		types := from.TupleElementTypes()
		differs := func(other cty.Type) bool { return !other.Equals(types[0]) }
		if !types[0].HasDynamicTypes() && !slices.ContainsFunc(types, differs) && !val.ContainsMarked() {
			val = cty.ListVal(val.AsValueSlice())
		}
	}
	return convert.Convert(val, ty)
}
