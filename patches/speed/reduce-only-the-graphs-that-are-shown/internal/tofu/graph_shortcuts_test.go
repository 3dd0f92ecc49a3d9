// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"testing"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/dag"
)

func TestOnlyAGraphThatIsShownIsReduced(t *testing.T) {
	builder := &BasicGraphBuilder{Steps: []GraphTransformer{
		transformerFunc(func(g *Graph) error {
			g.Connect(dag.BasicEdge(g.Add("a"), g.Add("b")))
			g.Connect(dag.BasicEdge("b", g.Add("c")))
			g.Connect(dag.BasicEdge("a", "c"))
			return nil
		}),
		&TransitiveReductionTransformer{},
	}}
	shown, diags := builder.Build(t.Context(), addrs.RootModuleInstance)
	assertNoErrors(t, diags)
	walked, diags := builder.Build(forWalk(t.Context()), addrs.RootModuleInstance)
	assertNoErrors(t, diags)
	if len(shown.Edges()) != 2 || len(walked.Edges()) != 3 {
		t.Errorf("shown:\n%s\nwalked:\n%s", shown, walked)
	}
}
