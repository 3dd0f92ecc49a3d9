// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"context"

	"nigari/configs/block"
	"nigari/configs/steps"
	"nigari/experiments"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/lang"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// checkRules runs those of a variable's rules that static evaluation can decide,
// in a module with the flag. The others, and all of them again, run in the graph.
func (s staticScopeData) checkRules(ctx context.Context, v *Variable, val cty.Value, earlier tfdiags.Diagnostics) tfdiags.Diagnostics {
	if earlier.HasErrors() || !s.eval.cfg.Enables(experiments.VariableValidationCrossref) || ctx.Value(inRule{}) != nil {
		return nil
	}
	var rules []block.Rule
	if v.Inherited != nil {
		rules = v.Inherited.Refinement.Rules
	} else if declared := s.eval.cfg.Interface().Variables[v.Name]; declared != nil {
		rules = declared.Rules
	}

	// A variable without a value makes a rule undecided. It must not bring up a prompt.
	quiet, given := *s.eval, s.eval.call.vars
	quiet.call.vars = func(other *Variable) (cty.Value, hcl.Diagnostics) {
		if !other.Required() {
			return given(other)
		}
		probe := *other
		probe.Default = cty.DynamicVal
		return given(&probe)
	}
	scope := newStaticScope(&quiet, StaticIdentifier{Module: s.eval.call.addr, Subject: "the rules of var." + v.Name, DeclRange: v.DeclRange})
	scope.PureOnly, scope.Data = true, withVariable{scope.Data, v.Name, val}
	contextFor := func(expr hcl.Expression) *hcl.EvalContext {
		refs, diags := lang.ReferencesInExpr(addrs.ParseRef, expr)
		hclCtx, moreDiags := scope.EvalContext(context.WithValue(ctx, inRule{}, true), refs)
		if diags.HasErrors() || moreDiags.HasErrors() {
			return nil
		}
		return hclCtx
	}

	subject := v.DeclRange
	if call := s.eval.call.caller.call; call != nil && call.Config != nil {
		if arguments, _ := call.Config.JustAttributes(); arguments[v.Name] != nil {
			subject = arguments[v.Name].Expr.Range()
		}
	}
	var diags tfdiags.Diagnostics
	for _, rule := range rules {
		if failure := steps.CheckEarly(rule, subject, contextFor); failure != nil {
			diags = diags.Append(failure)
		}
	}
	return diags
}

// inRule is the key of a context's value. What a rule reads is not checked in its turn.
type inRule struct{}

// withVariable knows one variable already, perhaps from a prompt.
type withVariable struct {
	lang.Data
	name string
	val  cty.Value
}

func (d withVariable) GetInputVariable(ctx context.Context, addr addrs.InputVariable, rng tfdiags.SourceRange) (cty.Value, tfdiags.Diagnostics) {
	if addr.Name == d.name {
		return d.val, nil
	}
	return d.Data.GetInputVariable(ctx, addr, rng)
}
