package describe

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/inherit"
	"nigari/configs/internal/source"
	"nigari/configs/report"
	"nigari/configs/steps"
)

// refusal is the step at which a value is sure to fail.
type refusal struct {
	step
	problem string // completes "The value …", and does not hold the value
}

// try follows an input through the types, rules and arguments of a module and
// of those that it calls. It returns nil unless every call with it would fail.
func (d *describer) try(p place, v *inherit.Variable, in steps.Input) *refusal {
	t := trial{d, map[*inherit.Variable]bool{}}
	return t.give(p, v, in)
}

// trial follows one input. It tries each variable once, however many ways lead there.
type trial struct {
	*describer
	reached map[*inherit.Variable]bool
}

// give tries an input on a variable: its type, the rules and arguments that read it, and then the layer below.
func (t trial) give(p place, v *inherit.Variable, in steps.Input) *refusal {
	if t.reached[v] {
		return nil
	}
	t.reached[v], p.secret = true, p.secret || p.IsSecret(v)
	value, handed, problem := t.receive(p, v, in)
	if problem != "" {
		return &refusal{step{Kind: declarationStep, Module: p.path, Name: v.Name, Origin: originOf(v.DeclRange)}, problem}
	}
	if !value.IsKnown() {
		return nil
	}
	s, readers := t.scope(p.Module).knowing(v.Name, value), t.readersOf(p.Module, v.Name)
	for _, rule := range readers.rules {
		if holds, diags := s.Eval(rule.Condition); diags.HasErrors() || holds.RawEquals(cty.False) {
			owner := place{p.Module, p.path, p.secret || p.IsSecret(rule.owner)}
			return &refusal{t.rule(owner, rule.owner.Name, rule.Rule), "breaks the validation rule at " + report.Place(rule.DeclRange)}
		}
	}
	for _, arg := range readers.arguments {
		if r := t.pass(p, s, arg, v, handed); r != nil {
			return r
		}
	}
	for _, call := range readers.spreads {
		if r := t.spread(p, s, call); r != nil {
			return r
		}
	}
	if v.Base != nil && v.Layer().Find(steps.Transform) == nil && s.surelyHas(p.Called[v.Call.Name]) {
		return t.give(p.into(v.Call.Name), v.Base, handed)
	}
	return nil
}

// receive returns the value of var.name and what the layer hands down. The last result says why the input is refused, if it is.
func (t trial) receive(p place, v *inherit.Variable, in steps.Input) (cty.Value, steps.Input, string) {
	preview := v.Layer().Preview(in)
	value, handed, refused := preview.Effective, preview.Handed, preview.Err != nil
	if v.Base != nil {
		var diags hcl.Diagnostics
		value, handed, diags = v.Evaluate(in, t.scope(p.Module))
		refused = diags.HasErrors()
	}
	if !refused {
		return value, handed, ""
	}
	problem := fmt.Sprintf("does not suit the variable %q, declared at %s", v.Name, report.Place(v.DeclRange))
	if preview.Err != nil && !p.secret {
		problem += ": " + preview.Err.Error()
	}
	return value, handed, problem
}

// pass tries an argument that reads v.
func (t trial) pass(p place, s *scope, arg argument, v *inherit.Variable, handed steps.Input) *refusal {
	if !s.surelyHas(arg.call) {
		return nil
	}
	target := arg.call.Callee.Variables[arg.Name]
	value, diags := s.Eval(arg.Expr)
	switch inherited := arg.inherited(); {
	case diags.HasErrors():
		p.secret = p.secret || arg.call.Callee.IsSecret(target)
		return &refusal{t.expression(p, transformStep, arg.Name, arg.Expr), "makes the argument at " + report.Place(arg.Range) + " fail"}
	case inherited == nil:
		return t.give(p.into(arg.call.Name), target, steps.Input{Value: value})
	case inherited == v:
		return t.give(p.into(arg.call.Name), target, v.Layer().Transformed(value, handed))
	}
	return nil // The argument transforms another variable, whose value is not known here.
}

// spread tries an arguments block that reads the variable which s knows.
func (t trial) spread(p place, s *scope, call *source.Call) *refusal {
	if !s.surelyHas(call) {
		return nil
	}
	values, diags := s.spread(call)
	if diags.HasErrors() {
		return &refusal{t.from(p, call), "makes the arguments block at " + report.Place(call.From.Range()) + " fail"}
	}
	for _, target := range setByBlock(call) {
		var in steps.Input
		if value, set := values.Of(target.Name); set {
			in.Value, _ = value.UnmarkDeep()
		}
		if r := t.give(p.into(call.Name), target, in); r != nil {
			return r
		}
	}
	return nil
}
