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

// withoutValue are the names in an inherits block that never hold a variable's
// value. Any other may, also one that is misspelled or misplaced.
var withoutValue = []string{
	"variables", "except_variables", "outputs", "except_outputs", "prefix", "output", "validation",
	"description", "deprecated", "sensitive", "merge", "type", "ephemeral", "nullable", "const",
}

// valueLines returns the lines on which a body may give a variable's value.
func valueLines(body hcl.Body) lines {
	found := lines{}
	attributes, _ := body.JustAttributes() // which, in JSON syntax, include the blocks
	for name, attr := range attributes {
		for n := attr.Range.Start.Line; n <= attr.Range.End.Line && !slices.Contains(withoutValue, name); n++ {
			found[line{attr.Range.Filename, n}] = true
		}
	}
	if native, ok := body.(*hclsyntax.Body); ok {
		for _, block := range native.Blocks {
			if !slices.Contains(withoutValue, block.Type) {
				maps.Copy(found, valueLines(block.Body))
			}
		}
	}
	return found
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
			maps.Copy(found, r.values)
		}
	}
	return found
}

// hide marks the diagnostics that would show one of the lines.
func (l lines) hide(diags hcl.Diagnostics) hcl.Diagnostics {
	for _, diag := range diags {
		if shown := diag.Subject; shown != nil {
			for n := shown.Start.Line; n <= shown.End.Line; n++ {
				hideIf(l[line{shown.Filename, n}], diag)
			}
		}
	}
	return diags
}
