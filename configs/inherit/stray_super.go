package inherit

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/report"
	"nigari/internal/sorted"
)

// checkStraySuper refuses super in an argument or a rule, where OpenTofu would
// take it for the type of a resource.
func (c *Call) checkStraySuper() hcl.Diagnostics {
	if c.yieldsSuper {
		return nil
	}
	var diags hcl.Diagnostics
	check := func(name string, expr hcl.Expression) {
		for _, traversal := range expr.Variables() {
			if traversal.RootName() == "super" {
				diags = diags.Append(report.Error(traversal.SourceRange(), "super is not available here", fmt.Sprintf(
					"Only the default of a nested block can read super. Read var.%s here, and add this line to a variable %q block in the inherits block at %s:\n    default = super",
					c.VariableName(name), name, report.Place(c.DeclRange))))
				return
			}
		}
	}
	for _, name := range sorted.Keys(c.Arguments) {
		check(name, c.Arguments[name].Expr)
	}
	for _, name := range sorted.Keys(c.RefinedVariables) {
		for _, rule := range c.RefinedVariables[name].Rules {
			check(name, rule.Condition)
			check(name, rule.ErrorMessage)
		}
	}
	return diags
}
