package describe

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/internal/source"
	"nigari/configs/report"
	"nigari/configs/steps"
	"nigari/internal/sorted"
)

// checkCalls refuses the calls, in a module and below it, that cannot work: an
// interface would promise what no caller can have. Loading has checked the names
// of the arguments that are written, which leaves their constant values.
func (d *describer) checkCalls(m *source.Module) hcl.Diagnostics {
	var diags hcl.Diagnostics
	s := d.scope(m)
	for _, arg := range argumentsOf(m) {
		if arg.inherited() == nil {
			value, _ := s.Eval(arg.Expr)
			diags = diags.Extend(d.checkValue(s, arg.call, arg.Name, value, arg.Expr.Range()))
		}
	}
	for _, name := range sorted.Keys(m.Called) {
		call := m.Called[name]
		if call.From != nil {
			diags = diags.Extend(d.checkFrom(s, call))
		}
		diags = diags.Extend(d.checkCalls(call.Callee))
	}
	return diags
}

func (d *describer) checkFrom(s *scope, call *source.Call) hcl.Diagnostics {
	values, diags := s.spread(call)
	for _, target := range setByBlock(call) {
		if value, set := values.Of(target.Name); set {
			value, _ = value.UnmarkDeep()
			diags = diags.Extend(d.checkValue(s, call, target.Name, value, call.From.Range()))
		}
	}
	return diags
}

func (d *describer) checkValue(s *scope, call *source.Call, name string, value cty.Value, at hcl.Range) hcl.Diagnostics {
	if !value.IsWhollyKnown() {
		return nil
	}
	base, target := place{call.Callee, "", d.secrets.Touches(at)}, call.Callee.Variables[name]
	_, _, problem := trial{describer: d}.receive(base, target, steps.Input{Value: value})
	if problem == "" && s.surelyHas(call) {
		if r := d.try(base, target, steps.Input{Value: value}); r != nil {
			problem = r.problem
		}
	}
	if problem == "" {
		return nil
	}
	return hcl.Diagnostics{report.Error(at, "Invalid value for input variable", fmt.Sprintf(
		"The value of %q in %s %s. No call of this module can work until that argument is changed.", name, call, problem))}
}
