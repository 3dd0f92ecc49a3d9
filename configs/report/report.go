// Package report builds diagnostics, and keeps a flood of them readable.
package report

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
)

// Error returns an error about the source text at subject.
func Error(subject hcl.Range, summary, detail string) *hcl.Diagnostic {
	return &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: detail, Subject: &subject}
}

// Warning returns a warning about the source text at subject.
func Warning(subject hcl.Range, summary, detail string) *hcl.Diagnostic {
	return &hcl.Diagnostic{Severity: hcl.DiagWarning, Summary: summary, Detail: detail, Subject: &subject}
}

// Place names the file and line at which a range starts.
func Place(rng hcl.Range) string {
	return fmt.Sprintf("%s:%d", rng.Filename, rng.Start.Line)
}
