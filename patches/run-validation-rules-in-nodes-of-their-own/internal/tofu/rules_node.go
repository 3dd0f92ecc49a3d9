// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"context"
	"fmt"
	"slices"

	"nigari/configs/steps"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/checks"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/lang"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// nodeExpandRule runs one validation rule in each instance of its module.
type nodeExpandRule struct {
	variable *nodeVariableReference
	rule     *configs.CheckRule
	index    int
	refs     []*addrs.Reference
	refDiags tfdiags.Diagnostics
	own      bool // it reads nothing but its variable

	module *configs.Config
	raw    *InputValue // of a root variable
	known  *knownLocals

	// tentative holds a failure that the validate walk found, but that the plan might not have, as in
	// a module that may have no instance. It is reported only if another rule fails for certain.
	tentative tfdiags.Diagnostics
}

var (
	_ GraphNodeExecutable     = (*nodeExpandRule)(nil)
	_ GraphNodeReferencer     = (*nodeExpandRule)(nil)
	_ graphNodeTemporaryValue = (*nodeExpandRule)(nil)
)

func newRuleNode(variable *nodeVariableReference, index int, module *configs.Config, raw *InputValue, known *knownLocals) *nodeExpandRule {
	n := &nodeExpandRule{variable: variable, rule: variable.Config.Validations[index], index: index, module: module, raw: raw, known: known}
	for _, expr := range []hcl.Expression{n.rule.Condition, n.rule.ErrorMessage} {
		refs, diags := lang.ReferencesInExpr(addrs.ParseRef, expr)
		n.refs, n.refDiags = append(n.refs, refs...), n.refDiags.Append(diags)
	}
	n.own = !slices.ContainsFunc(n.refs, func(ref *addrs.Reference) bool {
		switch subject := ref.Subject.(type) {
		case addrs.InputVariable:
			return subject != variable.Addr
		case addrs.PathAttr, addrs.TerraformAttr:
			return false
		}
		return true
	})
	return n
}

func (n *nodeExpandRule) Name() string {
	return fmt.Sprintf("%s (rule %d)", n.variable.Addr.InModule(n.variable.Module), n.index+1)
}

func (n *nodeExpandRule) ModulePath() addrs.Module       { return n.variable.Module }
func (n *nodeExpandRule) References() []*addrs.Reference { return n.refs }

// temporaryValue mirrors nodeVariableReference: a destroy keeps a rule only for
// something that needs its variable.
func (n *nodeExpandRule) temporaryValue(op walkOperation) bool {
	return op == walkDestroy || op == walkPlanDestroy
}

// Execute needs no subgraph, since a rule has no effects to run in parallel.
func (n *nodeExpandRule) Execute(ctx context.Context, evalCtx EvalContext, op walkOperation) tfdiags.Diagnostics {
	if n.refDiags.HasErrors() {
		return n.refDiags
	}
	var diags tfdiags.Diagnostics
	for _, module := range evalCtx.InstanceExpander().ExpandModule(n.variable.Module) {
		instance := ruleInstance{n, n.variable.Addr.Absolute(module), evalCtx.WithPath(module)}
		var result checkResult
		var moreDiags tfdiags.Diagnostics
		if op == walkValidate {
			result, moreDiags = instance.validate(ctx)
		} else {
			result, moreDiags = instance.evaluate(ctx, instance.scope())
		}
		if result.Status == checks.StatusFail {
			evalCtx.Checks().ReportCheckFailure(instance.addr, addrs.InputValidation, n.index, result.FailureMessage)
		} else {
			evalCtx.Checks().ReportCheckResult(instance.addr, addrs.InputValidation, n.index, result.Status)
		}
		diags = diags.Append(moreDiags)
	}
	return diags
}

type ruleInstance struct {
	*nodeExpandRule
	addr    addrs.AbsInputVariableInstance
	evalCtx EvalContext
}

func (n ruleInstance) scope() *lang.Scope {
	return n.evalCtx.EvaluationScope(nil, nil, EvalDataForNoInstanceKey)
}

// unknownMessage stands in for a message that cannot be worked out yet.
const unknownMessage = "The condition is false. Its error message cannot be shown, because it reads a value that is not known until apply."

// evaluate runs upstream's check of one rule, and explains a failure.
func (n ruleInstance) evaluate(ctx context.Context, scope *lang.Scope) (checkResult, tfdiags.Diagnostics) {
	hclCtx, diags := scope.EvalContext(ctx, n.refs)
	if diags.HasErrors() {
		return checkResult{Status: checks.StatusError}, diags
	}
	result, moreDiags := evalVariableValidation(n.rule, hclCtx, n.addr, n.variable.Config, nil, n.index)
	if result.Status == checks.StatusFail && result.FailureMessage == "" {
		rule := *n.rule
		rule.ErrorMessage = hcl.StaticExpr(cty.StringVal(unknownMessage), rule.ErrorMessage.Range())
		result, moreDiags = evalVariableValidation(&rule, hclCtx, n.addr, n.variable.Config, nil, n.index)
	}
	return result, diags.Append(n.explain(moreDiags))
}

// explain points a failure at where the value was given, and names the instance.
func (n ruleInstance) explain(found tfdiags.Diagnostics) tfdiags.Diagnostics {
	if len(found) == 0 {
		return nil
	}
	in := n.input()
	var diags tfdiags.Diagnostics
	for _, diag := range in.start.once(found) {
		explained := toHCL(tfdiags.Diagnostics{diag})[0]
		if isRuleFailure(diag) {
			explained.Subject = &in.Origin.Range
		}
		if !n.addr.Module.IsRoot() && diag.Severity() == tfdiags.Error {
			explained.Detail += fmt.Sprintf("\n\nThe variable is %s.", n.addr)
		}
		diags = diags.Append(in.attribute(explained))
	}
	return diags
}

// input says where the variable's value was given.
func (n ruleInstance) input() chainInput {
	cfg := n.variable.Config
	in := chainInput{steps.Input{Origin: steps.Origin{Range: cfg.DeclRange}}, &chainStart{addr: n.addr}}
	switch {
	case cfg.Inherited != nil:
		in = chainsOf(n.evalCtx).get(n.addr).handed
	case inChain(cfg, n.variable.Expr):
		in = chainsOf(n.evalCtx).get(n.addr).given
	case n.variable.Expr != nil:
		in.Origin.Range = n.variable.Expr.Range()
	case n.raw != nil && n.raw.Value != cty.NilVal:
		in.Origin = InputOrigin(n.raw, cfg)
	}
	return in
}
