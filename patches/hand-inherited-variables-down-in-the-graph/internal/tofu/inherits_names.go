// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"fmt"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// The functions here put errors in the terms of a wrapper's caller, who may know neither the base nor its names.

// note returns the paragraph that ends an error about the value: which call gave it, and under which name.
func (s *chainStart) note() string {
	switch root := s.addr.Module.IsRoot(); {
	case s.name == "":
		return ""
	case root && s.isSet:
		return fmt.Sprintf("\n\nThe root module's variable is set as %q.", s.name)
	case root:
		return fmt.Sprintf("\n\nThe root module's variable %q is not set, so the value comes from a default.", s.name)
	case s.isSet && !s.isRenamed():
		return fmt.Sprintf("\n\nThe call %s sets this variable.", s.addr.Module)
	case s.isSet:
		return fmt.Sprintf("\n\nThe call %s sets this variable as %q.", s.addr.Module, s.name)
	default:
		return fmt.Sprintf("\n\nThe call %s does not set this variable, which it would set as %q.", s.addr.Module, s.name)
	}
}

// isRenamed reports whether some layer knows the variable by another name than the caller does.
func (s *chainStart) isRenamed() bool {
	for v := s.variable; v != nil; v = v.Base {
		if v.Name != s.name || v.CurrentName() != s.name {
			return true
		}
	}
	return false
}

// valueErrors are the summaries of the errors for a value that a variable's type or settings refuse. They have no type to know them by.
var valueErrors = []string{"Invalid value for input variable", "Required variable not set", "Variable does not allow ephemeral value"}

// explain adds the note to those errors.
func (s *chainStart) explain(diags hcl.Diagnostics) hcl.Diagnostics {
	for _, diag := range diags {
		if slices.Contains(valueErrors, diag.Summary) {
			diag.Detail += s.note()
		}
	}
	return diags
}

// suggestOutputs adds the wrapper's name to HCL's error for an output that is read by a base's name.
func suggestOutputs(config *configs.Config, diags tfdiags.Diagnostics) tfdiags.Diagnostics {
	hints := sync.OnceValue(config.OutputHints)
	for i, diag := range diags {
		summary, subject := diag.Description().Summary, diag.Source().Subject
		if subject == nil || summary != "Unsupported attribute" && summary != "Invalid index" {
			continue
		}
		if hint := hints()[subject.ToHCL()]; hint != "" {
			explained := toHCL(diags[i : i+1])[0]
			explained.Detail += hint
			diags[i] = tfdiags.Diagnostics{}.Append(explained)[0]
		}
	}
	return diags
}
