// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"context"
	"fmt"

	"nigari/configs/report"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/instances"
	"github.com/opentofu/opentofu/internal/lang"
	"github.com/opentofu/opentofu/internal/plans"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// policyContext evaluates a wrapper's postcondition. All that it reads is the wrapper's, but for self.
type policyContext struct {
	EvalContext // of the wrapper
	resource    EvalContext
}

// inWrapper returns the context of the wrapper that is depth calls above a resource's module.
func inWrapper(resource EvalContext, depth int) policyContext {
	path := resource.Path()
	return policyContext{resource.WithPath(path[:len(path)-depth]), resource}
}

func (c policyContext) EvaluationScope(self, source addrs.Referenceable, keyData InstanceKeyEvalData) *lang.Scope {
	scope := c.EvalContext.EvaluationScope(self, source, EvalDataForNoInstanceKey)
	scope.Data = policyData{scope.Data, c.resource.EvaluationScope(self, source, keyData).Data}
	return scope
}

// policyData is what the scope of a policyContext reads. Loading has refused any reference to a resource other than self.
type policyData struct {
	lang.Data // of the wrapper
	resource  lang.Data
}

func (d policyData) GetResource(ctx context.Context, addr addrs.Resource, rng tfdiags.SourceRange) (cty.Value, tfdiags.Diagnostics) {
	return d.resource.GetResource(ctx, addr, rng)
}

func (d policyData) StaticValidateReferences(
	ctx context.Context, refs []*addrs.Reference, self, source addrs.Referenceable,
) (diags tfdiags.Diagnostics) {
	for i, ref := range refs {
		data := d.Data
		if ref.Subject == addrs.Self {
			data = d.resource
		}
		diags = diags.Append(data.StaticValidateReferences(ctx, refs[i:i+1], self, source))
	}
	return diags
}

// evalRuleWhereWritten is evalCheckRule, which it runs in the wrapper's scope for a postcondition that a wrapper has added.
func evalRuleWhereWritten(
	ctx context.Context, addr addrs.CheckRule, rule *configs.CheckRule, evalCtx EvalContext, keyData instances.RepetitionData,
	severity hcl.DiagnosticSeverity,
) (checkResult, tfdiags.Diagnostics) {
	added, ok := rule.Condition.(*configs.WrapperRule)
	if !ok {
		return evalCheckRule(ctx, addr, rule, evalCtx, keyData, severity)
	}
	result, diags := evalCheckRule(ctx, addr, added.Written, inWrapper(evalCtx, added.Depth), keyData, severity)
	return result, withParagraph(diags, fmt.Sprintf("This postcondition was checked for %s.", addr.Container))
}

// validatePolicies is validateCheckRules for the postconditions that wrappers have added.
func (n *NodeValidatableResource) validatePolicies(ctx context.Context, evalCtx EvalContext) (diags tfdiags.Diagnostics) {
	for _, p := range n.Config.Policies() {
		keyData, self := n.stubRepetitionData(n.Config.Count != nil, n.Config.ForEach != nil)
		for _, expr := range p.Conditions() {
			scope := inWrapper(evalCtx, p.Depth).EvaluationScope(self, nil, keyData)
			_, moreDiags := scope.EvalExpr(ctx, expr, cty.DynamicPseudoType)
			diags = diags.Append(withParagraph(moreDiags, fmt.Sprintf("This postcondition was checked for %s.", n.Addr)))
		}
	}
	return diags
}

// checkPolicies runs OpenTofu's check of prevent_destroy on each one that a wrapper computes, until one fails.
// It runs in the wrapper's instance, which is still there when an instance of a module below it is removed.
func (n *NodeAbstractResourceInstance) checkPolicies(
	ctx context.Context, evalCtx EvalContext, change *plans.ResourceInstanceChange,
) tfdiags.Diagnostics {
	for _, p := range n.Config.Policies() {
		if p.PreventDestroyIf == nil {
			continue
		}
		config := *n.Config
		config.Managed = &configs.ManagedResource{PreventDestroy: p.PreventDestroyIf}
		standIn := &NodeAbstractResourceInstance{NodeAbstractResource: NodeAbstractResource{Config: &config}, Addr: n.Addr}
		wrapper := n.Addr.Module[:len(n.Addr.Module)-p.Depth]
		found := standIn.checkPreventDestroy(ctx, evalCtx.WithPath(wrapper), change)
		if !found.HasErrors() {
			continue
		}
		note := fmt.Sprintf("A wrapper sets prevent_destroy for it, at %s.", report.Place(p.PreventDestroyIf.Range()))
		if !evalCtx.InstanceExpander().AllInstances().HasModuleInstance(wrapper) {
			note += fmt.Sprintf(" That wrapper, %s, has left the configuration, so its variables and locals have no values. "+
				"Put it back, destroy its objects with \"tofu destroy\" and -target=%q, and then remove it.", wrapper, wrapper.String())
		}
		return withParagraph(found, note)
	}
	return nil
}

func withParagraph(found tfdiags.Diagnostics, paragraph string) (diags tfdiags.Diagnostics) {
	for _, diag := range toHCL(found) {
		diag.Detail += "\n\n" + paragraph
		diags = diags.Append(diag)
	}
	return diags
}
