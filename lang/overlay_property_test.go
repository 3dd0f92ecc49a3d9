package lang

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// sample is a value as it is at apply, and as it was known at plan.
type sample struct{ applied, planned cty.Value }

type sampler struct {
	*rand.Rand
	serial int
}

func (s *sampler) constraint(depth int) cty.Type {
	switch kind := s.IntN(6); {
	case depth == 0 || kind == 0:
		return cty.String
	case kind == 1:
		return cty.List(s.constraint(depth - 1))
	case kind < 4:
		return cty.Map(s.constraint(depth - 1))
	}
	return cty.ObjectWithOptionalAttrs(map[string]cty.Type{"a": s.constraint(depth - 1), "b": s.constraint(depth - 1)}, []string{"a", "b"})
}

// sample makes a value in which each string is unique, and says in its text
// whether it lies under a mark.
func (s *sampler) sample(ty cty.Type, marked bool) sample {
	mark := s.IntN(8) == 0
	result := s.unmarked(ty, marked || mark)
	if s.IntN(8) == 0 {
		_, marks := result.applied.UnmarkDeep()
		result.planned = cty.UnknownVal(ty.WithoutOptionalAttributesDeep())
		if s.IntN(2) == 0 {
			result.planned = cty.DynamicVal
		} else if !result.applied.IsNull() && s.IntN(2) == 0 {
			result.planned = result.planned.RefineNotNull()
		}
		result.planned = result.planned.WithMarks(marks)
	}
	if mark {
		return sample{result.applied.Mark(secret), result.planned.Mark(secret)}
	}
	return result
}

func (s *sampler) unmarked(ty cty.Type, marked bool) sample {
	switch {
	case s.IntN(6) == 0:
		return sample{cty.NullVal(cty.DynamicPseudoType), cty.NullVal(cty.DynamicPseudoType)}
	case ty == cty.String:
		s.serial++
		val := cty.StringVal(fmt.Sprint(marked, s.serial))
		return sample{val, val}
	case ty.IsListType():
		item := s.sample(ty.ElementType(), marked)
		return sample{cty.TupleVal([]cty.Value{item.applied}), cty.TupleVal([]cty.Value{item.planned})}
	}
	applied, planned := map[string]cty.Value{}, map[string]cty.Value{}
	for _, key := range []string{"a", "b"} {
		partTy := elementType(ty)
		if ty.IsObjectType() {
			partTy = ty.AttributeType(key)
		}
		if s.IntN(4) > 0 {
			part := s.sample(partTy, marked)
			applied[key], planned[key] = part.applied, part.planned
		}
	}
	return sample{cty.ObjectVal(applied), cty.ObjectVal(planned)}
}

// promises reports whether applied is a value that planned allows, and is
// marked only where planned is.
func promises(planned, applied cty.Value, marked bool) bool {
	marked = marked || planned.IsMarked()
	planned, _ = planned.Unmark()
	if !planned.IsKnown() {
		return (marked || !applied.ContainsMarked()) && (!applied.IsNull() || !neverNull(planned))
	}
	applied, _ = applied.Unmark()
	if planned.IsNull() || applied.IsNull() || planned.Type().IsPrimitiveType() {
		return planned.Equals(applied).True()
	}
	if planned.LengthInt() != applied.LengthInt() {
		return false
	}
	for p, a := planned.ElementIterator(), applied.ElementIterator(); p.Next() && a.Next(); {
		plannedKey, plannedPart := p.Element()
		appliedKey, appliedPart := a.Element()
		if !plannedKey.RawEquals(appliedKey) || !promises(plannedPart, appliedPart, marked) {
			return false
		}
	}
	return true
}

// exposes reports whether a string that came from under a mark is under none.
func exposes(val cty.Value) bool {
	switch {
	case val.IsMarked() || val.IsNull() || !val.IsKnown():
		return false
	case val.Type() == cty.String:
		return val.AsString()[0] == 't'
	}
	for _, part := range val.Elements() {
		if exposes(part) {
			return true
		}
	}
	return false
}

func TestOverlayProperties(t *testing.T) {
	for seed := range uint64(20_000) {
		s := &sampler{Rand: rand.New(rand.NewPCG(seed, 3))}
		shape := s.constraint(3)
		ty := shape
		if seed%5 == 0 {
			ty = cty.DynamicPseudoType
		}
		under, over := s.sample(shape, false), s.sample(shape, false)
		results := map[string]sample{
			"Overlay":  {Overlay(ty, under.applied, over.applied), Overlay(ty, under.planned, over.planned)},
			"Fallback": {Fallback(ty, under.applied, over.applied), Fallback(ty, under.planned, over.planned)},
		}
		if shape.IsCollectionType() {
			element := s.sample(shape.ElementType(), false)
			results["OverlayElements"] = sample{OverlayElements(ty, element.applied, over.applied), OverlayElements(ty, element.planned, over.planned)}
			results["OverlayEntries"] = sample{
				OverlayEntries(ty, element.applied, under.applied, over.applied), OverlayEntries(ty, element.planned, under.planned, over.planned)}
		}
		for name, result := range results {
			fail := func(problem string) {
				t.Fatalf("seed %d, %s: %s\ntype %#v\nunder %#v\nover %#v\nresult %#v", seed, name, problem, ty, under, over, result)
			}
			applied, appliedErr := convert.Convert(result.applied, ty)
			planned, plannedErr := convert.Convert(result.planned, ty)
			switch {
			case appliedErr != nil || plannedErr != nil:
				fail(fmt.Sprint("the result does not fit the type: ", appliedErr, plannedErr))
			case !promises(planned, applied, false):
				fail("what was known at plan differs at apply")
			case exposes(result.applied) || exposes(result.planned):
				fail("a mark was lost")
			}
		}

		nothing := []cty.Value{cty.NullVal(cty.DynamicPseudoType)}
		if CanOverlay(shape) && !under.applied.IsNull() {
			nothing = append(nothing, cty.EmptyObjectVal)
		}
		for _, over := range nothing {
			if got := Overlay(ty, under.applied, over); !got.RawEquals(under.applied) {
				t.Fatalf("seed %d: %#v over %#v gave %#v", seed, over, under.applied, got)
			}
		}
	}
}
