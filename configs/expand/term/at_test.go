package term

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"nigari/lang"
)

// path returns a path into a type, and the type at its end. It is empty for a string.
func (s sampler) path(ty cty.Type) (lang.Path, cty.Type) {
	var path lang.Path
	for !ty.IsPrimitiveType() && (len(path) == 0 || s.IntN(3) > 0) {
		step := []string{"a", "for", lang.Every}[s.IntN(3)]
		if types, err := (lang.Path{step}).TypesIn(ty); err == nil {
			path, ty = append(path, step), types[0]
		}
	}
	return path, ty
}

// TestOverlayAtAgreesWithLang requires the same values of both packages, with the same marks in the same places.
func TestOverlayAtAgreesWithLang(t *testing.T) {
	for seed := range uint64(2000) {
		s, m, objects := sampler{rand.New(rand.NewPCG(seed, 1))}, newModule(), map[string]cty.Value{}
		m.Reserved = []string{"entry", "item"}
		ty := s.constraint(3)
		path, placeTy := s.path(ty)
		if len(path) == 0 || len(path) > 8 {
			continue
		}
		under, underTerm := s.operand(placeTy, "entry", objects)
		over, overTerm := s.operand(ty, "item", objects)
		want, _ := lang.OverlayAt(ty, path, under, over)
		got := m.evaluate(t, m.OverlayAt(ty, path, underTerm, overTerm), objects)
		if got, want := show(complete(ty, got)), show(complete(ty, want)); got != want {
			t.Errorf("seed %d: at %q in the type %s\nunder %s\n over %s\n  got %s\n want %s",
				seed, path, TypeConstraint(ty, nil), show(under), show(over), got, want)
		}
	}
}

func TestOverlayAtGrowsWithThePath(t *testing.T) {
	size := func(steps int) int {
		path := slices.Repeat(lang.Path{lang.Every, "a"}, steps/2)
		return len(newModule().OverlayAt(cty.DynamicPseudoType, path, Constant(cty.True), Reference("var.x", Shape{})).Text)
	}
	if short, long := size(4), size(16); long > 5*short {
		t.Errorf("4 steps take %d bytes, and 16 take %d", short, long)
	}
}
