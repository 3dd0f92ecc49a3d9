// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"nigari/configs/block"
	"nigari/configs/report"
	"nigari/configs/steps"
	"nigari/experiments"
	"nigari/lang/template"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/lang"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// checkRules runs those of a variable's rules that static evaluation can decide, in a
// module with the flag, and in the wrappers that hand it down. The others, and all of
// them again, run in the graph. [earlyRules] says when it runs any.
func (s staticScopeData) checkRules(ctx context.Context, v *Variable, earlier tfdiags.Diagnostics) hcl.Diagnostics {
	if s.eval.cfg.StaticEvaluator == nil || earlier.HasErrors() {
		return nil
	}
	early := &s.eval.cfg.rootCall().early
	if early.inRule || (early.search == nil && !configuresState(s.stack[0])) {
		return nil
	}
	early.inRule = true
	defer func() { early.inRule = false }()
	failures := s.falseRules(ctx, v)
	if early.search != nil {
		early.search.failures = early.search.failures.Extend(failures)
		return nil
	}
	return failures
}

// falseRules checks the outermost wrapper first, and stops at the first layer with a false rule.
func (s staticScopeData) falseRules(ctx context.Context, v *Variable) hcl.Diagnostics {
	module := s.eval.cfg
	if forwarder := s.forwarder(v); forwarder != nil {
		wrapper := s.eval.call.caller.config.Module
		if failures := (staticScopeData{wrapper.StaticEvaluator, s.stack}).falseRules(ctx, wrapper.inheritedVariable(forwarder)); len(failures) > 0 {
			return failures
		}
	}
	if !module.Enables(experiments.VariableValidationCrossref) {
		return nil
	}
	var rules []block.Rule
	if v.Inherited != nil {
		rules = v.Inherited.Refinement.Rules
	} else if declared := module.Interface().Variables[v.Name]; declared != nil {
		rules = declared.Rules
	}
	var failures hcl.Diagnostics
	for _, rule := range rules {
		if failure := s.checkRule(ctx, v, rule); failure != nil {
			failures = failures.Append(failure)
		}
	}
	return failures
}

// checkRule evaluates a rule in a scope where all that may be different at plan is unknown,
// so that a rule which reads it is undecided and not false.
func (s staticScopeData) checkRule(ctx context.Context, v *Variable, rule block.Rule) *hcl.Diagnostic {
	module, root := s.eval.cfg, s.eval.cfg.rootCall()
	data := &ruleData{module: module, own: v.Name, locals: map[string]cty.Value{}, origins: map[string]steps.Origin{}}
	data.ownMayDefault = root.early.search != nil && root.early.search.explaining
	defer module.viewRootVariables(data.onlyGiven)()

	data.scope = newStaticScope(module.StaticEvaluator, StaticIdentifier{Module: s.eval.call.addr, Subject: "the rules of var." + v.Name, DeclRange: v.DeclRange})
	data.Data, data.scope.Data, data.scope.PureOnly = data.scope.Data, data, true
	if module.Enables(experiments.TemplateFunction) {
		data.scope.TemplateProviders = &lang.TemplateProviders{Function: template.Undecided}
	}
	failure := steps.CheckEarly(rule, s.givenAt(v), func(expr hcl.Expression) *hcl.EvalContext {
		refs, diags := lang.ReferencesInExpr(addrs.ParseRef, expr)
		hclCtx, moreDiags := data.scope.EvalContext(ctx, refs)
		if diags.HasErrors() || moreDiags.HasErrors() {
			return nil
		}
		return hclCtx
	})
	if failure == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(data.origins)) {
		switch origin := data.origins[name]; {
		case name == s.rootName(v) && origin.Range.Filename != "":
			failure.Subject, failure.Detail = &origin.Range, failure.Detail+origin.Note()
		case origin.Outside != "":
			failure.Detail += fmt.Sprintf("\n\nThe root module's var.%s was %s.", name, origin.Outside)
		case origin.Range.Filename != "":
			failure.Detail += fmt.Sprintf("\n\nThe root module's var.%s was set at %s.", name, report.Place(origin.Range))
		}
	}
	return failure
}

// rootName returns the name of the root module's variable that v is, or that is handed down to v.
func (s staticScopeData) rootName(v *Variable) string {
	caller := s.eval.call.caller.config
	if caller == nil {
		return v.Name
	}
	if forwarder := s.forwarder(v); forwarder != nil {
		return staticScopeData{caller.Module.StaticEvaluator, s.stack}.rootName(caller.Module.inheritedVariable(forwarder))
	}
	return ""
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

// ruleData is what a rule reads in static evaluation.
type ruleData struct {
	lang.Data
	scope  *lang.Scope
	module *Module
	locals map[string]cty.Value

	// own is the name of the rule's variable. With ownMayDefault, it has the value that this
	// command uses even if that comes from a default. readingOwn is true while that is worked out.
	own                       string
	ownMayDefault, readingOwn bool

	// origins says where each root variable that the rule has read was given.
	origins map[string]steps.Origin
}

// onlyGiven is a view of the root module's variables in which one that this command was not
// given is unknown, and does not have its default. The plan may be given a value for it.
func (d *ruleData) onlyGiven(given StaticModuleVariables) StaticModuleVariables {
	return func(v *Variable) (cty.Value, hcl.Diagnostics) {
		probe := *v
		probe.Default = unsetProbe
		val, diags := given(&probe)
		switch originOf := d.module.rootCall().early.origin; {
		case diags.HasErrors():
			return cty.DynamicVal, nil
		case !val.Type().Equals(unsetProbe.Type()):
			if originOf != nil {
				d.origins[v.Name] = originOf(v)
			}
			return val, nil
		case d.readingOwn && d.ownMayDefault && !v.Required():
			d.origins[v.Name] = steps.Origin{Range: v.DeclRange, Outside: "taken from its default. To give another, use -var or a .tfvars file"}
			return v.Default, nil
		}
		return cty.DynamicVal, nil
	}
}

func (d *ruleData) GetInputVariable(ctx context.Context, addr addrs.InputVariable, rng tfdiags.SourceRange) (cty.Value, tfdiags.Diagnostics) {
	d.readingOwn = addr.Name == d.own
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
