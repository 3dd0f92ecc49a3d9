package inherit

import "github.com/hashicorp/hcl/v2"

// ExplainOverrides adds to OpenTofu's errors about a top-level block that has
// nothing to override, in a module that may inherit the name. Those errors have
// no type to know them by; testdata/inherits/override_files pins their summaries.
func ExplainOverrides(diags hcl.Diagnostics) {
	for _, diag := range diags {
		switch diag.Summary {
		case "Missing base variable declaration to override", "Missing base output definition to override":
			diag.Detail += "\n\nTo change an inherited one, move this block into the inherits block of the module call."
		}
	}
}
