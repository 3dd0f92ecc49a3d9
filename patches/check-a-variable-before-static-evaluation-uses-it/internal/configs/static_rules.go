// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"context"

	"nigari/configs/block"
	"nigari/configs/steps"
	"nigari/experiments"
	"nigari/lang/template"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/lang"
	"github.com/opentofu/opentofu/internal/lang/marks"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// checkRules runs those of a variable's rules that static evaluation can decide, in a
// module with the flag, and in the wrappers that hand it down. The others, and all of
// them again, run in the graph.
func (s staticScopeData) checkRules(ctx context.Context, v *Variable, val cty.Value, earlier tfdiags.Diagnostics) tfdiags.Diagnostics {
	if earlier.HasErrors() || ctx.Value(inRule{}) != nil {
		return nil
	}
	diags := s.checkRulesAbove(ctx, v)
	if diags.HasErrors() || !s.eval.cfg.Enables(experiments.VariableValidationCrossref) {
		return diags
	}
	var rules []block.Rule
	if v.Inherited != nil {
		rules = v.Inherited.Refinement.Rules
	} else if declared := s.eval.cfg.Interface().Variables[v.Name]; declared != nil {
		rules = declared.Rules
	}

	scope := s.ruleScope(v, val)
	contextFor := func(expr hcl.Expression) *hcl.EvalContext {
		refs, diags := lang.ReferencesInExpr(addrs.ParseRef, expr)
		hclCtx, moreDiags := scope.EvalContext(context.WithValue(ctx, inRule{}, true), refs)
		if diags.HasErrors() || moreDiags.HasErrors() {
			return nil
		}
		return hclCtx
	}
	for _, rule := range rules {
		if failure := steps.CheckEarly(rule, s.givenAt(v), contextFor); failure != nil {
			diags = diags.Append(failure)
		}
	}
	return diags
}

// checkRulesAbove reads the variable in the nearest wrapper with the flag, which checks it there.
func (s staticScopeData) checkRulesAbove(ctx context.Context, v *Variable) tfdiags.Diagnostics {
	for forwarder := s.forwarder(v); forwarder != nil; forwarder = s.forwarder(v) {
		wrapper := s.eval.call.caller.config.Module
		s, v = staticScopeData{wrapper.StaticEvaluator, s.stack}, wrapper.inheritedVariable(forwarder)
		if wrapper.Enables(experiments.VariableValidationCrossref) {
			val, _, diags := s.evaluateInherited(ctx, v)
			if v.Sensitive || v.Ephemeral {
				val = val.Mark(marks.Sensitive)
			}
			return s.checkRules(ctx, v, val, tfdiags.Diagnostics{}.Append(diags))
		}
	}
	return nil
}

// givenAt returns the argument that gives a variable its value, or else its declaration.
func (s staticScopeData) givenAt(v *Variable) hcl.Range {
	if call := s.eval.call.caller.call; call != nil && call.Config != nil {
		if arguments, _ := call.Config.JustAttributes(); arguments[v.Name] != nil {
			return arguments[v.Name].Expr.Range()
		} else if call.Arguments != nil {
			return call.Arguments.From.Range()
		}
	}
	return v.DeclRange
}

// inRule is the key of a context's value. What a rule reads is not checked in its turn.
type inRule struct{}

// ruleScope returns a scope in which all that may be different at plan is unknown,
// so that a rule which reads it is undecided and not false.
func (s staticScopeData) ruleScope(v *Variable, val cty.Value) *lang.Scope {
	// A variable without a value must not bring up a prompt.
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
	scope.PureOnly, scope.Data = true, &ruleData{scope.Data, scope, s.eval.cfg, v.Name, val, map[string]cty.Value{}}
	if s.eval.cfg.Enables(experiments.TemplateFunction) {
		scope.TemplateProviders = &lang.TemplateProviders{Function: template.Undecided}
	}
	return scope
}

type ruleData struct {
	lang.Data
	scope  *lang.Scope
	module *Module

	// The rule's own variable is known already, perhaps from a prompt.
	name string
	val  cty.Value

	locals map[string]cty.Value
}

func (d *ruleData) GetInputVariable(ctx context.Context, addr addrs.InputVariable, rng tfdiags.SourceRange) (cty.Value, tfdiags.Diagnostics) {
	if addr.Name == d.name {
		return d.val, nil
	}
	return d.Data.GetInputVariable(ctx, addr, rng)
}

// GetTerraformAttr hides the workspace, which the command may be about to create or select.
func (d *ruleData) GetTerraformAttr(context.Context, addrs.TerraformAttr, tfdiags.SourceRange) (cty.Value, tfdiags.Diagnostics) {
	return cty.DynamicVal, nil
}

// GetLocalValue evaluates a local in the same scope. One that fails, or reads itself, is unknown.
func (d *ruleData) GetLocalValue(ctx context.Context, addr addrs.LocalValue, _ tfdiags.SourceRange) (cty.Value, tfdiags.Diagnostics) {
	if _, started := d.locals[addr.Name]; !started {
		d.locals[addr.Name] = cty.DynamicVal
		if local := d.module.Locals[addr.Name]; local != nil {
			if val, diags := d.scope.EvalExpr(ctx, local.Expr, cty.DynamicPseudoType); !diags.HasErrors() {
				d.locals[addr.Name] = val
			}
		}
	}
	return d.locals[addr.Name], nil
}
