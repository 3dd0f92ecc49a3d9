// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"cmp"
	"context"
	"fmt"

	"nigari/configs/arguments"
	"nigari/configs/inherit"
	"nigari/configs/steps"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// OpenTofu gives each variable two nodes. The input node evaluates the argument, in the caller's scope.
// The reference node runs the rules, in the scope of the variable's own module.
//
// An inherited variable is worked out in its reference node, because its defaults may read the wrapper's
// other values. Its input node only records what the caller gave, and the base's input node picks up what
// the reference node hands down.

func setVariableValue(evalCtx EvalContext, addr addrs.AbsInputVariableInstance, val cty.Value) {
	if addr.Module.IsRoot() {
		evalCtx.SetRootModuleArgument(addr.Variable, val)
		return
	}
	parent, call := addr.Module.CallInstance()
	evalCtx.WithPath(parent).SetModuleCallArgument(call, addr.Variable, val)
}

// isForwarded reports whether the wrapper hands this variable down as it is.
func (n *nodeModuleVariable) isForwarded() bool {
	_, ok := n.Expr.(*inherit.Forward)
	return ok
}

func (n *nodeModuleVariable) evalForwarded(ctx context.Context, evalCtx EvalContext, validating bool) (cty.Value, error) {
	forward := n.Expr.(*inherit.Forward)
	in := chainsOf(evalCtx).get(n.Addr.Module[:len(n.Addr.Module)-1-forward.Past].InputVariable(forward.Variable.Name)).handed
	if validating && !surelyCalled(ctx, evalCtx, configOf(evalCtx).DescendentForInstance(n.Addr.Module), 1+forward.Past) {
		// The plan checks the value, in the instances that the base turns out to have.
		in.Value, in.Forwarded = cty.DynamicVal, in.Forwarded || !in.IsSet()
	}
	raw := &InputValue{Value: in.Value, SourceType: ValueFromConfig, SourceRange: tfdiags.SourceRangeFromHCL(in.Origin.Range)}
	val, diags := acceptChainInput(evalCtx, n.Addr, raw, n.Config, in)
	return val, diags.ErrWithWarnings()
}

// acceptInput stands in for prepareFinalInputVariableValue, for a value that may start or continue a chain
// of wrappers. expr is the argument that gave the value, and is nil for a root variable.
func acceptInput(evalCtx EvalContext, addr addrs.AbsInputVariableInstance, raw *InputValue, cfg *configs.Variable, expr hcl.Expression) (cty.Value, tfdiags.Diagnostics) {
	if transform, ok := expr.(*inherit.Transform); ok {
		in := chainsOf(evalCtx).get(addr.Module.Parent().InputVariable(transform.Variable.Name)).handed
		in.Input = transform.Input(raw.Value, in.Input)
		return acceptChainInput(evalCtx, addr, raw, cfg, in)
	}
	if cfg.Inherited == nil {
		return prepareFinalInputVariableValue(addr, raw, cfg)
	}
	// A deprecated root variable has had its warning before the walk, and one that may not be set gets none.
	_, possible := expr.(arguments.Possible)
	in := steps.Input{Value: raw.Value, Origin: InputOrigin(raw, cfg), Forwarded: addr.Module.IsRoot() || possible}
	start := &chainStart{addr: addr, name: cfg.Inherited.CurrentName(), isSet: in.IsSet(), variable: cfg.Inherited}
	if named, ok := expr.(inherit.Named); ok {
		start.name = named.Name
	} else if in.IsSet() {
		start.name = cmp.Or(cfg.Inherited.GivenAs, start.name)
	}
	return acceptChainInput(evalCtx, addr, raw, cfg, chainInput{in, start})
}

func acceptChainInput(evalCtx EvalContext, addr addrs.AbsInputVariableInstance, raw *InputValue, cfg *configs.Variable, in chainInput) (cty.Value, tfdiags.Diagnostics) {
	chainsOf(evalCtx).set(addr, chainValue{given: in})
	if cfg.Inherited != nil {
		return cty.UnknownVal(cfg.Type), nil
	}
	val, diags := prepareFinalInputVariableValue(addr, raw, cfg)
	if diags.HasErrors() {
		diags = tfdiags.Diagnostics{}.Append(in.start.explain(toHCL(diags)))
	}
	return val, diags
}

// InputOrigin says where a variable was given its value, for the errors about it.
func InputOrigin(raw *InputValue, cfg *configs.Variable) steps.Origin {
	origin, name := steps.Origin{Range: cfg.DeclRange}, cfg.Name
	if cfg.Inherited != nil {
		name = cmp.Or(cfg.Inherited.GivenAs, name)
	}
	switch {
	case raw.HasSourceRange():
		origin.Range = raw.SourceRange.ToHCL()
	case raw.SourceType == ValueFromCLIArg:
		origin.Outside = fmt.Sprintf(`set using -var="%s=..."`, name)
	case raw.SourceType == ValueFromEnvVar:
		origin.Outside = fmt.Sprintf("set using the TF_VAR_%s environment variable", name)
	case raw.SourceType == ValueFromInput:
		origin.Outside = "set using an interactive prompt"
	case raw.SourceType == ValueFromPlan:
		origin.Outside = "recorded in the plan"
	}
	return origin
}
