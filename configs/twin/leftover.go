package twin

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// ExplainLeftovers adds the cause to each error about a twin whose source is gone, among the errors of the module in a folder.
// After a source is renamed, Nigari reads its old twin as well, and finds every block twice.
func ExplainLeftovers(dir string, diags hcl.Diagnostics) {
	if !diags.HasErrors() {
		return
	}
	names := Files(dir)
	if !slices.ContainsFunc(names, IsSource) {
		return
	}
	for _, name := range names {
		if slices.Contains(names, SourceFor(name)) {
			continue
		}
		text, _ := os.ReadFile(name) // Loading has reported a file that cannot be read.
		if _, generated := Read(text); !generated {
			continue
		}
		for _, diag := range diags {
			if diag.Subject != nil && diag.Subject.Filename == name || strings.Contains(diag.Detail, " "+name+":") {
				diag.Detail += fmt.Sprintf("\n\n%s is a generated twin whose source, %s, is gone, so Nigari reads it too. "+
					"If you have renamed that source, run \"tofu expand -beside\", which deletes the old twin.", name, filepath.Base(SourceFor(name)))
			}
		}
	}
}
