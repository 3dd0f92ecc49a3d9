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

// panicHandler returns the handler for a panic in a vertex. The usual one records the stack on which the walk
// began, and that costs more than a subgraph of values does. Those mostly run on that same stack.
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

// slowValue is how long an instance may take before another goroutine starts on the next one, as
// when it calls a provider's function. Most take a few microseconds, and starting one costs more.
const slowValue = time.Millisecond

// walkValues visits the values in turn, and then the root. Each slow one brings in one more goroutine.
func (g *Graph) walkValues(walker GraphWalker, visit dag.WalkFunc) tfdiags.Diagnostics {
	var (
		next      atomic.Int64
		unvisited sync.WaitGroup
		mu        sync.Mutex
		diags     tfdiags.Diagnostics
		work      func()
	)
	count := int64(len(g.values))
	work = func() {
		if batch, ok := walker.(batchWalker); ok {
			batch.Context.parallelSem.Acquire()
			defer batch.Context.parallelSem.Release()
		}
		var helper *time.Timer
		for i := next.Add(1) - 1; i < count; i = next.Add(1) - 1 {
			if helper != nil {
				helper.Reset(slowValue)
			} else if i+1 < count {
				helper = time.AfterFunc(slowValue, work)
				defer helper.Stop()
			}
			if found := visit(g.values[i]); len(found) > 0 {
				mu.Lock()
				diags = diags.Append(found)
				mu.Unlock()
			}
			unvisited.Done()
		}
	}
	unvisited.Add(len(g.values))
	work()
	unvisited.Wait()
	if diags.HasErrors() {
		log.Printf("[TRACE] dag/walk: upstream of %q errored, so skipping", dag.VertexName(rootNode))
		return diags
	}
	return diags.Append(visit(rootNode))
}
