// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"context"
	"fmt"
	"slices"

	"nigari/experiments"
	"nigari/graph"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/dag"
)

// ruleNodes is what a graph keeps about the rules that have nodes of their own.
type ruleNodes struct {
	config *configs.Config
	op     walkOperation
	rules  []*nodeExpandRule

	// The edges and gates of the last placement.
	edges []dag.Edge
	gates []*nodeRuleGate
}

type transformerFunc func(*Graph) error

func (f transformerFunc) Transform(_ context.Context, g *Graph) error { return f(g) }

// skipRules is the key of a context's value, which says to run no rule nodes.
type skipRules struct{}

// WithoutRuleNodes returns a context in which the rules of modules with the flag
// do not run. It is for the cleanup after a test: a run may have ended on a false
// rule, which would then keep what the run created from being destroyed.
func WithoutRuleNodes(ctx context.Context) context.Context {
	return context.WithValue(ctx, skipRules{}, true)
}

// withRuleSteps adds to a builder's steps those that give rules their own nodes.
//
// The edges that make others wait for rules are placed several times, for different steps:
//
//   - A step that shapes the plan or the state sees the edges that stock would have, so the flag changes neither.
//   - A step that removes nodes sees all of them, so no rule is lost.
//   - The last placement knows every other edge of the graph, so it closes no cycle.
func withRuleSteps(steps []GraphTransformer, config *configs.Config, op walkOperation) []GraphTransformer {
	enabled := false
	if config != nil {
		config.DeepEach(func(c *configs.Config) { enabled = enabled || c.Module.Enables(experiments.VariableValidationCrossref) })
	}
	if !enabled {
		return steps
	}
	r := &ruleNodes{config: config, op: op}
	place := func(coverage graph.Coverage) GraphTransformer {
		return transformerFunc(func(g *Graph) error { return r.place(g, coverage) })
	}
	var result []GraphTransformer
	anchors := 0 // the steps that every builder has once
	for _, step := range steps {
		switch step.(type) {
		case *LocalTransformer:
			result, anchors = append(result, r), anchors+1
		case *AttachDependenciesTransformer, *ForcedCBDTransformer:
			result = append(result, place(graph.Declared))
		case *pruneUnusedNodesTransformer:
			result = append(result, place(graph.Readers))
		case *CloseRootModuleTransformer:
			result, anchors = append(result, place(graph.Readers)), anchors+1
		}
		result = append(result, step)
		if _, ok := step.(*ReferenceTransformer); ok {
			result, anchors = append(result, transformerFunc(r.refuse), transformerFunc(r.dropForDestroy)), anchors+1
		}
	}
	if anchors != 3 {
		panic("OpenTofu's graph builders have changed, and withRuleSteps no longer knows where validation rules belong")
	}
	return result
}

// Transform gives each rule of a module with the flag a node of its own, and takes the rule out of its
// variable's reference node. That node still tells OpenTofu that the variable has checks.
func (r *ruleNodes) Transform(ctx context.Context, g *Graph) error {
	*r = ruleNodes{config: r.config, op: r.op} // A builder may run its steps again.
	g.rules = r
	known := map[*configs.Config]*knownLocals{}
	for _, v := range g.Vertices() {
		ref, ok := v.(*nodeVariableReference)
		if !ok || len(ref.Config.Validations) == 0 {
			continue
		}
		module := r.config.Descendent(ref.Module)
		if !module.Module.Enables(experiments.VariableValidationCrossref) {
			continue
		}
		if known[module] == nil {
			known[module] = &knownLocals{}
		}
		var raw *InputValue
		for _, input := range g.DownEdges(ref) {
			if root, ok := input.(*NodeRootVariable); ok {
				raw = root.RawValue
			}
		}
		for i := range ref.Config.Validations {
			if ctx.Value(skipRules{}) != nil {
				break
			}
			rule := newRuleNode(ref, i, module, raw, known[module])
			r.rules = append(r.rules, rule)
			g.Add(rule)
			g.Connect(dag.BasicEdge(rule, ref))
		}
		bare := *ref.Config
		bare.Validations = nil
		ref.Config = &bare
	}
	return nil
}

// dropForDestroy removes the rules that read resources from a graph that destroys
// those. The refresh before it has checked them, while all was still there.
func (r *ruleNodes) dropForDestroy(g *Graph) error {
	if r.op != walkDestroy && r.op != walkPlanDestroy {
		return nil
	}
	for _, rule := range r.rules {
		reads := graph.Reach([]dag.Vertex{rule}, func(v dag.Vertex) []dag.Vertex {
			if _, ok := v.(*nodeVariableReference); ok {
				return nil
			}
			return vertices(g.DownEdges(v))
		})
		if slices.ContainsFunc(reads, readsResource) {
			g.Remove(rule)
		}
	}
	return nil
}

// readsResource goes by references, since a destroy plan has no nodes for them to lead to.
func readsResource(v dag.Vertex) bool {
	referencer, ok := v.(GraphNodeReferencer)
	return ok && slices.ContainsFunc(referencer.References(), func(ref *addrs.Reference) bool {
		switch ref.Subject.(type) {
		case addrs.Resource, addrs.ResourceInstance:
			return true
		}
		return false
	})
}

// place replaces the edges that make others wait for rules.
func (r *ruleNodes) place(g *Graph, coverage graph.Coverage) error {
	for _, edge := range r.edges {
		if g.HasEdge(edge) {
			g.RemoveEdge(edge)
		}
	}
	for _, gate := range r.gates {
		if g.HasVertex(gate) {
			g.Remove(gate)
		}
	}
	r.edges, r.gates = nil, nil

	all, nodes := abstractGraph(g)
	added := graph.Place(nodes, coverage)
	for len(all) < len(added) {
		gate := &nodeRuleGate{len(r.gates) + 1}
		all, r.gates = append(all, g.Add(gate)), append(r.gates, gate)
	}
	for from, targets := range added {
		for _, to := range targets {
			if edge := dag.BasicEdge(all[from], all[to]); !g.HasEdge(edge) {
				r.edges = append(r.edges, edge)
				g.Connect(edge)
			}
		}
	}
	return nil
}

// nodeRuleGate does nothing. It lets many objects wait for many rules without
// an edge for each pair. It is a referencer so that pruning keeps those rules.
type nodeRuleGate struct {
	number int
}

var (
	_ GraphNodeReferencer     = (*nodeRuleGate)(nil)
	_ graphNodeTemporaryValue = (*nodeRuleGate)(nil)
)

func (n *nodeRuleGate) Name() string                      { return fmt.Sprintf("validation gate %d", n.number) }
func (n *nodeRuleGate) ModulePath() addrs.Module          { return addrs.RootModule }
func (n *nodeRuleGate) References() []*addrs.Reference    { return nil }
func (n *nodeRuleGate) temporaryValue(walkOperation) bool { return true }
