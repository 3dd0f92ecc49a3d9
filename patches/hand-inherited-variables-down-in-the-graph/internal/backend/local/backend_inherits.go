// SPDX-License-Identifier: MPL-2.0

package local

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/opentofu/opentofu/internal/backend"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/tofu"
)

// dropWithheldVariables removes the values for what a root wrapper fixes or
// leaves out, and says why. As for any undeclared variable, that is an error on
// the command line, a warning in a file and nothing in the environment.
//
// It first accepts previous names, so that nobody is asked for a variable that is set under one.
func dropWithheldVariables(values map[string]backend.UnparsedVariableValue, root *configs.Module) hcl.Diagnostics {
	if root.Inheritance == nil {
		return nil
	}
	diags := backend.AcceptPreviousNames(values, root.Variables)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		diag := root.Interface().RefuseValue(name)
		if diag == nil {
			continue
		}
		val, _ := values[name].ParseVariableValue(configs.VariableParseLiteral)
		if val == nil || val.SourceType == tofu.ValueFromEnvVar {
			continue
		}
		if val.HasSourceRange() {
			diag.Severity, diag.Subject = hcl.DiagWarning, val.SourceRange.ToHCL().Ptr()
		}
		diags = diags.Append(diag)
		delete(values, name)
	}
	return diags
}
