package steps

import (
	"cmp"
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/block"
	"nigari/configs/report"
)

// CheckEarly returns the error for a rule that is sure to be false, before its
// variable is used in a module source, backend or encryption block. context
// returns what an expression reads, or nil if static evaluation cannot tell.
func CheckEarly(rule block.Rule, subject hcl.Range, context func(hcl.Expression) *hcl.EvalContext) *hcl.Diagnostic {
	read := context(rule.Condition)
	if read == nil || !isFalse(rule.Condition, read) {
		return nil
	}
	text := ""
	if ctx := context(rule.ErrorMessage); ctx != nil {
		text = message(rule, ctx)
	}
	diag := report.Error(subject, "Invalid value for variable", fmt.Sprintf("%s\n\nThis was checked by the validation rule at %s.",
		cmp.Or(text, "The condition is false. Its error message cannot be shown, because it reads a value that is secret or not known yet."), rule.DeclRange))
	// OpenTofu lists the values that the expression read. For a bare == it would also print
	// both sides in full, secrets included, so the expression is wrapped.
	diag.Expression, diag.EvalContext = block.Wrapped{Expression: rule.Condition}, read
	return diag
}
