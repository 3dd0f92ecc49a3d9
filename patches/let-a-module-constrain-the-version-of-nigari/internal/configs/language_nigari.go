// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"fmt"

	nigari "nigari/version"

	hcVersion "github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
)

// checkNigariConstraint checks the argument nigari of a compatible_with block, which OpenTofu ignores.
func checkNigariConstraint(block *hcl.Block) hcl.Diagnostics {
	content, _, _ := block.Body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "nigari"}}})
	attr := content.Attributes["nigari"]
	if attr == nil {
		return nil
	}
	constraint, diags := decodeVersionConstraint(attr)
	if diags.HasErrors() || constraint.Required.Check(hcVersion.Must(hcVersion.NewVersion(nigari.Number))) {
		return diags
	}
	return diags.Append(&hcl.Diagnostic{
		Severity: hcl.DiagError,
		Summary:  "Incompatible module",
		Detail: fmt.Sprintf("This module needs Nigari %s, and this is Nigari v%s.\n\n"+
			"Install a release of Nigari that the constraint allows, or use a version of the module that allows this one.", constraint.Required, nigari.Number),
		Subject: &constraint.DeclRange,
		Extra:   incompatibleModuleDiagnosticExtra{}, // The module's other errors may follow from this one, and are dropped.
	})
}
