// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"context"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/checks"
	"github.com/opentofu/opentofu/internal/lang"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// validate checks a rule against the constant arguments of its module's call.
//
// Stock shows a rule only its own variable here. But a failure ends the command
// before the plan, and would hide the false rules that read more. So a rule sees
// all arguments, and the locals made of them. What only that reveals is
// tentative if the module may have no instance, and so is a failure whose message
// the plan may yet know: it is reported only beside a sure failure.
func (n ruleInstance) validate(ctx context.Context) (checkResult, tfdiags.Diagnostics) {
	result, diags := n.evaluate(ctx, n.scopeKnowing(!n.addr.Module.IsRoot()))
	if !diags.HasErrors() || (result.FailureMessage != unknownMessage && (n.own || surelyCalled(ctx, n.evalCtx, n.module, len(n.module.Path)))) {
		return result, diags
	}
	n.tentative = diags
	hclCtx, asOnStock := n.scopeKnowing(false).EvalContext(ctx, n.refs)
	if !asOnStock.HasErrors() {
		_, asOnStock = evalVariableValidation(n.rule, hclCtx, n.addr, n.variable.Config, nil, n.index)
	}
	for _, diag := range asOnStock {
		if diag.Severity() == tfdiags.Error && !tfdiags.DiagnosticCausedByUnknown(diag) {
			n.tentative = nil
			return result, diags
		}
	}
	return checkResult{Status: checks.StatusUnknown}, nil
}

// scopeKnowing returns a scope with the value of the rule's variable and, if
// all is set, of the other variables and the locals.
func (n ruleInstance) scopeKnowing(all bool) *lang.Scope {
	scope := n.scope()
	scope.Data = knownArguments{scope.Data, scope, n, all}
	return scope
}

// knownLocals holds the locals that the rules of one module have worked out.
type knownLocals struct {
	values sync.Map // of cty.Value, by name
}

// knownArguments undoes the validate walk's view that every variable is unknown.
type knownArguments struct {
	lang.Data
	scope *lang.Scope
	rule  ruleInstance
	all   bool
}

func (d knownArguments) GetInputVariable(ctx context.Context, addr addrs.InputVariable, rng tfdiags.SourceRange) (cty.Value, tfdiags.Diagnostics) {
	unknown, diags := d.Data.GetInputVariable(ctx, addr, rng)
	if diags.HasErrors() || (!d.all && addr != d.rule.addr.Variable) {
		return unknown, diags
	}
	return d.rule.evalCtx.GetVariableValue(addr.Absolute(d.rule.addr.Module)).WithSameMarks(unknown), diags
}

func (d knownArguments) GetLocalValue(ctx context.Context, addr addrs.LocalValue, rng tfdiags.SourceRange) (cty.Value, tfdiags.Diagnostics) {
	val, diags := d.Data.GetLocalValue(ctx, addr, rng)
	if diags.HasErrors() || !d.all || val.IsWhollyKnown() {
		return val, diags
	}
	if known, ok := d.rule.known.values.Load(addr.Name); ok {
		return known.(cty.Value), diags
	}
	// The local's own node reports its errors, in the plan.
	if known, evalDiags := d.scope.EvalExpr(ctx, d.rule.module.Module.Locals[addr.Name].Expr, cty.DynamicPseudoType); !evalDiags.HasErrors() {
		val = known
	}
	d.rule.known.values.Store(addr.Name, val)
	return val, diags
}
