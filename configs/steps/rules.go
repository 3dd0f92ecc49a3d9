package steps

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"nigari/configs/block"
	"nigari/configs/internal/traverse"
	"nigari/configs/report"
)

// BrokenRules returns the rules, of this layer and those below, that are sure to
// be false for an input. It tries only rules that read nothing but their variable.
// It stops at a transforming argument or computed default, below which the value is not known,
// and at a call that may have no instance, below which the rules may never run.
func (l *Layer) BrokenRules(in Input, functions map[string]function.Function) []BrokenRule {
	var broken []BrokenRule
	for ; l != nil; l = l.Below {
		p := l.Preview(in)
		if p.Hidden || p.Err != nil {
			break
		}
		ctx := &hcl.EvalContext{
			Variables: map[string]cty.Value{"var": cty.ObjectVal(map[string]cty.Value{l.Name: p.Effective})},
			Functions: functions,
		}
		for _, step := range l.Own() {
			if step.Kind == Rule && readsOnly(step.Rule.Condition, l.Name) && isFalse(step.Rule.Condition, ctx) {
				broken = append(broken, BrokenRule{step, message(step.Rule, ctx)})
			}
		}
		if in = p.Handed; l.Find(Transform) != nil || l.Call.Repeated || l.Call.Switched {
			break
		}
	}
	return broken
}

// BrokenRule is a Rule step that is false. Its message may hold the value.
type BrokenRule struct {
	Step
	Message string
}

// CheckDefaultAgainstRules reports the rules of lower layers that the layer's own
// constant default breaks. Every caller who leaves the variable alone would fail.
func (l *Layer) CheckDefaultAgainstRules(functions map[string]function.Function) hcl.Diagnostics {
	own := l.Find(Default)
	if own == nil || l.Below == nil {
		return nil
	}
	var diags hcl.Diagnostics
	for _, rule := range l.BrokenRules(Input{}, functions) {
		if rule.Layer == l {
			continue
		}
		detail := fmt.Sprintf("This default of %q breaks the validation rule at %s, so a call that does not set the variable fails. Change the default.", l.Name, report.Place(rule.Range))
		if rule.Message != "" && !l.secret() {
			detail = rule.Message + "\n\n" + detail
		}
		diags = diags.Append(report.Error(own.Range, "Default breaks a rule of the base", detail))
	}
	return diags
}

func readsOnly(expr hcl.Expression, variable string) bool {
	return !slices.ContainsFunc(expr.Variables(), func(traversal hcl.Traversal) bool {
		return traverse.NameAfter("var", traversal) != variable
	})
}

func isFalse(condition hcl.Expression, ctx *hcl.EvalContext) bool {
	val, diags := condition.Value(ctx)
	if diags.HasErrors() {
		return false
	}
	val, _ = val.UnmarkDeep()
	val, err := convert.Convert(val, cty.Bool)
	return err == nil && val.RawEquals(cty.False)
}

func message(rule block.Rule, ctx *hcl.EvalContext) string {
	val, diags := rule.ErrorMessage.Value(ctx)
	if diags.HasErrors() || val.IsMarked() || !val.IsKnown() || val.IsNull() || val.Type() != cty.String {
		return ""
	}
	return strings.TrimSpace(val.AsString())
}
