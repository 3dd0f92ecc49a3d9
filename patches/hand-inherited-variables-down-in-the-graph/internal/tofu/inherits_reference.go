// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"context"

	"nigari/configs/inherit"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// inChain reports whether a variable is part of a chain of wrappers: its module inherits it,
// or a wrapper hands it down through this argument.
func inChain(cfg *configs.Variable, argument hcl.Expression) bool {
	switch argument.(type) {
	case *inherit.Forward, *inherit.Transform:
		return true
	}
	return cfg.Inherited != nil
}

// executeInChain works out the value if the variable is inherited. It then runs
// upstream's checks as if the outermost caller had called this module.
func (n *nodeVariableReferenceInstance) executeInChain(ctx context.Context, evalCtx EvalContext, op walkOperation) tfdiags.Diagnostics {
	var diags tfdiags.Diagnostics
	in := chainsOf(evalCtx).get(n.Addr).given
	warn := in.IsSet() && !in.Forwarded
	if n.Config.Inherited != nil {
		in, diags = n.evaluateInherited(ctx, evalCtx, op, in)
	}
	if diags.HasErrors() || (len(n.Config.Validations) == 0 && n.Config.Deprecated == "") {
		return in.start.once(diags)
	}

	direct, cfg := *n, *n.Config
	direct.Config, direct.Expr, cfg.Inherited = &cfg, nil, nil
	if in.IsSet() {
		direct.Expr = hcl.StaticExpr(cty.DynamicVal, in.Origin.Range)
	}
	if !warn {
		cfg.Deprecated = ""
	}
	for _, diag := range toHCL(direct.Execute(ctx, evalCtx, op)) {
		diags = diags.Append(in.attribute(diag))
	}
	return in.start.once(diags)
}

// evaluateInherited sets var.name, and returns what it hands down.
func (n *nodeVariableReferenceInstance) evaluateInherited(ctx context.Context, evalCtx EvalContext, op walkOperation, in chainInput) (chainInput, tfdiags.Diagnostics) {
	var diags tfdiags.Diagnostics
	scope := wrapperScope{ctx: ctx, evalCtx: evalCtx}
	if op == walkValidate {
		if diags = diags.Append(n.Config.Inherited.CheckDefaults(scope)); diags.HasErrors() {
			return in, diags
		}
	}
	if isOutermost := len(in.start.addr.Module) == len(n.Addr.Module); isOutermost {
		diags = diags.Append(n.Config.Inherited.Layer().CheckNull(in.Input))
	}
	effective, handed, moreDiags := n.Config.Inherited.Evaluate(in.Input, scope)
	value := chainValue{in, effective, chainInput{handed, in.start}}
	setVariableValue(evalCtx, n.Addr, effective)
	chainsOf(evalCtx).set(n.Addr, value)
	return value.handed, diags.Append(in.start.explain(moreDiags))
}

// wrapperScope implements nigari/configs/steps.Scope.
type wrapperScope struct {
	configs.InheritanceMarks
	ctx     context.Context
	evalCtx EvalContext
}

func (s wrapperScope) Eval(expr hcl.Expression) (cty.Value, hcl.Diagnostics) {
	val, diags := s.evalCtx.EvaluateExpr(s.ctx, expr, cty.DynamicPseudoType, nil)
	return val, toHCL(diags)
}

// addEffectiveValues replaces the given values of inherited root variables, for
// the assertions of a test. They run after the walk, on the Context that made it.
func (tc *TestContext) addEffectiveValues(values map[string]cty.Value) {
	for name, cfg := range tc.Config.Module.Variables {
		if cfg.Inherited == nil {
			continue
		}
		if val := slotOf[chainValues](tc.store).get(addrs.RootModuleInstance.InputVariable(cfg.Inherited.Name)).effective; val.Type() != cty.NilType {
			values[name] = val
		}
	}
}
