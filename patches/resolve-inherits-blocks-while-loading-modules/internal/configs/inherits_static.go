// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"cmp"
	"context"
	"reflect"

	"nigari/configs/inherit"
	"nigari/configs/steps"
	"nigari/experiments"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/tfdiags"
)

// lookupVariable also finds an inherited variable while the bases still load.
func (m *Module) lookupVariable(name string) (*Variable, bool) {
	v, ok := m.Variables[name]
	if ok || len(m.InheritingCalls()) == 0 {
		return v, ok
	}
	if inherited := m.Interface().Lookup(name); inherited != nil {
		return m.inheritedVariable(inherited), true
	}
	return nil, false
}

// awaitsBases reports whether the module may yet inherit variables. A selective
// load has no calls, so there the flag alone has to tell.
func (m *Module) awaitsBases() bool {
	if len(m.InheritingCalls()) > 0 {
		return !m.Inheritance.loading
	}
	return m.Enables(experiments.ModuleInherits) && len(m.ModuleCalls) == 0 && (m.Backend != nil || m.CloudConfig != nil || m.Encryption != nil)
}

func (s staticScopeData) tooEarly(name string, rng tfdiags.SourceRange) *hcl.Diagnostic {
	return inherit.TooEarly(name, s.stack[0].Subject, rng.ToHCL())
}

// givenValue returns the value that the caller gives a variable, or else its default.
// It stands in for s.eval.call.vars, which knows nothing of wrappers and bases.
func (s staticScopeData) givenValue(ctx context.Context, v *Variable) (cty.Value, hcl.Diagnostics) {
	switch {
	case v.Inherited != nil:
		effective, _, diags := s.evaluateInherited(ctx, v)
		return effective, diags
	case s.forwarder(v) == nil:
		return s.eval.call.vars(v)
	}
	in, diags := s.input(ctx, v)
	if !in.IsSet() {
		return v.Default, diags
	}
	return in.Value, diags
}

func (s staticScopeData) evaluateInherited(ctx context.Context, v *Variable) (cty.Value, steps.Input, hcl.Diagnostics) {
	given, diags := s.input(ctx, v)
	if diags.HasErrors() {
		return cty.DynamicVal, given, diags
	}
	module := s.eval.cfg.Inheritance
	if module.evaluating[v.Name] { // Other cycles were refused on decoding.
		return cty.DynamicVal, given, v.Inherited.Layer().SuperCycle()
	}
	if module.evaluating == nil {
		module.evaluating = map[string]bool{}
	}
	module.evaluating[v.Name] = true
	defer delete(module.evaluating, v.Name)
	return v.Inherited.Evaluate(given, staticWrapper{ctx: ctx, eval: s.eval, name: v.Name})
}

// forwarder returns the caller's variable that is handed down to v, if any.
func (s staticScopeData) forwarder(v *Variable) *inherit.Variable {
	if call := s.eval.call.caller.call; call != nil && call.Inherits != nil {
		return call.Inherits.Forwarder(v.Name)
	}
	return nil
}

// unsetProbe is a value that no caller can give. A StaticModuleVariables function returns the default of
// a variable that is not set. So to learn whether one is set, we ask about a copy that has this as its default.
var unsetProbe = cty.NullVal(cty.Capsule("unset", reflect.TypeFor[struct{}]()))

// input returns what the module's caller gives for v, before any default.
func (s staticScopeData) input(ctx context.Context, v *Variable) (steps.Input, hcl.Diagnostics) {
	caller := s.eval.call.caller
	if forwarder := s.forwarder(v); forwarder != nil {
		wrapper := staticScopeData{caller.config.Module.StaticEvaluator, s.stack}
		_, handed, diags := wrapper.evaluateInherited(ctx, caller.config.Module.inheritedVariable(forwarder))
		return handed, diags
	}

	probe := *v
	probe.Name = s.givenName(v)
	if !v.Required() {
		probe.Default = unsetProbe
	}
	val, diags := s.eval.call.vars(&probe)
	if diags.HasErrors() || val.Type().Equals(unsetProbe.Type()) {
		return steps.Input{}, diags
	}
	in := steps.Input{Value: val, Origin: steps.Origin{Range: v.DeclRange}}
	if caller.call != nil && caller.call.Config != nil {
		if arguments, _ := caller.call.Config.JustAttributes(); arguments[probe.Name] != nil {
			in.Origin.Range = arguments[probe.Name].Expr.Range()
		}
	}
	return in, diags
}

// givenName returns the name under which the caller sets a variable that may have previous names. Some callers
// give an unknown value for every name that they may set, so a name with any other value goes before those.
func (s staticScopeData) givenName(v *Variable) string {
	if v.Inherited == nil || len(v.Inherited.Previous) == 0 {
		return v.Name
	}
	possible, probe := "", *v
	probe.Default = unsetProbe
	for _, probe.Name = range v.Inherited.Names() {
		switch val, diags := s.eval.call.vars(&probe); {
		case diags.HasErrors():
			return probe.Name
		case !val.IsKnown():
			possible = cmp.Or(possible, probe.Name)
		case !val.Type().Equals(unsetProbe.Type()):
			return probe.Name
		}
	}
	return cmp.Or(possible, v.Name)
}

// staticWrapper implements nigari/configs/steps.NestedScope. Each default starts a
// new stack of references, so evaluateInherited has to watch for cycles.
type staticWrapper struct {
	InheritanceMarks
	ctx  context.Context
	eval *StaticEvaluator
	name string
}

func (w staticWrapper) Eval(expr hcl.Expression) (cty.Value, hcl.Diagnostics) {
	return w.eval.Evaluate(w.ctx, expr, StaticIdentifier{Module: w.eval.call.addr, Subject: "the default of var." + w.name, DeclRange: expr.Range()})
}

func (w staticWrapper) Below(name string) steps.Scope {
	base := w.eval.cfg.Inheritance.bases[w.eval.cfg.ModuleCalls[name].Inherits]
	if base == nil || base.StaticEvaluator == nil {
		return nil
	}
	return staticWrapper{ctx: w.ctx, eval: base.StaticEvaluator, name: w.name}
}
