// SPDX-License-Identifier: MPL-2.0

package dag

import (
	"fmt"
	"sync"

	"github.com/opentofu/opentofu/internal/tfdiags"
)

// walkWhenReady is a Walker with one update. It visits a vertex once all that it
// depends on have succeeded, and never if one has failed. A goroutine that is done
// takes the next vertex that is ready, since growing a new stack costs more than most do.
func (g *AcyclicGraph) walkWhenReady(cb WalkFunc) tfdiags.Diagnostics {
	var (
		mu      sync.Mutex
		running sync.WaitGroup
		diags   tfdiags.Diagnostics
		ready   []Vertex
		workers int
		visited int
		work    func(Vertex)
	)
	waiting := make(map[Vertex]int, len(g.vertices))
	next := func() Vertex {
		v := ready[0]
		ready = ready[1:]
		return v
	}
	startWorkers := func() {
		for ; len(ready) > 0 && (g.Workers <= 0 || workers < g.Workers); workers++ {
			v := next()
			running.Go(func() { work(v) })
		}
	}
	work = func(v Vertex) {
		for more := true; more; {
			found := cb(v)
			mu.Lock()
			visited++
			if diags = diags.Append(found); !found.HasErrors() {
				for _, dependent := range g.upEdgesNoCopy(v) {
					if waiting[dependent]--; waiting[dependent] == 0 {
						ready = append(ready, dependent)
					}
				}
			}
			if more = len(ready) > 0; more {
				v = next()
				startWorkers()
			} else {
				workers--
			}
			mu.Unlock()
		}
	}

	mu.Lock()
	for _, v := range g.vertices {
		for _, dependency := range g.downEdgesNoCopy(v) {
			if g.HasVertex(dependency) {
				waiting[v]++
			}
		}
		if waiting[v] == 0 {
			ready = append(ready, v)
		}
	}
	startWorkers()
	mu.Unlock()
	running.Wait()
	if visited < len(g.vertices) && !diags.HasErrors() {
		return diags.Append(tfdiags.Sourceless(tfdiags.Error, "The operation is incomplete", fmt.Sprintf(
			"Only %d of the %d steps were carried out, although none failed. This is a bug in Nigari. "+
				"Please report it, and run a plan to see what is left to do.", visited, len(g.vertices))))
	}
	return diags
}
