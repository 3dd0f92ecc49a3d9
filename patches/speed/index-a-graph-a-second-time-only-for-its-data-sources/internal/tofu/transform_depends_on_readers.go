// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"context"
	"slices"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/dag"
)

func init() {
	shortcuts = append(shortcuts, func(steps []GraphTransformer) []GraphTransformer {
		for i, step := range steps {
			if _, ok := step.(*attachResourceDependsOnTransformer); ok {
				steps[i] = ifAnythingIsRead{step}
			}
		}
		return steps
	})
}

// ifAnythingIsRead skips a step that is only for data sources and ephemeral resources, in a graph with none.
type ifAnythingIsRead struct {
	step GraphTransformer
}

func (t ifAnythingIsRead) Transform(ctx context.Context, g *Graph) error {
	if !slices.ContainsFunc(g.Vertices(), func(v dag.Vertex) bool {
		resource, ok := v.(graphNodeAttachResourceDependsOn)
		return ok && resource.ResourceAddr().Resource.Mode != addrs.ManagedResourceMode
	}) {
		return nil
	}
	return t.step.Transform(ctx, g)
}
