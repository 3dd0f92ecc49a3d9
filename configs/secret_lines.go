package configs

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// lines is a set of source lines that no diagnostic may show.
type lines map[line]bool

type line struct {
	filename string
	number   int
}

func linesOf(rng hcl.Range) lines {
	found := lines{}
	for n := rng.Start.Line; n <= rng.End.Line; n++ {
		found[line{rng.Filename, n}] = true
	}
	return found
}

// withoutValue are the arguments in an inherits block that hold no variable's value,
// unless they are given an object. Any other may, misspelled or misplaced.
var withoutValue = []string{
	"variables", "except_variables", "outputs", "except_outputs", "prefix", "condition", "error_message",
	"description", "deprecated", "sensitive", "merge", "type", "ephemeral", "nullable", "const", "depends_on",
}

// valueLines returns the lines on which a body may give a variable's value.
func valueLines(body hcl.Body) lines {
	found := lines{}
	attributes, _ := body.JustAttributes() // which, in JSON syntax, include the blocks
	for name, attr := range attributes {
		if !slices.Contains(withoutValue, name) || hasItems(attr.Expr) {
			maps.Copy(found, linesOf(attr.Range))
		}
	}
	if native, ok := body.(*hclsyntax.Body); ok {
		for _, block := range native.Blocks {
			maps.Copy(found, valueLines(block.Body))
		}
	}
	return found
}

// hasItems reports whether expr is written as an object that is not empty.
func hasItems(expr hcl.Expression) bool {
	items, _ := hcl.ExprMap(expr)
	return len(items) > 0
}

// HideSecrets marks the diagnostics that would show a line on which a nested
// block gives a value to a secret variable.
func (m *Module) HideSecrets(diags hcl.Diagnostics) hcl.Diagnostics {
	for _, c := range m.Calls {
		if c.Base != nil && len(diags) > 0 {
			diags = c.secretLines().hide(diags)
		}
	}
	return diags
}

// secretLines returns the lines on which the nested blocks give a value to a
// secret variable. A block whose name the base lacks may be meant for any.
func (c *Call) secretLines() lines {
	offered := maps.Clone(c.Base.Variables)
	for _, w := range c.Base.Withheld {
		if offered[w.Name] == nil {
			offered[w.Name] = w.Variable
		}
	}
	anySecret := slices.ContainsFunc(slices.Collect(maps.Values(offered)), (*Variable).Secret)

	found := lines{}
	for name, r := range c.refinedVariables {
		if v := offered[name]; r.sensitive.value || (v == nil && anySecret) || (v != nil && v.Secret()) {
			maps.Copy(found, valueLines(r.body))
		}
	}
	return found
}

// hide marks the diagnostics that would show one of the lines.
func (l lines) hide(diags hcl.Diagnostics) hcl.Diagnostics {
	for i, diag := range diags {
		for _, shown := range []*hcl.Range{diag.Subject, diag.Context} {
			if shown != nil {
				for each := range linesOf(*shown) {
					diags[i] = hideIf(l[each], diag)
				}
			}
		}
	}
	return diags
}
