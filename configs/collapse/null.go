package collapse

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/block"
	"nigari/configs/inherit"
	"nigari/configs/internal/traverse"
	"nigari/configs/report"
)

// compareNull judges a copy that accepts null while the base's variable has
// nullable = false. It returns why the copy must be kept, or "".
//
// The base replaces a null with its default. An inherited variable does the same
// one module earlier, so the copy can go if nothing in the wrapper would notice.
func (w *wrapper) compareNull(c *copied, own, base *inherit.Variable) string {
	if obstacle := cmp.Or(w.noticesNull(c, own, base), w.treatsNullDifferently(own, base)); obstacle != "" {
		return "it accepts null, and the base's has nullable = false; " + obstacle
	}
	c.refusesNullNow = true
	return ""
}

// noticesNull says what in the wrapper can tell a null from the base's default, or is "".
func (w *wrapper) noticesNull(c *copied, own, base *inherit.Variable) string {
	for _, read := range w.variableReads()[own.Name] {
		inOwnRule := slices.ContainsFunc(own.Rules, func(rule block.Rule) bool {
			return rule.Condition.Range().Overlaps(read) || rule.ErrorMessage.Range().Overlaps(read)
		})
		if !inOwnRule && (c.transformed || !c.argument.Range.Overlaps(read)) {
			return fmt.Sprintf("the expression at %s would no longer see the null", report.Place(read))
		}
	}
	for _, rule := range own.Rules {
		if !base.Required() && (!w.accepts(rule, own, own.Layer().Null()) || !w.accepts(rule, own, base.Default)) {
			return fmt.Sprintf("the rule at %s would check the base's default in place of the null", report.Place(rule.DeclRange))
		}
	}
	return ""
}

// treatsNullDifferently says how a caller who gives null, or nothing, would fare differently, or is "".
func (w *wrapper) treatsNullDifferently(own, base *inherit.Variable) string {
	switch {
	case base.Required() && !alwaysThere(w.call):
		return "null would be refused even while the call has no instance"
	case base.Required() && !own.Required():
		return "the base refuses null, since it has no default"
	case base.Required():
		return ""
	case own.Required():
		return "null gets the base's default, and would be refused"
	case !own.Default.IsNull() && !equalUnder(own, base.Default):
		return "null gets the base's default, and would get this one's"
	case own.Sensitive != base.Sensitive:
		return "the base's default would become sensitive"
	}
	return ""
}

// accepts reports whether a rule is sure to hold for a value of its variable.
func (w *wrapper) accepts(rule block.Rule, v *inherit.Variable, val cty.Value) bool {
	result, diags := rule.Condition.Value(&hcl.EvalContext{
		Variables: map[string]cty.Value{"var": cty.ObjectVal(map[string]cty.Value{v.Name: val})},
		Functions: w.host.Functions,
	})
	return !diags.HasErrors() && result.RawEquals(cty.True)
}

// variableReads returns the places at which the wrapper, or a test of it, reads each variable.
func (w *wrapper) variableReads() map[string][]hcl.Range {
	if w.reads == nil {
		w.reads = map[string][]hcl.Range{}
		var exprs []hcl.Expression
		for _, b := range w.Blocks {
			exprs = append(exprs, expressionsIn(b.Body)...)
		}
		for _, expr := range append(exprs, assertions()...) {
			for _, traversal := range expr.Variables() {
				name := traverse.NameAfter("var", traversal)
				w.reads[name] = append(w.reads[name], traversal.SourceRange())
			}
		}
	}
	return w.reads
}
