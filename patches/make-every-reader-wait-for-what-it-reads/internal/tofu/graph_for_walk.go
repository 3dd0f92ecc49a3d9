// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"context"
	"slices"
)

// onlyWalked is the key of a context's value, which says that nobody will see the graph.
type onlyWalked struct{}

// forWalk returns a context for building a graph that is walked, or only checked. Such a graph
// has to give the right order, and no more. One that "tofu graph" shows has exactly stock's edges.
func forWalk(ctx context.Context) context.Context {
	return context.WithValue(ctx, onlyWalked{}, true)
}

func isForWalk(ctx context.Context) bool {
	return ctx.Value(onlyWalked{}) != nil
}

// stepsFor returns the steps that build a graph in this context.
func (b *BasicGraphBuilder) stepsFor(ctx context.Context) []GraphTransformer {
	if !isForWalk(ctx) {
		return b.Steps
	}
	return withMissedReads(slices.Clone(b.Steps))
}

// referenceMap returns the index that ReferenceTransformer has made of the graph's vertices.
// It is for the steps right after that one, which add and remove nothing that can be referred to.
func (g *Graph) referenceMap() ReferenceMap {
	if g.references == nil {
		return NewReferenceMap(g.Vertices())
	}
	return g.references
}
