package configs

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
)

// HiddenSource, as the Extra of a diagnostic, says that the line it points at
// may hold a secret. The position is shown, and the text is not.
type HiddenSource struct {
	inner any // the Extra that it replaced, whose type is OpenTofu's choice
}

// DiagnosticHidesSource is how the renderer recognises the marker.
func (HiddenSource) DiagnosticHidesSource() {}

// UnwrapDiagnosticExtra is how OpenTofu finds its own Extra behind the marker.
func (h HiddenSource) UnwrapDiagnosticExtra() any { return h.inner }

func failure(subject hcl.Range, summary, detail string) *hcl.Diagnostic {
	return &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: detail, Subject: &subject}
}

// hideIf marks a diagnostic that points at the value of a secret variable.
func hideIf(secret bool, diag *hcl.Diagnostic) *hcl.Diagnostic {
	if _, hidden := diag.Extra.(HiddenSource); secret && !hidden {
		diag.Extra = HiddenSource{diag.Extra}
	}
	return diag
}

// Place names the file and line at which a range starts.
func Place(rng hcl.Range) string {
	return fmt.Sprintf("%s:%d", rng.Filename, rng.Start.Line)
}
