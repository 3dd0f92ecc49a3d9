// Package traverse reads the names in a reference. For the traversal var.tags["Team"]:
//
//	NameAfter("var", traversal)    is "tags"
//	NameAfter("local", traversal)  is ""
//	Name(traversal[2])             is "Team"
package traverse

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// NameAfter returns the NAME in a traversal that starts with root.NAME or
// root["NAME"], and "" for any other traversal.
func NameAfter(root string, traversal hcl.Traversal) string {
	if len(traversal) < 2 || traversal.RootName() != root {
		return ""
	}
	return Name(traversal[1])
}

// Name returns the NAME in a step such as .NAME or ["NAME"], and "" for any other step.
func Name(step hcl.Traverser) string {
	switch step := step.(type) {
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		if step.Key.Type() == cty.String && step.Key.IsKnown() && !step.Key.IsNull() {
			return step.Key.AsString()
		}
	}
	return ""
}
