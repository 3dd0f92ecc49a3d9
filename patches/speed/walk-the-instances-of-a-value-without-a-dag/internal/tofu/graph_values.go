// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"context"
	"log"
	"sync"
	"sync/atomic"
	"time"

	"github.com/opentofu/opentofu/internal/dag"
	"github.com/opentofu/opentofu/internal/logging"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// addValue adds an instance of a variable, local or output to a subgraph. Such
// instances never wait for each other, so they need no place in the dag.
func (g *Graph) addValue(v dag.Vertex) {
	g.values = append(g.values, v)
}

// Vertices lists all that a walk visits, the values too.
func (g *Graph) Vertices() []dag.Vertex {
	return append(g.AcyclicGraph.Vertices(), g.values...)
}

// panicHandler spares a subgraph of values the trace of how its walk began, which
// costs more than they do. They mostly run on the goroutine that began it.
func (g *Graph) panicHandler(withTrace func() func()) func() {
	if g.values != nil {
		return logging.PanicHandler
	}
	return withTrace()
}

// batchWalker executes nodes for a goroutine that holds a share of the
// parallelism already, so that it need not queue again for each.
type batchWalker struct {
	*ContextGraphWalker
}

func inBatches(walker GraphWalker) GraphWalker {
	if limited, ok := walker.(*ContextGraphWalker); ok {
		return batchWalker{limited}
	}
	return walker
}

func (w batchWalker) Execute(ctx context.Context, evalCtx EvalContext, n GraphNodeExecutable) tfdiags.Diagnostics {
	return n.Execute(ctx, evalCtx, w.Operation)
}

// slowValue is the mean time above which instances are worth more goroutines,
// as when they call a provider's function. Most take a few microseconds.
const slowValue = time.Millisecond

// walkValues visits the values in turn, and then the root. While they are slow,
// each brings in one more goroutine.
func (g *Graph) walkValues(walker GraphWalker, visit dag.WalkFunc) tfdiags.Diagnostics {
	var (
		next    atomic.Int64
		workers sync.WaitGroup
		mu      sync.Mutex
		diags   tfdiags.Diagnostics
		work    func()
	)
	work = func() {
		if batch, ok := walker.(batchWalker); ok {
			batch.Context.parallelSem.Acquire()
			defer batch.Context.parallelSem.Release()
		}
		for start, done := time.Now(), 1; ; done++ {
			i := int(next.Add(1)) - 1
			if i >= len(g.values) {
				return
			}
			if found := visit(g.values[i]); len(found) > 0 {
				mu.Lock()
				diags = diags.Append(found)
				mu.Unlock()
			}
			if int(next.Load())+1 < len(g.values) && time.Since(start) > time.Duration(done)*slowValue {
				workers.Go(work)
			}
		}
	}
	work()
	workers.Wait()
	if diags.HasErrors() {
		log.Printf("[TRACE] dag/walk: upstream of %q errored, so skipping", dag.VertexName(rootNode))
		return diags
	}
	return diags.Append(visit(rootNode))
}
