// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"nigari/configs/block"
	"nigari/configs/report"

	"github.com/hashicorp/hcl/v2"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/dag"
	"github.com/opentofu/opentofu/internal/lang"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// nodeRequirement checks required = true: that each instance of a call has an instance of one of the resources that a block names.
//
// It works out their count, for_each or enabled for itself, and so does not wait for the resources. A plan that
// targets only one of them can then still tell if another has an instance, and plans nothing more to find out.
type nodeRequirement struct {
	block      *block.Resource
	call       addrs.Module
	severity   hcl.DiagnosticSeverity
	candidates []*nodeCandidate
}

// nodeCandidate stands for one of those resources. Being in its module, it waits for what decides its instances.
type nodeCandidate struct {
	addr     addrs.ConfigResource
	config   *configs.Resource
	resource dag.Vertex

	// outOfReach is true if that depends on a resource which -target or -exclude leaves out.
	outOfReach bool
}

var (
	_ GraphNodeExecutable = (*nodeRequirement)(nil)
	_ GraphNodeModulePath = (*nodeRequirement)(nil)
	_ GraphNodeReferencer = (*nodeCandidate)(nil)
)

func (n *nodeRequirement) Name() string {
	return fmt.Sprintf("%s (requires %s)", n.call, n.block.Label())
}

func (n *nodeRequirement) ModulePath() addrs.Module { return n.call.Parent() }
func (c *nodeCandidate) Name() string               { return c.addr.String() + " (instances)" }
func (c *nodeCandidate) ModulePath() addrs.Module   { return c.addr.Module }

func (c *nodeCandidate) References() (refs []*addrs.Reference) {
	for _, expr := range []hcl.Expression{c.config.Count, c.config.ForEach, c.config.Enabled} {
		found, _ := lang.ReferencesInExpr(addrs.ParseRef, expr) // The resource reports these errors.
		refs = append(refs, found...)
	}
	return refs
}

func (n *nodeRequirement) addCandidate(g *Graph, v dag.Vertex, resource *NodeAbstractResource) {
	c := &nodeCandidate{addr: resource.Addr, config: resource.Config, resource: v}
	n.candidates = append(n.candidates, c)
	g.Connect(dag.BasicEdge(g.Add(n), g.Add(c)))
}

// keepRequirements adds to the targeted vertices each requirement that names one of the targeted resources.
func keepRequirements(g *Graph, targeted dag.Set) {
	isLeftOut := func(v dag.Vertex) bool { return isDependableResource(v) && !targeted.Include(v) }
	for _, v := range g.Vertices() {
		n, ok := v.(*nodeRequirement)
		if !ok || !slices.ContainsFunc(n.candidates, func(c *nodeCandidate) bool { return targeted.Include(c.resource) }) {
			continue
		}
		targeted.Add(n)
		for _, c := range n.candidates {
			ancestors, _ := g.Ancestors(c)
			needs := append(vertices(ancestors), c)
			if c.outOfReach = slices.ContainsFunc(needs, isLeftOut); !c.outOfReach {
				for _, need := range needs {
					targeted.Add(need)
				}
			}
		}
	}
}

func (n *nodeRequirement) Execute(ctx context.Context, evalCtx EvalContext, _ walkOperation) (diags tfdiags.Diagnostics) {
	if len(n.candidates) < len(n.block.Matches) {
		return nil // A test has replaced the module of one with override_module.
	}
	slices.SortFunc(n.candidates, func(a, b *nodeCandidate) int { return byName(a, b) })
	met := map[string]bool{} // by the instance of the call
	for _, c := range n.candidates {
		if c.outOfReach {
			continue
		}
		for _, module := range evalCtx.InstanceExpander().ExpandModule(c.addr.Module) {
			call := module[:len(n.call)].String()
			met[call] = met[call] || c.mayHaveInstances(ctx, evalCtx.WithPath(module))
		}
	}
	for _, call := range evalCtx.InstanceExpander().ExpandModule(n.call) {
		if !met[call.String()] {
			diags = diags.Append(n.unmet(call))
		}
	}
	return diags
}

// mayHaveInstances is also true after an error, which is the resource's to report.
func (c *nodeCandidate) mayHaveInstances(ctx context.Context, evalCtx EvalContext) bool {
	switch {
	case c.config.Count != nil:
		count, diags := evaluateCountExpression(ctx, c.config.Count, evalCtx, c.addr)
		return count > 0 || diags.HasErrors()
	case c.config.ForEach != nil:
		each, diags := evaluateForEachExpression(ctx, c.config.ForEach, evalCtx, c.addr)
		return len(each) > 0 || diags.HasErrors()
	case c.config.Enabled != nil:
		enabled, diags := evaluateEnabledExpression(ctx, c.config.Enabled, evalCtx)
		return enabled || diags.HasErrors()
	}
	return true
}

// decidedBy names what the resource's count, for_each or enabled reads. It shows no value, since one may be a secret.
func (c *nodeCandidate) decidedBy() string {
	var names []string
	for _, ref := range c.References() {
		names = append(names, ref.Subject.String())
	}
	if len(names) == 0 {
		return ""
	}
	return ", which depends on " + strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
}

// mostListed bounds the list in one message, since a pattern may match every resource of a large module.
const mostListed = 10

func (n *nodeRequirement) unmet(call addrs.ModuleInstance) *hcl.Diagnostic {
	var absent configs.UnmetRequirement
	var list strings.Builder
	for i, c := range n.candidates {
		if c.outOfReach {
			return report.Warning(n.block.Required.Range, "Required resource is not checked", fmt.Sprintf(
				"%s must have an instance of %s. Only %s may still have one, and that depends on a resource which this plan leaves out. "+
					"Plan without -target and -exclude to check it.", call, n.block.Label(), c.addr))
		}
		below := c.addr.Module[len(n.call):]
		absent = append(absent, c.addr.Resource.Instance(addrs.NoKey).Absolute(slices.Concat(call, below.UnkeyedInstanceShim())))
		if i < mostListed {
			fmt.Fprintf(&list, "\n  %s (%s)%s", c.addr.Resource.InModule(below), report.Place(c.config.DeclRange), c.decidedBy())
		} else if i == mostListed {
			fmt.Fprintf(&list, "\n  and %d more", len(n.candidates)-i)
		}
	}
	return &hcl.Diagnostic{
		Severity: n.severity, Summary: "Required resource is missing", Subject: &n.block.Required.Range, Extra: absent,
		Detail: fmt.Sprintf("%s must have an instance of %s, but with these arguments it has none of:%s\n\n"+
			"Change the arguments that decide its count, for_each or enabled, or those of a call that leads there.",
			call, n.block.Label(), &list),
	}
}
