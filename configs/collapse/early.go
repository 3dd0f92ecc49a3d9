package collapse

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/report"
)

// readBeforeInstalling says, for each variable that is needed before the base is there, what needs it.
func (w *wrapper) readBeforeInstalling() map[string]string {
	early := map[string]string{}
	add := func(what string, exprs ...hcl.Expression) {
		for _, expr := range exprs {
			for _, name := range w.Reads(expr) {
				early[name] = fmt.Sprintf("the %s at %s reads it before the base is installed", what, report.Place(expr.Range()))
			}
		}
	}
	for _, b := range w.Blocks {
		attributes, _ := b.Body.JustAttributes()
		for _, name := range []string{"source", "version"} {
			if b.Type == "module" && attributes[name] != nil {
				add("module "+name, attributes[name].Expr)
			}
		}
		if b.Type == "terraform" {
			add("terraform block", expressionsIn(b.Body)...)
		}
	}
	return early
}

// expressionsIn returns the expressions in a body and its nested blocks. It needs no
// schema, because in JSON syntax a nested block reads as an attribute.
func expressionsIn(body hcl.Body) []hcl.Expression {
	var found []hcl.Expression
	attributes, _ := body.JustAttributes()
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		found = append(found, attributes[name].Expr)
	}
	if native, ok := body.(*hclsyntax.Body); ok {
		for _, nested := range native.Blocks {
			found = append(found, expressionsIn(nested.Body)...)
		}
	}
	return found
}
