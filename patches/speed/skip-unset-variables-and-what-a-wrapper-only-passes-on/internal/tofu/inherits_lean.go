// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"context"
	"slices"

	"nigari/configs/inherit"

	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/dag"
)

// withLeanWrappers makes no nodes for the variables and outputs that [configs.Lean] leaves out.
func withLeanWrappers(steps []GraphTransformer) []GraphTransformer {
	if !slices.ContainsFunc(steps, func(step GraphTransformer) bool { _, ok := step.(*checkTransformer); return ok }) {
		return steps // This is the graph of "tofu console", which may be asked for any value afterwards.
	}
	// A test's assertions may read any output.
	tested := slices.ContainsFunc(steps, func(step GraphTransformer) bool {
		external, ok := step.(*ExternalReferenceTransformer)
		return ok && len(external.ExternalReferences) > 0
	})
	for i, step := range steps {
		switch step := step.(type) {
		case *ModuleVariableTransformer:
			if lean := step.Config.Lean(); lean != nil {
				steps[i] = leanVariables{lean}
			}
		case *OutputTransformer:
			if lean := step.Config.Lean(); lean != nil && !tested {
				outputs := *step
				outputs.Config = lean.Outputs
				steps[i] = &outputs
			}
		}
	}
	return steps
}

// leanVariables stands in for ModuleVariableTransformer.
type leanVariables struct {
	*configs.Lean
}

func (t leanVariables) Transform(ctx context.Context, g *Graph) error {
	if err := (&ModuleVariableTransformer{Config: t.Variables}).Transform(ctx, g); err != nil || len(t.Bypasses) == 0 {
		return err
	}
	outermost := map[*inherit.Variable]dag.Vertex{}
	var inputs []*nodeExpandModuleVariable
	for _, v := range g.Vertices() {
		switch n := v.(type) {
		case *nodeVariableReference:
			outermost[n.Config.Inherited] = n
		case *nodeExpandModuleVariable:
			if t.Bypasses[n.Config] != nil {
				inputs = append(inputs, n)
			}
		}
	}
	for _, input := range inputs {
		bypass := t.Bypasses[input.Config]
		input.Expr = bypass
		g.Connect(dag.BasicEdge(input, outermost[bypass.Variable]))
	}
	return nil
}
