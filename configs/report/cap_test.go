package report

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
)

// many returns diagnostics of one kind, on the lines from first to last.
func many(build func(hcl.Range, string, string) *hcl.Diagnostic, summary string, first, last int) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for line := first; line <= last; line++ {
		diags = append(diags, build(hcl.Range{Filename: "main.tf", Start: hcl.Pos{Line: line}}, summary, "Why."))
	}
	return diags
}

func more(severity hcl.DiagnosticSeverity, count int) hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: severity, Summary: "More problems of the same kind",
		Detail: fmt.Sprintf("There are %d more of the kind \"A\". Fix those above, and run the command again to see the next.", count)}}
}

func TestCap(t *testing.T) {
	placeless := func(detail string) hcl.Diagnostics {
		return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "A", Detail: detail}}
	}
	type parts = []hcl.Diagnostics
	for name, c := range map[string]struct{ in, want parts }{
		"none":            {},
		"at the limit":    {parts{many(Error, "A", 1, 20)}, parts{many(Error, "A", 1, 20)}},
		"a flood":         {parts{many(Error, "A", 1, 10000)}, parts{many(Error, "A", 1, 20), more(hcl.DiagError, 9980)}},
		"repeats":         {parts{many(Error, "A", 1, 20), many(Error, "A", 1, 20)}, parts{many(Error, "A", 1, 20)}},
		"without a place": {parts{placeless("x"), placeless("y"), placeless("x")}, parts{placeless("x"), placeless("y")}},
		"another kind after a flood": {parts{many(Error, "A", 1, 25), many(Error, "B", 1, 1)},
			parts{many(Error, "A", 1, 20), many(Error, "B", 1, 1), more(hcl.DiagError, 5)}},
		"warnings hide no error": {parts{many(Warning, "A", 1, 22), many(Error, "A", 1, 1)},
			parts{many(Warning, "A", 1, 20), many(Error, "A", 1, 1), more(hcl.DiagWarning, 2)}},
		"capped twice": {parts{Cap(many(Error, "A", 1, 25)), Cap(many(Error, "A", 26, 55))},
			parts{many(Error, "A", 1, 20), more(hcl.DiagError, 35)}},
		"one flood, from two calls of a wrapper": {parts{Cap(many(Error, "A", 1, 25)), Cap(many(Error, "A", 1, 25))},
			parts{many(Error, "A", 1, 20), more(hcl.DiagError, 5)}},
	} {
		if diff := cmp.Diff(lines(slices.Concat(c.want...)), lines(Cap(slices.Concat(c.in...)))); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func lines(diags hcl.Diagnostics) []string {
	var lines []string
	for _, diag := range diags {
		lines = append(lines, fmt.Sprint(diag.Severity, diag))
	}
	return lines
}
