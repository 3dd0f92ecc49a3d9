package describe

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/inherit"
	"nigari/configs/internal/source"
	"nigari/configs/report"
	"nigari/configs/steps"
	"nigari/internal/sorted"
	"nigari/internal/suggest"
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

type trial struct {
	*describer
	reached map[*inherit.Variable]bool
}

func (t trial) give(p place, v *inherit.Variable, in steps.Input) *refusal {
	if t.reached[v] {
		return nil
	}
	t.reached[v], p.secret = true, p.secret || v.Secret()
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
			owner := place{p.Module, p.path, p.secret || rule.owner.Secret()}
			return &refusal{t.rule(owner, rule.owner.Name, rule.Rule), "breaks the validation rule at " + report.Place(rule.DeclRange)}
		}
	}
	for _, arg := range readers.arguments {
		if r := t.pass(p, s, arg, v, handed); r != nil {
			return r
		}
	}
	if v.Base != nil && v.Layer().Find(steps.Transform) == nil && s.surelyHas(p.Called[v.Call.Name]) {
		return t.give(p.into(v.Call.Name), v.Base, handed)
	}
	return nil
}

// receive returns var.name and what is handed down, or else a problem.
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
		p.secret = p.secret || target.Secret()
		return &refusal{t.expression(p, transformStep, arg.Name, arg.Expr), "makes the argument at " + report.Place(arg.Range) + " fail"}
	case inherited == nil:
		return t.give(p.into(arg.call.Name), target, steps.Input{Value: value})
	case inherited == v:
		return t.give(p.into(arg.call.Name), target, v.Layer().Transformed(value, handed))
	}
	return nil // What is laid under the result depends on the other variable.
}

// checkCalls refuses the calls, in a module and below it, that cannot work: an
// interface would promise what no caller can have. Loading has checked the
// arguments' names, which leaves their references and constant values.
func (d *describer) checkCalls(m *source.Module) hcl.Diagnostics {
	var diags hcl.Diagnostics
	s := d.scope(m)
	for _, arg := range argumentsOf(m) {
		diags = diags.Extend(checkReferences(m, arg.Expr))
		value, _ := s.Eval(arg.Expr)
		if !value.IsWhollyKnown() || arg.inherited() != nil {
			continue
		}
		base := place{arg.call.Callee, "", d.secrets.Touches(arg.Expr.Range())}
		target := base.Variables[arg.Name]
		_, _, problem := trial{describer: d}.receive(base, target, steps.Input{Value: value})
		if problem == "" && s.surelyHas(arg.call) {
			if r := d.try(base, target, steps.Input{Value: value}); r != nil {
				problem = r.problem
			}
		}
		if problem != "" {
			diags = diags.Append(report.Error(arg.Expr.Range(), "Invalid value for input variable", fmt.Sprintf(
				"The value of %q in %s %s. No call of this module can work until that argument is changed.", arg.Name, arg.call, problem)))
		}
	}
	for _, name := range sorted.Keys(m.Variables) {
		if v := m.Variables[name]; v.Base != nil {
			exprs := v.Refinement.Computed()
			for _, rule := range v.Refinement.Rules {
				exprs = append(exprs, rule.Condition)
			}
			diags = diags.Extend(checkReferences(m, exprs...))
		}
	}
	for _, name := range sorted.Keys(m.Called) {
		diags = diags.Extend(d.checkCalls(m.Called[name].Callee))
	}
	return diags
}

// checkReferences finds, for one, a default that reads a variable which the base has dropped.
func checkReferences(m *source.Module, exprs ...hcl.Expression) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, expr := range m.WithLocals(exprs...) {
		for _, traversal := range expr.Variables() {
			if name := source.Named("var", traversal); name != "" && m.Variables[name] == nil {
				hint := m.HintUndeclared(name)
				if hint == "" {
					hint = suggest.Sentence(name, sorted.Keys(m.Variables)) + " Correct the name, or declare the variable."
				}
				diags = diags.Append(report.Error(traversal.SourceRange(), "Reference to undeclared input variable", fmt.Sprintf("This module has no variable %q.%s", name, hint)))
			}
			if name := source.Named("local", traversal); name != "" && m.Locals[name] == nil {
				diags = diags.Append(report.Error(traversal.SourceRange(), "Reference to undeclared local value", fmt.Sprintf(
					"This module has no local %q.%s Correct the name, or declare the local.", name, suggest.Sentence(name, sorted.Keys(m.Locals)))))
			}
		}
	}
	return diags
}
