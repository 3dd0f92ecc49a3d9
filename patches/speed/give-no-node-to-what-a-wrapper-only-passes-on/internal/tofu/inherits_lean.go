// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"context"
	"slices"
	"sync"

	"nigari/configs/inherit"

	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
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

// unsetValues is the walk's slot for the variables that have no nodes. It
// holds, by *configs.Variable, a map with the one value.
type unsetValues struct {
	sync.Map
	once sync.Once
	lean *configs.Lean
}

// orUnset returns vals, unless the variable is one that needs no node.
func (d *evaluationStateData) orUnset(vals map[string]cty.Value, config *configs.Variable) map[string]cty.Value {
	if _, ok := vals[config.Name]; ok || d.Evaluator.store == nil {
		return vals
	}
	slot := slotOf[unsetValues](d.Evaluator.store)
	slot.once.Do(func() { slot.lean = d.Evaluator.Config.Lean() })
	if slot.lean == nil || !slot.lean.Unset[config] {
		return vals
	}
	known, ok := slot.Load(config)
	if !ok {
		// The default was converted when it was loaded, so this cannot fail.
		val, _ := prepareFinalInputVariableValue(addrs.InputVariable{Name: config.Name}.Absolute(d.ModulePath), &InputValue{}, config)
		known, _ = slot.LoadOrStore(config, map[string]cty.Value{config.Name: val})
	}
	return known.(map[string]cty.Value)
}
