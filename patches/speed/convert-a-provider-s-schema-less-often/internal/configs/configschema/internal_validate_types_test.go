// SPDX-License-Identifier: MPL-2.0

package configschema

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func generatedBlock(r *rand.Rand, depth int) Block {
	types := []cty.Type{cty.String, cty.Number, cty.Bool, cty.Set(cty.String), cty.Map(cty.String), cty.DynamicPseudoType, cty.List(cty.DynamicPseudoType)}
	b := Block{Attributes: map[string]*Attribute{}, BlockTypes: map[string]*NestedBlock{}}
	for i := range r.IntN(3) {
		b.Attributes[fmt.Sprint("a", i)] = &Attribute{Type: types[r.IntN(len(types))], Optional: true}
	}
	for i := range r.IntN(depth + 1) {
		nesting := []NestingMode{NestingSingle, NestingGroup, NestingList, NestingSet, NestingMap}[r.IntN(5)]
		b.BlockTypes[fmt.Sprint("b", i)] = &NestedBlock{Block: generatedBlock(r, depth-1), Nesting: nesting}
	}
	return b
}

func TestPlainlyStaticAgreesWithTheImpliedType(t *testing.T) {
	r := rand.New(rand.NewPCG(15, 17))
	for i := range 1000 {
		b := generatedBlock(r, 3)
		if got := b.isPlainlyStatic(); got == b.ImpliedType().HasDynamicTypes() {
			t.Fatalf("block %d: got %t for %#v", i, got, b.ImpliedType())
		}
	}
}
