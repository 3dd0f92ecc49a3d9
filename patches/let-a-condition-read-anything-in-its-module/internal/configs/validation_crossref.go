// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"slices"

	"nigari/experiments"

	"github.com/hashicorp/hcl/v2"
)

// allowCrossReferences drops OpenTofu's error for a condition that does not read its own variable,
// if the module has the flag. OpenTofu reports that while it decodes one file, and the flag may be in another.
func (m *Module) allowCrossReferences(diags hcl.Diagnostics) hcl.Diagnostics {
	if !diags.HasErrors() {
		return diags
	}
	conditions := map[hcl.Range]hcl.Expression{}
	for _, v := range m.Variables {
		for _, rule := range v.Validations {
			if rule.Condition != nil {
				conditions[rule.Condition.Range()] = rule.Condition
			}
		}
	}
	return slices.DeleteFunc(diags, func(diag *hcl.Diagnostic) bool {
		if diag.Summary != "Invalid variable validation condition" || conditions[*diag.Subject] == nil {
			return false
		}
		if m.Enables(experiments.VariableValidationCrossref) {
			return true // A condition that reads nothing at all has an error of its own.
		}
		if len(conditions[*diag.Subject].Variables()) > 0 {
			diag.Detail += "\n\nAn experiment lets a condition read anything in its module instead. " + experiments.VariableValidationCrossref.HowToEnable()
		}
		return false
	})
}
