package secrets

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// HiddenSource, as the Extra of a diagnostic, says that the line it points at
// may hold a secret. The position is shown, and the text is not. It is for
// programs that keep no [Ledger].
type HiddenSource struct {
	inner any // the Extra that it replaced, whose type is OpenTofu's choice
}

// DiagnosticHidesSource is how the renderer recognises the marker.
func (HiddenSource) DiagnosticHidesSource() {}

// UnwrapDiagnosticExtra is how OpenTofu finds its own Extra behind the marker.
func (h HiddenSource) UnwrapDiagnosticExtra() any { return h.inner }

// HideLine gives a diagnostic the [HiddenSource] marker.
func HideLine(diag *hcl.Diagnostic) {
	if _, hidden := diag.Extra.(HiddenSource); !hidden {
		diag.Extra = HiddenSource{diag.Extra}
	}
}

// SharesLine reports whether a range is on a line with a secret expression.
func (l *Ledger) SharesLine(rng hcl.Range) bool {
	return slices.ContainsFunc(l.hidden(rng.Filename), func(s span) bool { return s.firstLine <= rng.End.Line && rng.Start.Line <= s.lastLine })
}
