package report

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
)

// mostOfAKind bounds the output. Each diagnostic prints its source line, so
// 10,000 mistakes on one line would print that line 10,000 times.
const mostOfAKind = 20

// omitted is the Extra of the diagnostic that stands for those left out, so
// that capping a second time adds to its count.
type omitted struct {
	kind  kind
	count int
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
	seen, shown, more := map[identity]bool{}, map[kind]int{}, map[kind]int{}
	for _, diag := range diags {
		id := identity{kind: kind{diag.Severity, diag.Summary}, detail: diag.Detail}
		if diag.Subject != nil {
			id.subject = *diag.Subject
		}
		if seen[id] {
			continue
		}
		seen[id] = true
		left, isCount := diag.Extra.(omitted)
		if !isCount {
			if shown[id.kind]++; shown[id.kind] <= mostOfAKind {
				kept = append(kept, diag)
				continue
			}
			left = omitted{id.kind, 1}
		}
		if more[left.kind] == 0 {
			crowded = append(crowded, left.kind)
		}
		more[left.kind] += left.count
	}
	for _, k := range crowded {
		kept = append(kept, &hcl.Diagnostic{
			Severity: k.severity,
			Summary:  "More problems of the same kind",
			Detail:   fmt.Sprintf("There are %d more of the kind %q. Fix those above, and run the command again to see the next.", more[k], k.summary),
			Extra:    omitted{k, more[k]},
		})
	}
	return kept
}
