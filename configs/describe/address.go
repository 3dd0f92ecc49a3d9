package describe

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/tree"
	"nigari/internal/sorted"
)

// parseAddress returns the calls in a module's address. It accepts instance keys,
// and ignores them: all instances of a module have one interface.
func parseAddress(address string) ([]string, bool) {
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil, false
	}
	words := []string{traversal.RootName()}
	for _, step := range traversal[1:] {
		if attr, ok := step.(hcl.TraverseAttr); ok {
			words = append(words, attr.Name)
		} else if len(words)%2 != 0 {
			return nil, false
		}
	}
	var path []string
	for ; len(words) >= 2 && words[0] == "module"; words = words[2:] {
		path = append(path, words[1])
	}
	return path, len(words) == 0
}

func noSuchModule(parent *tree.Module, name string) hcl.Diagnostics {
	address := func(name string) string {
		return "module." + strings.Join(append(parent.Path[:len(parent.Path):len(parent.Path)], name), ".module.")
	}
	detail := fmt.Sprintf("The configuration has no %s.", address(name))
	if len(parent.Children) > 0 {
		detail += " At that level it has:"
	}
	for _, other := range sorted.Keys(parent.Children) {
		detail += "\n  " + address(other)
	}
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "No such module", Detail: detail}}
}
