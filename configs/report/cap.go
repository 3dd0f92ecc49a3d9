package report

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
)

// mostOfAKind bounds the output. Each diagnostic prints its source line, so
// 10,000 mistakes on one line would print that line 10,000 times.
const mostOfAKind = 20

// omitted is the Extra of the diagnostic that stands for those left out, so
// that capping a second time counts each of them once.
type omitted struct {
	diags hcl.Diagnostics
}

type kind struct {
	severity hcl.DiagnosticSeverity
	summary  string
}

// Cap drops exact repeats, keeps the first few diagnostics of each summary,
// and ends with one for each summary that says how many more there are.
func Cap(diags hcl.Diagnostics) hcl.Diagnostics {
	type identity struct {
		kind
		detail  string
		subject hcl.Range
	}
	var kept hcl.Diagnostics
	var crowded []kind
	var all hcl.Diagnostics
	for _, diag := range diags {
		if left, ok := diag.Extra.(*omitted); ok {
			all = append(all, left.diags...)
		} else {
			all = append(all, diag)
		}
	}
	seen, shown, more := map[identity]bool{}, map[kind]int{}, map[kind]hcl.Diagnostics{}
	for _, diag := range all {
		id := identity{kind: kind{diag.Severity, diag.Summary}, detail: diag.Detail}
		if diag.Subject != nil {
			id.subject = *diag.Subject
		}
		if seen[id] {
			continue
		}
		seen[id] = true
		if shown[id.kind]++; shown[id.kind] <= mostOfAKind {
			kept = append(kept, diag)
			continue
		}
		if len(more[id.kind]) == 0 {
			crowded = append(crowded, id.kind)
		}
		more[id.kind] = append(more[id.kind], diag)
	}
	for _, k := range crowded {
		kept = append(kept, &hcl.Diagnostic{
			Severity: k.severity,
			Summary:  "More problems of the same kind",
			Detail:   fmt.Sprintf("There are %d more of the kind %q. Fix those above, and run the command again to see the next.", len(more[k]), k.summary),
			Extra:    &omitted{more[k]},
		})
	}
	return kept
}
