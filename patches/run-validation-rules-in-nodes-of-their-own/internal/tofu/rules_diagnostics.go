// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"nigari/configs/report"
	"nigari/experiments"
	"nigari/graph"

	"github.com/hashicorp/hcl/v2"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/dag"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// refuse reports each rule that reads a resource made from its own variable.
func (r *ruleNodes) refuse(g *Graph) error {
	var diags tfdiags.Diagnostics
	all, nodes := abstractGraph(g)
	for _, refusal := range graph.Refusals(nodes) {
		rule, addr := all[refusal.Rule].(*nodeExpandRule), all[refusal.Resource].(GraphNodeConfigResource).ResourceAddr()
		place := ""
		if module := r.config.Descendent(addr.Module); module != nil && module.Module.ResourceByAddr(addr.Resource) != nil {
			place = ", declared at " + report.Place(module.Module.ResourceByAddr(addr.Resource).DeclRange)
		}
		hint := ""
		if !addr.Module.Equal(rule.ModulePath()) {
			hint = " If the rule needs only an output that does not come from the resource, name that output of one instance: a splat or for expression over a module reads all of it."
		}
		diags = diags.Append(&hcl.Diagnostic{
			Severity: hcl.DiagError,
			Summary:  "Validation rule reads a resource that uses its variable",
			Detail: fmt.Sprintf(
				"This rule for %s reads %s%s, which uses that variable. The resource would be created from the value before the rule could check it.\n\n"+
					"To check the resource once it exists, move the condition into a postcondition in its lifecycle block.%s",
				rule.variable.Addr, addr, place, hint),
			Subject: rule.rule.DeclRange.Ptr(),
		})
	}
	return diags.Err()
}

// suggestRuleNodes adds the flag to the error of an invalid graph, if the graph
// would be valid with its rules in nodes of their own.
func suggestRuleNodes(g *Graph, diags tfdiags.Diagnostics) tfdiags.Diagnostics {
	all, nodes := abstractGraph(g)
	cyclic := slices.Concat(g.Cycles()...)
	refMap := NewReferenceMap(cyclic)
	var culprits []dag.Vertex
	for i, v := range all {
		n, ok := v.(*nodeVariableReference)
		if !ok || len(n.Config.Validations) == 0 {
			continue
		}
		defaults := defaultNeeds(g, refMap, n)
		rule, kept := graph.Node{Kind: graph.Rule, Variable: i, WaitsFor: []int{i}}, []int(nil)
		for _, need := range nodes[i].WaitsFor {
			if isOwnInput(n, all[need]) || slices.ContainsFunc(defaults, func(d defaultNeed) bool { return d.vertex == all[need] }) {
				kept = append(kept, need)
			} else {
				rule.WaitsFor = append(rule.WaitsFor, need)
			}
		}
		nodes[i].WaitsFor = kept
		nodes = append(nodes, rule)
		if len(rule.WaitsFor) > 1 {
			culprits = append(culprits, v)
		}
	}
	culprits = slices.DeleteFunc(culprits, func(v dag.Vertex) bool { return !slices.Contains(cyclic, v) })
	if len(culprits) == 0 || !graph.Accepts(nodes) {
		return diags
	}

	n, last := slices.MinFunc(culprits, byName).(*nodeVariableReference), len(diags)-1
	explained := diags[last:].ToHCL()[0]
	if explained.Detail != "" {
		explained.Detail += "\n\n"
	}
	explained.Detail += fmt.Sprintf("The validation rules of %s, at %s, may be the cause. An experiment lets rules read what depends on their variable. %s",
		objectName(n), report.Place(n.Config.DeclRange), experiments.VariableValidationCrossref.HowToEnable())
	return diags[:last].Append(explained)
}

// isOwnInput reports whether v gives a variable its value or its instances.
func isOwnInput(n *nodeVariableReference, v dag.Vertex) bool {
	switch v := v.(type) {
	case *nodeExpandModuleVariable:
		return v.Addr == n.Addr
	case *NodeRootVariable:
		return v.Addr == n.Addr
	case *nodeExpandModule:
		return v.Addr.Equal(n.Module)
	}
	return false
}

// walkWithRules walks the graph, and then drops the evaluation errors that
// follow from a failed rule. They cannot all be prevented: a rule does not wait
// for another, and nor do the values that it reads.
func (g *Graph) walkWithRules(visit dag.WalkFunc) tfdiags.Diagnostics {
	if g.rules == nil {
		return g.AcyclicGraph.Walk(visit)
	}
	var mu sync.Mutex
	failed := map[dag.Vertex]tfdiags.Diagnostics{}
	stopped := tfdiags.Sourceless(tfdiags.Error, "Stopped", "")
	diags := g.AcyclicGraph.Walk(func(v dag.Vertex) tfdiags.Diagnostics {
		diags := visit(v)
		if !diags.HasErrors() {
			return diags
		}
		mu.Lock()
		defer mu.Unlock()
		failed[v] = diags
		return tfdiags.Diagnostics{stopped}
	})
	if len(failed) == 0 {
		return diags
	}

	diags = slices.DeleteFunc(diags, func(diag tfdiags.Diagnostic) bool { return diag == stopped })
	if slices.ContainsFunc(slices.Concat(slices.Collect(maps.Values(failed))...), isRuleFailure) {
		for _, rule := range g.rules.rules {
			if rule.tentative != nil {
				failed[rule] = rule.tentative
			}
		}
	}
	tainted := g.downstreamOfFalseRules(failed)
	for v, found := range failed {
		// What a resource or provider did for real is never hidden.
		if kind := kindOf(v); tainted[v] && kind != graph.Resource && kind != graph.Provider && !slices.ContainsFunc(found, isRuleFailure) {
			found = slices.DeleteFunc(found, func(diag tfdiags.Diagnostic) bool { return diag.FromExpr() != nil })
		}
		diags = diags.Append(found)
	}
	return diags
}

func isRuleFailure(diag tfdiags.Diagnostic) bool {
	_, ok := addrs.DiagnosticOriginatesFromCheckRule(diag)
	return ok
}

// downstreamOfFalseRules returns what depends on a variable that a false rule reads.
func (g *Graph) downstreamOfFalseRules(failed map[dag.Vertex]tfdiags.Diagnostics) map[dag.Vertex]bool {
	var falseRules []dag.Vertex
	modules := map[string]bool{}
	for v, diags := range failed {
		if rule, ok := v.(*nodeExpandRule); ok && slices.ContainsFunc(diags, isRuleFailure) {
			falseRules, modules[rule.ModulePath().String()] = append(falseRules, v), true
		}
	}
	read := graph.Reach(falseRules, func(v dag.Vertex) []dag.Vertex { return vertices(g.DownEdges(v)) })
	variables := slices.DeleteFunc(read, func(v dag.Vertex) bool {
		variable, ok := v.(*nodeVariableReference)
		return !ok || !modules[variable.Module.String()]
	})
	tainted := map[dag.Vertex]bool{}
	for _, v := range graph.Reach(variables, func(v dag.Vertex) []dag.Vertex { return vertices(g.UpEdges(v)) }) {
		tainted[v] = true
	}
	return tainted
}
