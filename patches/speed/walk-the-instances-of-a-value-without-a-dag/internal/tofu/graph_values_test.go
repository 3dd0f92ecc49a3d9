// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/opentofu/opentofu/internal/dag"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

func TestSlowInstancesOfAValueRunAtOnce(t *testing.T) {
	for _, instances := range []int{2, 3, 10} {
		var g Graph
		for i := range instances {
			g.addValue(i)
		}
		// Each instance ends only when all have begun, so a walk in turn would never end.
		var begun sync.WaitGroup
		begun.Add(instances)
		ended := make(chan tfdiags.Diagnostics)
		go func() {
			ended <- g.walkValues(NullGraphWalker{}, func(v dag.Vertex) tfdiags.Diagnostics {
				if v != dag.Vertex(rootNode) {
					begun.Done()
					begun.Wait()
				}
				return nil
			})
		}()
		select {
		case diags := <-ended:
			assertNoErrors(t, diags)
		case <-time.After(time.Minute):
			t.Fatalf("%d instances did not run at once", instances)
		}
	}
}

func TestEveryInstanceOfAValueIsVisitedAfterOneFails(t *testing.T) {
	var g Graph
	for i := range 1000 {
		g.addValue(i)
	}
	var visits atomic.Int64
	diags := g.walkValues(NullGraphWalker{}, func(v dag.Vertex) (diags tfdiags.Diagnostics) {
		if visits.Add(1); v == dag.Vertex(3) || v == dag.Vertex(700) {
			return diags.Append(errors.New("failed"))
		}
		return nil
	})
	if len(diags) != 2 || visits.Load() != 1000 {
		t.Errorf("%d errors and %d visits, want 2 errors, each instance once, and not the root", len(diags), visits.Load())
	}
}
