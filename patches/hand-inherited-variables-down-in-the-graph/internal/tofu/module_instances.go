// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"context"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/opentofu/opentofu/internal/configs"
)

// surelyCalled reports whether each of the last few calls that lead to a module is known to
// have an instance. It is for the validate walk, which visits a module once in any case.
func surelyCalled(ctx context.Context, evalCtx EvalContext, module *configs.Config, calls int) bool {
	for c := module; calls > 0; c, calls = c.Parent, calls-1 {
		call := c.Parent.Module.ModuleCalls[c.Path[len(c.Path)-1]]
		if !hasInstances(ctx, call, evalCtx.WithPath(c.Parent.Path.UnkeyedInstanceShim())) {
			return false
		}
	}
	return true
}

func hasInstances(ctx context.Context, call *configs.ModuleCall, caller EvalContext) bool {
	expr, ty := call.ForEach, cty.DynamicPseudoType
	switch {
	case call.Count != nil:
		expr, ty = call.Count, cty.Number
	case call.Enabled != nil:
		expr, ty = call.Enabled, cty.Bool
	case expr == nil:
		return true
	}
	val, diags := caller.EvaluateExpr(ctx, expr, cty.DynamicPseudoType, nil)
	val, _ = val.UnmarkDeep()
	val, err := convert.Convert(val, ty)
	switch {
	case diags.HasErrors() || err != nil || !val.IsKnown() || val.IsNull():
		return false
	case ty == cty.Number:
		return val.GreaterThan(cty.Zero).True()
	case ty == cty.Bool:
		return val.True()
	}
	return val.CanIterateElements() && val.LengthInt() > 0
}

// configOf returns the root of the configuration that is being walked.
func configOf(evalCtx EvalContext) *configs.Config {
	return evalCtx.(*BuiltinEvalContext).Evaluator.Config
}
