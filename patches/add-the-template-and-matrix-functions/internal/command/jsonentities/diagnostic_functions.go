// SPDX-License-Identifier: MPL-2.0

package jsonentities

import (
	"nigari/experiments"
	"nigari/lang/template"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/opentofu/opentofu/internal/tfdiags"
)

// detailOf returns a diagnostic's detail as it is shown.
func detailOf(diag tfdiags.Diagnostic, sources map[string]*hcl.File) string {
	return unquoted(explained(diag, sources), diag, sources)
}

// explained returns a diagnostic's detail, with a hint if it is about one of the experimental
// functions. That is done here because every diagnostic comes through here, with its source file.
func explained(diag tfdiags.Diagnostic, sources map[string]*hcl.File) string {
	desc := diag.Description()
	if message, ok := template.Message(tfdiags.ExtraInfo[hclsyntax.FunctionCallDiagExtra](diag)); ok {
		return message
	}
	switch subject := diag.Source().Subject; {
	case desc.Summary == "Call to unknown function" && diag.FromExpr() != nil:
		if call, ok := diag.FromExpr().Expression.(*hclsyntax.FunctionCallExpr); ok {
			if keyword, ok := experiments.ForFunction(call.Name); ok {
				return desc.Detail + "\n\nAn experiment adds this function. " + keyword.HowToEnable()
			}
		}
	case template.IsBadReference(desc.Summary) && subject != nil:
		return template.ExplainReference(desc.Detail, subject.ToHCL(), sources)
	}
	return desc.Detail
}
