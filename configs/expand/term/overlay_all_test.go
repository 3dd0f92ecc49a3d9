package term

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"nigari/lang"
)

// mergerContext has the functions that a Merger calls, and the given values.
func mergerContext(values map[string]cty.Value) *hcl.EvalContext {
	all := maps.Clone(functions)
	maps.Copy(all, map[string]function.Function{
		"concat": stdlib.ConcatFunc, "slice": stdlib.SliceFunc, "min": stdlib.MinFunc, "max": stdlib.MaxFunc,
		"setintersection": stdlib.SetIntersectionFunc,
		"length": unary(func(val cty.Value) (cty.Value, error) {
			if !val.IsKnown() {
				return cty.UnknownVal(cty.Number).WithSameMarks(val), nil
			}
			return functions["length"].Call([]cty.Value{val})
		}),
		"alltrue": unary(func(list cty.Value) (cty.Value, error) {
			if !list.IsKnown() {
				return cty.UnknownVal(cty.Bool), nil
			}
			result := cty.True
			for _, item := range list.Elements() {
				result = result.And(item)
			}
			return result, nil
		}),
	})
	return &hcl.EvalContext{Variables: values, Functions: all}
}

// outline returns one that fits a value, or says nothing of it.
func (s sampler) outline(val cty.Value) cty.Type {
	if s.IntN(2) == 0 {
		return cty.DynamicPseudoType
	}
	return val.Type()
}

func TestDeepMergeAgreesWithLang(t *testing.T) {
	for seed := range uint64(600) {
		s := sampler{rand.New(rand.NewPCG(seed, 2))}
		var values []cty.Value
		var outlines []cty.Type
		var names []string
		for i := range s.IntN(5) {
			values = append(values, s.value(cty.Map(cty.Map(s.constraint(1))), true))
			outlines, names = append(outlines, s.outline(values[i])), append(names, fmt.Sprintf("map[%d]", i))
		}
		list, written := "", s.IntN(len(names)+1)
		if written < len(names) {
			list = "[" + strings.Join(names[written:], ", ") + "]"
		}
		text := new(Merger).DeepMerge(names[:written], list, outlines)
		want, _ := lang.DeepMerge().Call(values)
		if got := evaluate(t, text, mergerContext(map[string]cty.Value{"map": cty.TupleVal(values)})); !got.RawEquals(want) {
			t.Fatalf("seed %d: %s\n got %s\nwant %s", seed, show(cty.TupleVal(values)), show(got), show(want))
		}
	}
}

func TestArgumentsAgreeWithLang(t *testing.T) {
	for seed := range uint64(1000) {
		s := sampler{rand.New(rand.NewPCG(seed, 3))}
		ty := s.constraint(3)
		var values, objects []cty.Value
		var outlines []cty.Type
		for i := range 1 + s.IntN(4) {
			values = append(values, s.value(ty, true))
			objects = append(objects, cty.ObjectVal(map[string]cty.Value{"v": values[i]}))
			if s.IntN(6) == 0 {
				values[i], objects[i] = values[i].Mark(secret), objects[i].Mark(secret)
			}
			outlines = append(outlines, s.outline(objects[i]))
		}
		text := new(Merger).Arguments("values", map[string]cty.Type{"v": ty, "other": cty.Map(cty.String)}, outlines)
		got := evaluate(t, text, mergerContext(map[string]cty.Value{"values": cty.TupleVal(objects)}))
		want := cty.ObjectVal(map[string]cty.Value{"v": lang.OverlayAll(ty, values[0], values[1:]...)})
		if show(got) != show(want) {
			t.Fatalf("seed %d: %s for %s\n got %s\nwant %s", seed, show(cty.TupleVal(values)), TypeConstraint(ty, nil), show(got), show(want))
		}
	}
}

// hide returns a value as a plan may see it, with some parts unknown. A null may then be of any type.
func (s sampler) hide(val cty.Value) cty.Value {
	switch ty := val.Type(); {
	case s.IntN(12) == 0:
		return cty.DynamicVal
	case s.IntN(12) == 0 && val.IsNull():
		return cty.UnknownVal(cty.String)
	case s.IntN(12) == 0:
		return cty.UnknownVal(ty)
	case ty.IsObjectType():
		parts := map[string]cty.Value{}
		for key, part := range val.Elements() {
			parts[key.AsString()] = s.hide(part)
		}
		return cty.ObjectVal(parts)
	}
	return val
}

// allows reports whether the known parts of planned are those of applied.
func allows(planned, applied cty.Value) bool {
	if !planned.IsKnown() {
		return true
	}
	if !planned.Type().IsObjectType() || !applied.Type().IsObjectType() || planned.LengthInt() != applied.LengthInt() {
		return planned.RawEquals(applied)
	}
	for key, part := range planned.AsValueMap() {
		if !applied.Type().HasAttribute(key) || !allows(part, applied.GetAttr(key)) {
			return false
		}
	}
	return true
}

func TestArgumentsPlanNothingThatAnApplyChanges(t *testing.T) {
	for seed := range uint64(600) {
		s := sampler{rand.New(rand.NewPCG(seed, 4))}
		ty := s.constraint(2)
		var values, planned []cty.Value
		for i := range 2 + s.IntN(3) {
			values = append(values, s.value(ty, false))
			planned = append(planned, cty.ObjectVal(map[string]cty.Value{"v": s.hide(values[i])}))
		}
		text := new(Merger).Arguments("values", map[string]cty.Type{"v": ty}, []cty.Type{cty.DynamicPseudoType, cty.DynamicPseudoType})
		got := evaluate(t, text, mergerContext(map[string]cty.Value{"values": cty.TupleVal(planned)}))
		if want := lang.OverlayAll(ty, values[0], values[1:]...); !got.IsKnown() || !allows(got.GetAttr("v"), want) {
			t.Fatalf("seed %d: %#v for %s\nplanned %#v\napplied %#v", seed, planned, TypeConstraint(ty, nil), got, want)
		}
	}
}

func TestDeepMergeFailsPastItsDepth(t *testing.T) {
	nested := func(levels int, key string) cty.Value {
		val := cty.ObjectVal(map[string]cty.Value{key: cty.True})
		for range levels - 1 {
			val = cty.ObjectVal(map[string]cty.Value{"in": val})
		}
		return val
	}
	for _, test := range []struct {
		levels           int
		outlined, failed bool
	}{{MaxOpenDepth, false, false}, {MaxOpenDepth + 1, false, true}, {MaxOpenDepth + 5, true, false}} {
		a, b := nested(test.levels, "a"), nested(test.levels, "b")
		outlines := []cty.Type{cty.DynamicPseudoType, cty.DynamicPseudoType}
		if test.outlined {
			outlines[0] = a.Type()
		}
		var m Merger
		got, diags := parse(t, m.DeepMerge([]string{"a", "b"}, "", outlines)).Value(mergerContext(map[string]cty.Value{"a": a, "b": b}))
		if m.TooDeep == test.outlined || diags.HasErrors() != test.failed || !test.failed && !got.RawEquals(lang.Overlay(cty.DynamicPseudoType, a, b)) {
			t.Errorf("%+v: TooDeep is %t, and the result is %#v with %v", test, m.TooDeep, got, diags)
		}
	}
}
