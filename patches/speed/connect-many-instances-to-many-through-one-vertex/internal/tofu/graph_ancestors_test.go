// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/opentofu/opentofu/internal/dag"
)

func TestAncestorsAgreeWithAWalkFromEachVertex(t *testing.T) {
	r := rand.New(rand.NewPCG(24, 24))
	resources := func(all []dag.Vertex) []string {
		found := depMap{}
		for _, v := range all {
			found.add(v)
		}
		return slices.Sorted(maps.Keys(found))
	}
	isCBD := func(v dag.Vertex) bool {
		cbd, ok := v.(GraphNodeDestroyerCBD)
		return ok && cbd.CreateBeforeDestroy()
	}
	for round := range 200 {
		var g Graph
		var all []dag.Vertex
		for i := range 20 {
			var v dag.Vertex = fmt.Sprint("value ", i)
			if r.IntN(2) == 0 {
				addr := mustResourceInstanceAddr(fmt.Sprintf("test_object.r%d[%d]", r.IntN(6), i))
				v = &NodeApplyableResourceInstance{
					NodeAbstractResourceInstance: NewNodeAbstractResourceInstance(addr), ForceCreateBeforeDestroy: r.IntN(5) == 0,
				}
			}
			for range min(i, r.IntN(3)) {
				g.Connect(dag.BasicEdge(v, all[r.IntN(i)]))
			}
			all = append(all, g.Add(v))
		}
		if round%4 == 0 { // This may close a cycle.
			g.Connect(dag.BasicEdge(all[r.IntN(10)], all[10+r.IntN(10)]))
		}

		behind, forced := newResourcesBehind(&g), neededByCBD(&g)
		for _, v := range all {
			ancestors, _ := g.Ancestors(v)
			if got, _ := behind.of(v); !slices.Equal(resources(got), resources(vertices(ancestors))) {
				t.Fatalf("%s depends on %v in\n%s", dag.VertexName(v), resources(got), &g)
			}
			if descendants, _ := g.Descendents(v); forced.Include(v) != slices.ContainsFunc(vertices(descendants), isCBD) {
				t.Fatalf("create_before_destroy is wrong for %s in\n%s", dag.VertexName(v), &g)
			}
		}
	}
}
