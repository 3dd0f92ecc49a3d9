package configs

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
)

// HiddenSource, as the Extra of a diagnostic, says that the line it points at
// may hold a secret. The position is shown, and the text is not.
type HiddenSource struct{}

// DiagnosticHidesSource is how the renderer recognises the marker.
func (HiddenSource) DiagnosticHidesSource() {}

func failure(subject hcl.Range, summary, detail string) *hcl.Diagnostic {
	return &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: detail, Subject: &subject}
}

// hideIf marks a diagnostic that points at the value of a secret variable.
func hideIf(secret bool, diag *hcl.Diagnostic) *hcl.Diagnostic {
	if secret {
		diag.Extra = HiddenSource{}
	}
	return diag
}

// Place names the file and line at which a range starts.
func Place(rng hcl.Range) string {
	return fmt.Sprintf("%s:%d", rng.Filename, rng.Start.Line)
}
