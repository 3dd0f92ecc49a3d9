// SPDX-License-Identifier: MPL-2.0

package jsonentities

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/opentofu/opentofu/internal/command/jsonplan"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// sourceHider is the Extra of a diagnostic that asks for its whole line to be hidden.
type sourceHider interface {
	DiagnosticHidesSource()
}

// withoutSecrets blanks the secret values in a diagnostic's source text. If it
// is about such a value, what it says of the values that it met goes too.
func withoutSecrets(diag tfdiags.Diagnostic, sources map[string]*hcl.File, snippet *DiagnosticSnippet, difference *jsonplan.Change) (*DiagnosticSnippet, *jsonplan.Change) {
	if snippet == nil {
		return snippet, difference
	}
	if tfdiags.ExtraInfo[sourceHider](diag) != nil {
		snippet.Code, snippet.HighlightStartOffset, snippet.HighlightEndOffset = "(not shown, because it may hold a secret)", 0, 0
		return snippet, nil
	}
	// A difference holds both sides of a comparison in full, and only flags their secrets.
	if difference != nil && configs.Secrets.HoldsSecrets() && strings.Contains(string(difference.BeforeSensitive)+string(difference.AfterSensitive), "true") {
		difference = nil
	}
	highlight, shown := prepareDiagnosticRanges(diag.Source().Subject, diag.Source().Context)
	if blanked := configs.Secrets.Blank(sources[shown.Filename].Bytes, shown.ToHCL(), highlight.ToHCL()); blanked != nil {
		snippet.Code, snippet.HighlightStartOffset, snippet.HighlightEndOffset = blanked.Code, blanked.HighlightStart, blanked.HighlightEnd
	}
	if !configs.Secrets.Touches(highlight.ToHCL()) {
		return snippet, difference
	}
	snippet.Values = []DiagnosticExpressionValue{}
	if strings.HasSuffix(shown.Filename, ".json") {
		snippet.Context = nil // It lists the keys that lead to the place, the secret's among them.
	}
	return snippet, nil
}

// unquoted returns a diagnostic's detail without the secrets that a function quotes.
func unquoted(detail string, diag tfdiags.Diagnostic, sources map[string]*hcl.File) string {
	subject := diag.Source().Subject
	if subject == nil || sources[subject.Filename] == nil || tfdiags.ExtraInfo[hclsyntax.FunctionCallDiagExtra](diag) == nil {
		return detail
	}
	return configs.Secrets.Unquote(detail, sources[subject.Filename].Bytes, subject.ToHCL())
}
