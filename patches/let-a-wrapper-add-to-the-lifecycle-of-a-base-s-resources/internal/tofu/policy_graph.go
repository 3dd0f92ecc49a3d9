// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"nigari/configs/block"
	"nigari/configs/inherit"
	"nigari/configs/report"
	"nigari/graph"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/dag"
	"github.com/opentofu/opentofu/internal/lang"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// nodePolicyReads stands for the postconditions of a wrapper's resource block, or for its prevent_destroy. Being in the
// wrapper's module, it waits for what those read there, and the resources that the block names wait for it.
type nodePolicyReads struct {
	policySetting
	wrapper addrs.Module
	refs    []*addrs.Reference // without self
}

// policySetting is one of the two settings of a resource block that read something.
type policySetting struct {
	block *block.Resource
	name  string
}

const (
	postconditionSetting  = "postcondition"
	preventDestroySetting = "prevent_destroy"
)

func (s policySetting) expressions() []hcl.Expression {
	switch {
	case s.name == postconditionSetting:
		return s.block.Conditions()
	case s.block.PreventDestroyIf != nil:
		return []hcl.Expression{s.block.PreventDestroyIf}
	}
	return nil
}

var (
	_ GraphNodeExecutable                            = (*nodePolicyReads)(nil)
	_ GraphNodeReferencer                            = (*nodePolicyReads)(nil)
	_ graphNodeTemporaryValue                        = (*nodePolicyReads)(nil)
	_ graphNodeRetainedByPruneUnusedNodesTransformer = (*nodePolicyReads)(nil)
)

func newNodePolicyReads(s policySetting, wrapper addrs.Module) *nodePolicyReads {
	n := &nodePolicyReads{policySetting: s, wrapper: wrapper}
	for _, expr := range s.expressions() {
		refs, _ := lang.ReferencesInExpr(addrs.ParseRef, expr) // Evaluating it reports these errors.
		n.refs = append(n.refs, refs...)
	}
	n.refs = slices.DeleteFunc(n.refs, func(ref *addrs.Reference) bool { return ref.Subject == addrs.Self })
	return n
}

func (n *nodePolicyReads) Name() string {
	return fmt.Sprintf("the %s for %s (in %q)", n.name, n.block.Label(), n.wrapper)
}

func (n *nodePolicyReads) ModulePath() addrs.Module          { return n.wrapper }
func (n *nodePolicyReads) References() []*addrs.Reference    { return n.refs }
func (n *nodePolicyReads) temporaryValue(walkOperation) bool { return true }
func (n *nodePolicyReads) retainDuringUnusedPruning()        {}

// Execute only validates. It reports a mistake once, where each resource of a pattern would report it again.
func (n *nodePolicyReads) Execute(ctx context.Context, evalCtx EvalContext, op walkOperation) (diags tfdiags.Diagnostics) {
	if op != walkValidate {
		return nil
	}
	scope := evalCtx.WithPath(n.wrapper.UnkeyedInstanceShim()).EvaluationScope(nil, nil, EvalDataForNoInstanceKey)
	if n.name == preventDestroySetting {
		_, diags = scope.EvalExpr(ctx, n.block.PreventDestroyIf, cty.Bool)
	} else {
		_, diags = scope.EvalContext(ctx, n.refs)
	}
	return diags
}

// policyTransformer adds the nodes for what wrappers' resource blocks read and require. It needs the resources' configurations.
type policyTransformer struct {
	// unmet is the severity for required = true, or zero in a graph that does not check that.
	unmet hcl.DiagnosticSeverity
}

// policyStep checks required = true where OpenTofu checks a postcondition at plan, and as severely. A destroy needs no resource.
func (b *PlanGraphBuilder) policyStep() policyTransformer {
	switch {
	case b.Operation != walkPlan || b.preDestroyRefresh:
		return policyTransformer{}
	case b.skipPlanChanges:
		return policyTransformer{hcl.DiagWarning}
	}
	return policyTransformer{hcl.DiagError}
}

func (t policyTransformer) Transform(_ context.Context, g *Graph) error {
	reads, requirements := map[policySetting]dag.Vertex{}, map[*block.Resource]*nodeRequirement{}
	for _, v := range g.Vertices() {
		resource, settings := policyReader(v)
		if resource == nil {
			continue
		}
		for _, p := range resource.Config.Policies() {
			toWrapper := len(resource.Addr.Module) - p.Depth
			for _, name := range settings {
				if s := (policySetting{p.Resource, name}); len(s.expressions()) > 0 {
					if reads[s] == nil {
						reads[s] = g.Add(newNodePolicyReads(s, resource.Addr.Module[:toWrapper:toWrapper]))
					}
					g.Connect(dag.BasicEdge(v, reads[s]))
				}
			}
			if p.Required.Value && t.unmet != hcl.DiagInvalid {
				if requirements[p.Resource] == nil {
					requirements[p.Resource] = &nodeRequirement{block: p.Resource, call: resource.Addr.Module[:toWrapper+1], severity: t.unmet}
				}
				requirements[p.Resource].addCandidate(g, v, resource)
			}
		}
	}
	return nil
}

// policyReader returns the resource of a vertex that evaluates settings of wrappers, and the names of those.
func policyReader(v dag.Vertex) (*NodeAbstractResource, []string) {
	both := []string{postconditionSetting, preventDestroySetting}
	switch v := v.(type) {
	case *NodeValidatableResource:
		return v.NodeAbstractResource, both
	case *nodeExpandPlannableResource:
		return v.NodeAbstractResource, both
	case *NodeApplyableResourceInstance: // It waits for prevent_destroy only so that state has the same dependencies as at plan.
		return &v.NodeAbstractResource, both
	case *NodePlanDestroyableResourceInstance:
		return &v.NodeAbstractResource, both[1:]
	}
	return nil, nil
}

// policyEdgeTransformer finishes what policyTransformer has begun, once the graph has the edges for references.
type policyEdgeTransformer struct{}

func (policyEdgeTransformer) Transform(_ context.Context, g *Graph) error {
	nodes := slices.DeleteFunc(g.Vertices(), func(v dag.Vertex) bool {
		n, ok := v.(*nodePolicyReads)
		return !ok || len(n.refs) == 0
	})
	if len(nodes) == 0 {
		return nil
	}
	for _, n := range nodes {
		for _, provider := range g.DownEdges(n) {
			if _, ok := provider.(GraphNodeProvider); ok {
				keepOpenForReaders(g, provider, n)
			}
		}
	}
	return explainPolicyCycle(g, nodes)
}

// keepOpenForReaders connects a provider to the resources that call its function. It is closed after those that have such an edge.
func keepOpenForReaders(g *Graph, provider, reads dag.Vertex) {
	for _, v := range g.UpEdges(reads) {
		if resource, _ := policyReader(v); resource != nil {
			g.Connect(dag.BasicEdge(v, provider))
		}
	}
}

// explainPolicyCycle returns the error for the first of the nodes that is part of a cycle, or nil.
func explainPolicyCycle(g *Graph, nodes []dag.Vertex) error {
	waitsFor := func(v dag.Vertex) []dag.Vertex {
		return slices.SortedFunc(slices.Values(vertices(g.DownEdges(v))), byName)
	}
	cyclic := slices.Concat(g.Cycles()...)
	for _, v := range slices.SortedFunc(slices.Values(nodes), byName) {
		if slices.Contains(cyclic, v) {
			path := append([]dag.Vertex{v}, graph.Path(waitsFor(v), waitsFor, func(w dag.Vertex) bool { return w == v })...)
			return tfdiags.Diagnostics{}.Append(v.(*nodePolicyReads).cycle(links(NewReferenceMap(cyclic), path))).Err()
		}
	}
	return nil
}

func (n *nodePolicyReads) cycle(path []inherit.Link) *hcl.Diagnostic {
	var list strings.Builder
	for i, link := range path {
		fmt.Fprintf(&list, "\n  %s needs %s", link.Name, path[(i+1)%len(path)].Name)
		if link.Range.Filename != "" {
			fmt.Fprintf(&list, " (%s)", report.Place(link.Range))
		}
	}
	at := path[0].Range
	if at.Filename == "" {
		at = n.block.DeclRange
	}
	return report.Error(at, "Cycle in a wrapper's resource block", fmt.Sprintf(
		"A resource is planned after all that its %s reads, and these need each other:%s\n\n"+
			"Remove one of these references. A postcondition can read its own resource as self.", n.name, &list))
}
