package block

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/report"
	"nigari/lang"
)

// At is an at block, which gives a default to each place that a path leads to.
type At struct {
	Path      lang.Path
	PathRange hcl.Range
	Default   *Default
}

var atSchema = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "default", Required: true}}}

// decodeAts returns the blocks that have no mistake, in the order in which their defaults are laid.
func decodeAts(blocks hcl.Blocks) ([]At, hcl.Diagnostics) {
	var ats []At
	var diags hcl.Diagnostics
	seen := map[string]hcl.Range{}
	for _, block := range blocks {
		label := block.LabelRanges[0]
		content, contentDiags := block.Body.Content(atSchema)
		diags = diags.Extend(contentDiags)
		path, err := lang.ParsePath(block.Labels[0])
		if err != nil {
			diags = diags.Append(report.Error(label, "Invalid path", err.Error()))
			continue
		}
		if first, ok := seen[path.String()]; ok {
			diags = diags.Append(report.Error(label, "Duplicate at block", fmt.Sprintf(
				"The path %q already has a default, at %s. Combine the two blocks.", path, report.Place(first))))
			continue
		}
		if seen[path.String()] = label; !contentDiags.HasErrors() {
			ats = append(ats, At{path, label, decodeDefault(content.Attributes["default"])})
		}
	}
	slices.SortFunc(ats, func(a, b At) int { return a.Path.Compare(b.Path) })
	return ats, diags
}
