package configs

import "github.com/hashicorp/hcl/v2"

// ExplainOverrides adds to OpenTofu's errors about a top-level block that has
// nothing to override, in a module that may inherit the name.
func ExplainOverrides(diags hcl.Diagnostics) {
	for _, diag := range diags {
		switch diag.Summary {
		case "Missing base variable declaration to override":
			diag.Extra = HiddenSource{} // The line may hold the default of an inherited secret.
			fallthrough
		case "Missing base output definition to override":
			diag.Detail += "\n\nTo change an inherited one, move this block into the inherits block of the module call."
		}
	}
}
