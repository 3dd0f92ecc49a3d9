// SPDX-License-Identifier: MPL-2.0

package dag

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPlainlyValidAgreesWithTheSearchForCycles(t *testing.T) {
	r := rand.New(rand.NewPCG(15, 16))
	outcomes := map[bool]int{}
	for range 3000 {
		var g AcyclicGraph
		size := 1 + r.IntN(12)
		for v := range size {
			g.Add(v)
			for range min(v, (r.IntN(30)+9)/10) { // Now and then none, which makes a second root.
				g.Connect(BasicEdge(r.IntN(v), v))
			}
		}
		for range r.IntN(3) { // These may lead back, to the same vertex, or out of the graph.
			g.Connect(BasicEdge(r.IntN(size), r.IntN(size+1)))
		}
		_, err := g.Root()
		toItself := slices.ContainsFunc(g.Edges(), func(e Edge) bool { return e.Source() == e.Target() })
		want := err == nil && len(g.Cycles()) == 0 && !toItself
		if got := g.isPlainlyValid(); got != want {
			t.Fatalf("got %t for\n%s", got, g.String())
		}
		outcomes[want]++
	}
	if outcomes[true] < 500 || outcomes[false] < 500 {
		t.Errorf("too few of one outcome: %v", outcomes)
	}
}
