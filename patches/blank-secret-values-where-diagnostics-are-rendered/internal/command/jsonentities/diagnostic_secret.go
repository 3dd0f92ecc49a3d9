// SPDX-License-Identifier: MPL-2.0

package jsonentities

import (
	"os"
	"slices"
	"strings"

	"nigari/configs/secrets"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/command/jsonplan"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/lang/marks"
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
	shown.End.Byte++ // If the range ends with a line break, OpenTofu shows the next line too.
	configs.Secrets.RecordText(shown.Filename, secrets.Files{Loaded: sources, Root: readRootModule})
	if blanked := configs.Secrets.Blank(sources[shown.Filename].Bytes, shown.ToHCL(), highlight.ToHCL()); blanked != nil {
		snippet.Code, snippet.HighlightStartOffset, snippet.HighlightEndOffset = blanked.Code, blanked.HighlightStart, blanked.HighlightEnd
	}
	if !configs.Secrets.Touches(highlight.ToHCL()) {
		listed := len(snippet.Values)
		snippet.Values = slices.DeleteFunc(snippet.Values, func(value DiagnosticExpressionValue) bool {
			return configs.Secrets.IsSecretLocal(shown.Filename, localNamed(value.Traversal))
		})
		if len(snippet.Values) < listed {
			difference = nil
		}
		return snippet, difference
	}
	snippet.Values = []DiagnosticExpressionValue{}
	if strings.HasSuffix(shown.Filename, ".json") || configs.Secrets.IsUnparsed(highlight.ToHCL()) {
		snippet.Context = nil // It lists the keys that lead to the place, the secret's among them.
	}
	return snippet, nil
}

// localNamed returns the NAME in a text such as local.NAME[0], or "".
func localNamed(traversal string) string {
	rest, ok := strings.CutPrefix(traversal, "local.")
	if !ok {
		return ""
	}
	return rest[:strings.IndexAny(rest+".", ".[")]
}

// unquoted returns a diagnostic's detail without the secrets that it quotes.
func unquoted(detail string, diag tfdiags.Diagnostic, sources map[string]*hcl.File) string {
	about := &hcl.Diagnostic{Summary: diag.Description().Summary, Detail: detail}
	if highlight, _ := prepareDiagnosticRanges(diag.Source().Subject, nil); highlight != nil {
		about.Subject = highlight.ToHCL().Ptr()
	}
	if from := diag.FromExpr(); from != nil {
		about.Expression, about.EvalContext = from.Expression, from.EvalContext
	}
	return configs.Secrets.Detail(about, secrets.Files{Loaded: sources, Root: readRootModule}, func(val cty.Value) bool {
		return marks.Contains(val, marks.Sensitive) || marks.Contains(val, marks.Ephemeral)
	})
}

// readRootModule returns the text of the configuration files in the working
// directory. Loading will report any that cannot be read.
func readRootModule() map[string]*hcl.File {
	files := map[string]*hcl.File{}
	primary, override, _ := configs.NewParser(nil).ConfigDirFiles(".")
	for _, name := range slices.Concat(primary, override) {
		text, _ := os.ReadFile(name)
		files[name] = &hcl.File{Bytes: text}
	}
	return files
}
