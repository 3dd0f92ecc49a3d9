// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"slices"

	"github.com/opentofu/opentofu/internal/dag"
)

// pruneValues removes the temporary values that pruneUnusedNodesTransformer would,
// following each chain to its end. That takes one link from each in a pass over the graph.
func pruneValues(g *Graph, op walkOperation) {
	isReferencer := func(v dag.Vertex) bool {
		_, ok := v.(GraphNodeReferencer)
		return ok
	}
	for queue := g.Vertices(); len(queue) > 0; {
		v := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		value, ok := v.(graphNodeTemporaryValue)
		if ok && value.temporaryValue(op) && g.HasVertex(v) && !g.HasDependent(v, isReferencer) {
			queue = slices.AppendSeq(queue, g.Dependencies(v))
			g.Remove(v)
		}
	}
}
