// SPDX-License-Identifier: MPL-2.0

package dag

import (
	"errors"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/opentofu/opentofu/internal/tfdiags"
)

func TestWalkWhenReadyAgreesWithTheWalker(t *testing.T) {
	r := rand.New(rand.NewPCG(15, 15))
	for range 300 {
		g := AcyclicGraph{Graph{Workers: r.IntN(4)}}
		failing := map[Vertex]bool{}
		for v := range 1 + r.IntN(30) {
			failing[g.Add(v)] = r.IntN(12) == 0
			for range min(v, r.IntN(4)) {
				g.Connect(BasicEdge(v, r.IntN(v)))
			}
		}
		visits := func(walk func(WalkFunc) tfdiags.Diagnostics) (map[Vertex]int, int) {
			var mu sync.Mutex
			visited := map[Vertex]int{}
			diags := walk(func(v Vertex) tfdiags.Diagnostics {
				mu.Lock()
				defer mu.Unlock()
				for _, dependency := range g.downEdgesNoCopy(v) {
					if visited[dependency] == 0 {
						t.Errorf("%v came before %v", v, dependency)
					}
				}
				if visited[v]++; failing[v] {
					return tfdiags.Diagnostics{}.Append(errors.New("failed"))
				}
				return nil
			})
			return visited, len(diags)
		}
		want, wantErrors := visits(func(cb WalkFunc) tfdiags.Diagnostics {
			w := &Walker{Callback: cb, Reverse: true}
			w.Update(&g)
			return w.Wait()
		})
		if got, gotErrors := visits(g.walkWhenReady); !cmp.Equal(want, got) || gotErrors != wantErrors {
			t.Fatalf("%d errors, want %d\n%s\n%s", gotErrors, wantErrors, cmp.Diff(want, got), g.String())
		}
	}
}

func TestAWalkThatLeavesAVertexUnvisitedFails(t *testing.T) {
	var g AcyclicGraph
	g.Add("free")
	g.Connect(BasicEdge(g.Add("a"), g.Add("b")))
	g.Connect(BasicEdge("b", "a"))
	diags := g.walkWhenReady(func(Vertex) tfdiags.Diagnostics { return nil })
	if !diags.HasErrors() || !strings.Contains(diags.Err().Error(), "Only 1 of the 3 steps") {
		t.Errorf("got %v", diags.Err())
	}
}
