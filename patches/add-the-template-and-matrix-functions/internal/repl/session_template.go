// SPDX-License-Identifier: MPL-2.0

package repl

import (
	"nigari/lang/template"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/opentofu/opentofu/internal/tfdiags"
)

// explainEscapes adds the hint about a forgotten $${ escape to the errors of a console line.
// The renderer adds that hint for a file, but it does not have the text of a console line.
func explainEscapes(diags tfdiags.Diagnostics, line hclsyntax.Expression) tfdiags.Diagnostics {
	for i := range diags {
		if diag := diags[i : i+1].ToHCL()[0]; template.IsBadReference(diag.Summary) && diag.Subject != nil {
			diag.Detail = template.ExplainReferenceIn(diag.Detail, *diag.Subject, line)
			diags[i] = tfdiags.Diagnostics{}.Append(diag)[0]
		}
	}
	return diags
}
