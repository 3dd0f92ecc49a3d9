// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"context"
	"slices"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// onlyWalked is the key of a context's value, which says that nobody will see the graph.
type onlyWalked struct{}

// forWalk returns a context for building a graph that is walked, or only checked.
// Such a graph needs to give the right order, and no more.
func forWalk(ctx context.Context) context.Context {
	return context.WithValue(ctx, onlyWalked{}, true)
}

// shortcuts each take the steps of a builder, and return cheaper ones.
var shortcuts = []func([]GraphTransformer) []GraphTransformer{withoutReduction}

// buildForWalk returns nil unless it has built a valid graph by the shortcuts.
// Errors are left to the full build, so that they name the same nodes as ever.
func (b *BasicGraphBuilder) buildForWalk(ctx context.Context, path addrs.ModuleInstance) (*Graph, tfdiags.Diagnostics) {
	if ctx.Value(onlyWalked{}) == nil {
		return nil, nil
	}
	short := *b
	for _, shortcut := range shortcuts {
		short.Steps = shortcut(slices.Clone(short.Steps))
	}
	g, diags := short.Build(context.WithValue(ctx, onlyWalked{}, nil), path)
	if diags.HasErrors() {
		return nil, nil
	}
	return g, diags
}

// withoutReduction keeps the edges that other edges imply. They change no order.
func withoutReduction(steps []GraphTransformer) []GraphTransformer {
	return slices.DeleteFunc(steps, func(step GraphTransformer) bool {
		_, reduces := step.(*TransitiveReductionTransformer)
		return reduces
	})
}
