// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"context"
	"maps"
	"slices"
	"strings"

	"nigari/configs/report"
	"nigari/configs/steps"
	"nigari/experiments"

	"github.com/hashicorp/hcl/v2"
)

// earlyRules is what the root module's call keeps for running validation rules in static evaluation.
//
// A command that works on stock must work with the flag, and most commands do not have the values
// of the plan. So a rule runs early only where a bad value would otherwise do or hide something:
//
//   - before a backend or the encryption of state is configured with it;
//   - before "tofu init" or "tofu get" installs a module from it;
//   - to explain why a module's source or a provider's for_each has failed.
type earlyRules struct {
	installing bool

	// origin says where a root variable was given. It is nil if the command cannot tell.
	origin func(*Variable) steps.Origin

	search *ruleSearch // nil unless falseRulesBehind is running
	inRule bool        // What a rule reads is not checked in its turn.
}

// ruleSearch gathers the false rules of the variables that an expression reads.
type ruleSearch struct {
	explaining bool // The expression has failed, so a variable's own default counts as its value.
	failures   hcl.Diagnostics
}

// Installing returns the call of a root module whose modules are about to be installed.
func (s StaticModuleCall) Installing() StaticModuleCall {
	s.early.installing = true
	return s
}

// WithOrigins returns the call of a root module that can say where its variables were given.
func (s StaticModuleCall) WithOrigins(origin func(*Variable) steps.Origin) StaticModuleCall {
	s.early.origin = origin
	return s
}

// configuresState reports whether a static expression is in a backend, cloud or encryption block.
func configuresState(expression StaticIdentifier) bool {
	return strings.HasPrefix(expression.Subject, "backend.") || strings.HasPrefix(expression.Subject, "encryption.")
}

// checkStaticFields takes the diagnostics of a module whose static expressions have been evaluated.
// A false rule takes the place of the errors about an expression that reads its variable.
func (m *Module) checkStaticFields(diags hcl.Diagnostics) hcl.Diagnostics {
	check := func(anyway bool, exprs ...hcl.Expression) bool {
		failed := slices.ContainsFunc(diags, isErrorIn(exprs))
		if !failed && !anyway {
			return true
		}
		failures := m.falseRulesBehind(exprs, failed)
		if len(failures) > 0 {
			diags = report.Cap(slices.DeleteFunc(diags, isErrorIn(exprs)).Extend(failures))
		}
		return len(failures) == 0
	}
	if !m.mayHaveEarlyRules() {
		return diags
	}
	for _, name := range slices.Sorted(maps.Keys(m.ModuleCalls)) {
		if call := m.ModuleCalls[name]; !check(m.rootCall().early.installing && m.alwaysExists(), call.staticFields()...) {
			call.SourceAddr = nil // So nothing is installed from it.
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.ProviderConfigs)) {
		if forEach := m.ProviderConfigs[name].ForEach; forEach != nil {
			check(false, forEach)
		}
	}
	return diags
}

func isErrorIn(exprs []hcl.Expression) func(*hcl.Diagnostic) bool {
	return func(diag *hcl.Diagnostic) bool {
		return diag.Severity == hcl.DiagError && diag.Subject != nil &&
			slices.ContainsFunc(exprs, func(expr hcl.Expression) bool { return expr.Range().Overlaps(*diag.Subject) })
	}
}

// explainMissingModule takes the result of loading a module. If that was not found, or is not the one that is
// installed, and its source was made from a value that a rule refuses, the rule's message replaces the diagnostics.
func (req *ModuleRequest) explainMissingModule(found *Module, diags hcl.Diagnostics) hcl.Diagnostics {
	caller := req.Call.caller
	if caller.call == nil || !diags.HasErrors() || !caller.config.Module.mayHaveEarlyRules() {
		return diags
	}
	if found != nil && !slices.ContainsFunc(diags, isErrorIn(caller.call.staticFields())) {
		return diags
	}
	if failures := caller.config.Module.falseRulesBehind(caller.call.staticFields(), true); len(failures) > 0 {
		return failures
	}
	return diags
}

// mayHaveEarlyRules reports whether the flag is on in the module, or in one that it can get values from.
func (m *Module) mayHaveEarlyRules() bool {
	if m.StaticEvaluator == nil {
		return false
	}
	caller := m.StaticEvaluator.call.caller.config
	return m.Enables(experiments.VariableValidationCrossref) || (caller != nil && caller.Module.mayHaveEarlyRules())
}

// alwaysExists reports whether no call on the way to the module has count, for_each or enabled.
func (m *Module) alwaysExists() bool {
	caller := m.StaticEvaluator.call.caller
	return caller.call == nil ||
		(caller.call.Count == nil && caller.call.ForEach == nil && caller.call.Enabled == nil && caller.config.Module.alwaysExists())
}

func (mc *ModuleCall) staticFields() []hcl.Expression {
	var exprs []hcl.Expression
	if mc.Source != nil {
		exprs = append(exprs, mc.Source)
	}
	if mc.VersionAttr != nil {
		exprs = append(exprs, mc.VersionAttr.Expr)
	}
	return exprs
}

// falseRulesBehind evaluates static expressions again, this time with the rules of all that they read.
func (m *Module) falseRulesBehind(exprs []hcl.Expression, explaining bool) hcl.Diagnostics {
	early, search := &m.rootCall().early, &ruleSearch{explaining: explaining}
	outer := early.search // A base is loaded on demand, perhaps inside another search.
	early.search = search
	defer func() { early.search = outer }()
	defer m.viewRootVariables(withoutPrompts)()
	for _, expr := range exprs {
		_, _ = m.StaticEvaluator.Evaluate(context.TODO(), expr, StaticIdentifier{Module: m.StaticEvaluator.call.addr, DeclRange: expr.Range()})
	}
	return report.Cap(search.failures)
}
