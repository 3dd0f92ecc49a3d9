package lang

import (
	"math/rand/v2"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

func TestWhatIsCoveredChangesNothing(t *testing.T) {
	covered := map[string]int{}
	for seed := range uint64(4000) {
		s := &sampler{Rand: rand.New(rand.NewPCG(seed, 4))}
		shape := s.constraint(3)
		ty := shape
		if seed%5 == 0 {
			ty = cty.DynamicPseudoType
		}
		// Converting turns objects into maps, as it does for super.
		draw := func(shape cty.Type) cty.Value {
			val := s.sample(shape, false).planned
			if converted, err := convert.Convert(val, shape); err == nil && s.IntN(3) == 0 {
				return converted
			}
			return val
		}
		check := func(name string, covers bool, over, result cty.Value) {
			if covers && !result.RawEquals(over) {
				t.Fatalf("seed %d: %s changes a value that is said to cover\nfrom %#v\nto   %#v", seed, name, over, result)
			} else if covers {
				covered[name]++
			}
		}
		under, given := draw(shape), draw(shape)
		for _, over := range []cty.Value{given, under, Overlay(ty, under, given)} {
			check("Overlay", Covers(ty, under, over), over, Overlay(ty, under, over))
		}
		if !shape.IsCollectionType() {
			continue
		}
		element := draw(shape.ElementType())
		for _, over := range []cty.Value{given, OverlayElements(ty, element, Overlay(ty, under, given))} {
			covers := CoversElements(ty, element, over)
			check("OverlayElements", covers, over, OverlayElements(ty, element, over))
			check("OverlayEntries", covers && Covers(ty, under, over), over, OverlayEntries(ty, element, under, over))
		}
	}
	for _, name := range []string{"Overlay", "OverlayElements", "OverlayEntries"} {
		if covered[name] < 200 {
			t.Errorf("only %d samples of %s were covered", covered[name], name)
		}
	}
}

func TestADefaultMadeFromSuperCoversTheOneBelow(t *testing.T) {
	below := cty.MapVal(map[string]cty.Value{"a": cty.StringVal("1")})
	extended := cty.ObjectVal(map[string]cty.Value{"a": cty.StringVal("2"), "b": cty.StringVal("3")})
	if !Covers(cty.Map(cty.String), below, extended) || Covers(cty.Map(cty.String), extended, cty.ObjectVal(below.AsValueMap())) {
		t.Error("only the value with all the keys should cover the other")
	}
}
