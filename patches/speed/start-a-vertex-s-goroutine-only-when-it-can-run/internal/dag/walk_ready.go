// SPDX-License-Identifier: MPL-2.0

package dag

import (
	"sync"

	"github.com/opentofu/opentofu/internal/tfdiags"
)

// walkWhenReady is Walk with a goroutine for a vertex only once its dependencies
// have succeeded. A Walker starts two for each vertex at the outset, in order to
// allow changes to the graph and to log what each is waiting for.
func (g *AcyclicGraph) walkWhenReady(cb WalkFunc) tfdiags.Diagnostics {
	var (
		mu      sync.Mutex
		running sync.WaitGroup
		diags   tfdiags.Diagnostics
		start   func(Vertex)
	)
	waiting := make(map[Vertex]int, len(g.vertices))
	start = func(v Vertex) {
		running.Go(func() {
			found := cb(v)
			mu.Lock()
			defer mu.Unlock()
			if diags = diags.Append(found); found.HasErrors() {
				return
			}
			for _, dependent := range g.upEdgesNoCopy(v) {
				if waiting[dependent]--; waiting[dependent] == 0 {
					start(dependent)
				}
			}
		})
	}

	mu.Lock()
	for _, v := range g.vertices {
		for _, dependency := range g.downEdgesNoCopy(v) {
			if g.HasVertex(dependency) {
				waiting[v]++
			}
		}
		if waiting[v] == 0 {
			start(v)
		}
	}
	mu.Unlock()
	running.Wait()
	return diags
}
