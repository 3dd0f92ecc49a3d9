// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"context"
	"slices"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// shortcut takes the steps of a builder, and returns cheaper ones that give the same results.
// Nothing that a right result needs may be a shortcut, since a graph with an error is built without any.
type shortcut func([]GraphTransformer) []GraphTransformer

// shortened is the key of a context's value, which says that the builder's steps have had their shortcuts.
type shortened struct{}

// buildWithShortcuts returns nil unless the graph is for a walk, and is valid.
// Errors are left to the full build, so that they name the same nodes as on stock.
func (b *BasicGraphBuilder) buildWithShortcuts(ctx context.Context, path addrs.ModuleInstance, shortcuts ...shortcut) (*Graph, tfdiags.Diagnostics) {
	if !isForWalk(ctx) || ctx.Value(shortened{}) != nil {
		return nil, nil
	}
	short := *b
	for _, take := range shortcuts {
		short.Steps = take(slices.Clone(short.Steps))
	}
	g, diags := short.Build(context.WithValue(ctx, shortened{}, true), path)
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
