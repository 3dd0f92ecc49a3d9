package experiments

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/internal/suggest"
)

var optInSchema = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "experiments"}}}

// Decode returns the flags that a terraform or language block switches on.
//
// Stock ignores whatever a terraform block lists, so there a near miss is a
// warning and nothing is an error. In a language block, the keywords that are
// not ours are left for upstream to refuse; see [Handles].
func Decode(block *hcl.Block) ([]Keyword, hcl.Diagnostics) {
	content, _, _ := block.Body.PartialContent(optInSchema)
	attr := content.Attributes["experiments"]
	if attr == nil {
		return nil, nil
	}
	severity := hcl.DiagWarning
	if block.Type == "language" {
		severity = hcl.DiagError
	}
	elements, listDiags := hcl.ExprList(attr.Expr)
	if listDiags.HasErrors() && severity == hcl.DiagWarning {
		return nil, nearMiss(attr.Expr, severity, "The experiments are a list. Write experiments = [%s].")
	}
	var active []Keyword
	var diags hcl.Diagnostics
	for _, expr := range elements {
		switch word := hcl.ExprAsKeyword(expr); {
		case slices.Contains(keywords, word):
			active = append(active, Keyword(word))
		case word == "":
			diags = diags.Extend(nearMiss(expr, severity, "An experiment is a bare keyword. Write %s without quotes."))
		default:
			diags = diags.Extend(nearMiss(expr, severity, "There is no experiment with this keyword. Did you mean %s?"))
		}
	}
	return active, diags
}

// Handles reports whether [Decode] accepts or diagnoses this element of the list.
func Handles(expr hcl.Expression) bool {
	return meant(expr) != ""
}

func nearMiss(expr hcl.Expression, severity hcl.DiagnosticSeverity, detail string) hcl.Diagnostics {
	keyword := meant(expr)
	if keyword == "" {
		return nil
	}
	return hcl.Diagnostics{{
		Severity: severity,
		Summary:  "Unknown experiment keyword",
		Detail:   fmt.Sprintf(detail, keyword),
		Subject:  expr.Range().Ptr(),
	}}
}

// meant returns the keyword that expr spells or nearly spells, quoted or not.
func meant(expr hcl.Expression) string {
	word := hcl.ExprAsKeyword(expr)
	if val, diags := expr.Value(nil); !diags.HasErrors() && val.Type() == cty.String && !val.IsNull() {
		word = val.AsString()
	}
	return suggest.Nearest(word, keywords)
}
