package graph

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestWithoutCyclesDropsOnlyTheEdgesThatCloseOne(t *testing.T) {
	r := rand.New(rand.NewPCG(19, 19))
	dropped := 0
	for range 500 {
		size := 2 + r.IntN(12)
		given := make(edges, size)
		for from := 1; from < size; from++ {
			for range r.IntN(3) {
				given[from] = append(given[from], r.IntN(from))
			}
		}
		var wanted, want []Edge[int]
		model := slices.Clone(given)
		for range r.IntN(8) {
			edge := Edge[int]{r.IntN(size), r.IntN(size)}
			wanted = append(wanted, edge)
			if slices.Contains(Reach([]int{edge.To}, func(node int) []int { return model[node] }), edge.From) {
				dropped++
				continue
			}
			model[edge.From], want = append(slices.Clone(model[edge.From]), edge.To), append(want, edge)
		}
		if diff := cmp.Diff(want, WithoutCycles(wanted, func(node int) []int { return given[node] })); diff != "" {
			t.Fatalf("adding %v to %v:\n%s", wanted, given, diff)
		}
	}
	if dropped == 0 {
		t.Error("no edge closed a cycle")
	}
}
