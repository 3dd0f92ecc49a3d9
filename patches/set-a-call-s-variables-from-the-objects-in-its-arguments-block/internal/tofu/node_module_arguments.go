// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"context"
	"sync"

	"nigari/configs/arguments"
	"nigari/configs/report"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/dag"
	"github.com/opentofu/opentofu/internal/instances"
	"github.com/opentofu/opentofu/internal/lang"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// nodeModuleArguments evaluates a call's arguments block, once in each instance.
// The call's variables wait for it, and each then takes its own part.
type nodeModuleArguments struct {
	module addrs.Module
	call   *arguments.Call
}

var (
	_ GraphNodeExecutable                            = (*nodeModuleArguments)(nil)
	_ GraphNodeReferencer                            = (*nodeModuleArguments)(nil)
	_ GraphNodeReferenceOutside                      = (*nodeModuleArguments)(nil)
	_ graphNodeTemporaryValue                        = (*nodeModuleArguments)(nil)
	_ graphNodeRetainedByPruneUnusedNodesTransformer = (*nodeModuleArguments)(nil)
)

func (n *nodeModuleArguments) Name() string                      { return n.module.String() + " (arguments)" }
func (n *nodeModuleArguments) ModulePath() addrs.Module          { return n.module }
func (n *nodeModuleArguments) temporaryValue(walkOperation) bool { return true }
func (n *nodeModuleArguments) retainDuringUnusedPruning()        {}

func (n *nodeModuleArguments) ReferenceOutside() (selfPath, referencePath addrs.Module) {
	return n.module, n.module.Parent()
}

func (n *nodeModuleArguments) References() []*addrs.Reference {
	refs, _ := lang.ReferencesInExpr(addrs.ParseRef, n.call.From)
	return refs
}

// addArgumentsNodes runs once all variables have their nodes, unless that failed with err.
func addArgumentsNodes(g *Graph, config *configs.Config, err error) error {
	if config == nil || err != nil {
		return err
	}
	nodes := map[string]dag.Vertex{}
	config.DeepEach(func(c *configs.Config) {
		for name, child := range c.Children {
			if call := c.Module.ModuleCalls[name]; call != nil && call.Arguments != nil {
				nodes[child.Path.String()] = g.Add(&nodeModuleArguments{child.Path, call.Arguments})
			}
		}
	})
	if len(nodes) == 0 {
		return nil
	}
	for _, v := range g.Vertices() {
		if input, ok := v.(*nodeExpandModuleVariable); ok {
			if _, picked := input.Expr.(*arguments.Pick); picked {
				g.Connect(dag.BasicEdge(input, nodes[input.Module.String()]))
			}
		}
	}
	return nil
}

func (n *nodeModuleArguments) Execute(ctx context.Context, evalCtx EvalContext, op walkOperation) tfdiags.Diagnostics {
	var diags hcl.Diagnostics
	expander, byInstance := evalCtx.InstanceExpander(), map[string]arguments.Values{}
	for _, module := range expander.ExpandModule(n.module) {
		repetition := instances.RepetitionData{CountIndex: cty.UnknownVal(cty.Number), EachKey: cty.UnknownVal(cty.String), EachValue: cty.DynamicVal}
		if op != walkValidate {
			repetition = expander.GetModuleInstanceRepetitionData(module)
		}
		from, evalDiags := evalCtx.WithPath(module.Parent()).EvaluationScope(nil, nil, repetition).EvalExpr(ctx, n.call.From, cty.DynamicPseudoType)
		if diags = diags.Extend(toHCL(evalDiags)); evalDiags.HasErrors() {
			continue
		}
		// The other walks see unknown values where a plan does not.
		values, moreDiags := n.call.Spread(from, module.String(), op != walkPlan)
		byInstance[module.String()], diags = values, diags.Extend(moreDiags)
		if op == walkValidate || op == walkPlan {
			diags = diags.Extend(n.call.Warn(values, module.String(), op == walkValidate))
		}
	}
	slotOf[argumentValues](storeOf(evalCtx)).Store(n.module.String(), byInstance)
	return tfdiags.Diagnostics{}.Append(report.Cap(diags))
}

// argumentValues is the part of the walkStore that holds the value of each arguments block.
// It has a map[string]arguments.Values, by the address of the instance, for each call.
type argumentValues struct {
	sync.Map
}

func argumentsOf(evalCtx EvalContext, module addrs.Module) (map[string]arguments.Values, bool) {
	stored, _ := slotOf[argumentValues](storeOf(evalCtx)).Load(module.String())
	byInstance, ok := stored.(map[string]arguments.Values)
	return byInstance, ok
}

// argumentIn returns a variable's argument in one instance, which is nil if it is not set there.
func argumentIn(evalCtx EvalContext, module addrs.ModuleInstance, argument hcl.Expression) hcl.Expression {
	pick, ok := argument.(*arguments.Pick)
	if !ok {
		return argument
	}
	byInstance, _ := argumentsOf(evalCtx, module.Module())
	values, ok := byInstance[module.String()]
	if !ok {
		values = arguments.Unknown()
	}
	return pick.In(values)
}

// surelyGiven is argumentIn, but returns nil for a deprecated variable that may turn out not to be set.
// OpenTofu warns of a deprecated variable whenever it has an argument.
func surelyGiven(evalCtx EvalContext, module addrs.ModuleInstance, argument hcl.Expression, cfg *configs.Variable) hcl.Expression {
	argument = argumentIn(evalCtx, module, argument)
	if _, possible := argument.(arguments.Possible); possible && cfg.Deprecated != "" {
		return nil
	}
	return argument
}
