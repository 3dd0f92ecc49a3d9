package term

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"nigari/lang"
)

type sampler struct{ *rand.Rand }

func (s sampler) constraint(depth int) cty.Type {
	switch kind := s.IntN(8); {
	case depth == 0 || kind == 0:
		return cty.String
	case kind == 1:
		return cty.List(s.constraint(depth - 1))
	case kind == 2:
		return cty.DynamicPseudoType
	case kind < 5:
		return cty.Map(s.constraint(depth - 1))
	}
	attrs := map[string]cty.Type{"a": s.constraint(depth - 1), "for": s.constraint(depth - 1)}
	return cty.ObjectWithOptionalAttrs(attrs, []string{"a", "for"})
}

// value returns one that has not been converted. With marks, any part of it may be sensitive.
func (s sampler) value(ty cty.Type, marks bool) cty.Value {
	if marks && s.IntN(5) == 0 {
		return s.value(ty, marks).Mark(secret)
	}
	switch {
	case s.IntN(6) == 0:
		return cty.NullVal(cty.DynamicPseudoType)
	case ty == cty.DynamicPseudoType:
		return s.value([]cty.Type{cty.String, cty.List(cty.String), cty.Map(cty.String), cty.Map(cty.Map(cty.String))}[s.IntN(4)], marks)
	case ty == cty.String:
		return cty.StringVal(fmt.Sprint(s.IntN(1000)))
	case ty.IsListType():
		return cty.TupleVal([]cty.Value{s.value(ty.ElementType(), marks), s.value(ty.ElementType(), marks)}[s.IntN(3):])
	}
	parts := map[string]cty.Value{}
	for _, key := range []string{"a", "for"} {
		if s.IntN(4) > 0 {
			parts[key] = s.value(partType(ty, key), marks)
		}
	}
	return cty.ObjectVal(parts)
}

func partType(ty cty.Type, key string) cty.Type {
	if ty.IsObjectType() {
		return ty.AttributeType(key)
	}
	return ty.ElementType()
}

// operand returns a value and a term for it: a constant, a reference, or some other expression.
// The references have the names that a Writer likes to declare.
func (s sampler) operand(ty cty.Type, name string, objects map[string]cty.Value) (cty.Value, Term) {
	form := s.IntN(4)
	val := s.value(ty, form > 0)
	objects[name] = val
	shape := Shape{NotNull: !val.IsNull() && s.IntN(2) == 0}
	return val, []Term{Constant(unmarked(val)), Reference(name, shape), Fallible(name, shape), Expression("["+name+"][0]", shape)}[form]
}

func unmarked(val cty.Value) cty.Value {
	val, _ = val.UnmarkDeep()
	return val
}

// complete gives each object the attributes that it lacks, as conversion does. Until then a null and a gap are one.
func complete(ty cty.Type, val cty.Value) cty.Value {
	bare, marks := val.Unmark()
	if bare.IsNull() || ty.IsPrimitiveType() || ty == cty.DynamicPseudoType {
		return val
	}
	if ty.IsListType() {
		var items []cty.Value
		for _, item := range bare.Elements() {
			items = append(items, complete(ty.ElementType(), item))
		}
		return cty.TupleVal(items).WithMarks(marks)
	}
	parts := map[string]cty.Value{}
	if ty.IsObjectType() {
		for name := range ty.AttributeTypes() {
			parts[name] = cty.NullVal(cty.DynamicPseudoType)
		}
	}
	for key, part := range bare.AsValueMap() {
		parts[key] = complete(partType(ty, key), part)
	}
	return cty.ObjectVal(parts).WithMarks(marks)
}

// TestTermsAgreeWithLang requires the same values of both packages, with the same marks in the same places.
func TestTermsAgreeWithLang(t *testing.T) {
	for seed := range uint64(3000) {
		s, m, objects := sampler{rand.New(rand.NewPCG(seed, 0))}, newModule(), map[string]cty.Value{}
		m.Reserved = []string{"given", "under", "item"}
		ty := s.constraint(3)
		under, underTerm := s.operand(ty, "given", objects)
		over, overTerm := s.operand(ty, "under", objects)
		var got Term
		want, what := lang.Overlay(ty, under, over), "Overlay"
		elementTy, hasElements := lang.HasElements(ty)
		switch choice := s.IntN(5); {
		case choice == 0:
			want, got, what = lang.Fallback(ty, under, over), m.Fallback(ty, underTerm, overTerm), "Fallback"
		case choice == 1 && hasElements:
			element, elementTerm := s.operand(elementTy, "item", objects)
			want, got, what = lang.OverlayElements(ty, element, over), m.OverlayElements(ty, elementTerm, overTerm), "OverlayElements"
		case choice == 2 && hasElements && !over.IsNull():
			element, elementTerm := s.operand(elementTy, "item", objects)
			want, got, what = lang.OverlayEntries(ty, element, under, over), m.OverlayEntries(ty, elementTerm, underTerm, overTerm), "OverlayEntries"
		default:
			got = m.Overlay(ty, underTerm, overTerm)
		}
		if got, want := show(complete(ty, m.evaluate(t, got, objects))), show(complete(ty, want)); got != want {
			t.Errorf("seed %d: %s of the type %s\n  under %s\n   over %s\nelement %s\n    got %s\n   want %s",
				seed, what, TypeConstraint(ty, nil), show(under), show(over), showIfSet(objects["item"]), got, want)
		}
	}
}

func showIfSet(val cty.Value) string {
	if val.Type() == cty.NilType {
		return "none"
	}
	return show(val)
}
