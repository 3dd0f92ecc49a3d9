package block

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/report"
)

// PreviousNames is a previous_names argument. Like name, it holds whole names, to which no prefix is added.
type PreviousNames struct {
	Names []Constant[string]
}

// Lists reports whether name is in the list, which may be nil.
func (p *PreviousNames) Lists(name string) bool {
	return p != nil && slices.ContainsFunc(p.Names, func(listed Constant[string]) bool { return listed.Value == name })
}

// decodePreviousNames returns nil for a nil attribute. noun is "variable" or "output".
func decodePreviousNames(attr *hcl.Attribute, noun string) (*PreviousNames, hcl.Diagnostics) {
	if attr == nil {
		return nil, nil
	}
	written, diags := decodeNames(attr, `names, such as ["old_name"]`)
	if diags.HasErrors() {
		return nil, diags
	}
	p, seen := &PreviousNames{}, map[string]bool{}
	for _, name := range written {
		switch {
		case !hclsyntax.ValidIdentifier(name.Value):
			diags = diags.Append(invalidName(name, noun))
		case seen[name.Value]:
			diags = diags.Append(report.Error(name.Range, "Duplicate previous name",
				fmt.Sprintf("%q is in this list already. Remove it here.", name.Value)))
		default:
			p.Names, seen[name.Value] = append(p.Names, name), true
		}
	}
	return p, diags
}

func invalidName(name Constant[string], noun string) *hcl.Diagnostic {
	return report.Error(name.Range, "Invalid name", fmt.Sprintf(
		"%q is not a legal %s name. A name starts with a letter or underscore, and holds only letters, digits, underscores and dashes.",
		name.Value, noun))
}
