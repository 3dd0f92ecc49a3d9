package expand

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/expand/internal/editor"
	"nigari/configs/internal/traverse"
	"nigari/internal/sorted"
)

// wholeReads returns, by call, a reference that takes a module with all its outputs.
func (u *unit) wholeReads() map[string]hcl.Range {
	if u.whole != nil {
		return u.whole
	}
	u.whole = map[string]hcl.Range{}
	for _, block := range u.e.blocks(u.Module) {
		if slices.Contains([]string{"moved", "removed"}, block.Type) {
			continue
		}
		dependsOn := editor.Attributes(block.Body)["depends_on"]
		for _, expr := range editor.Expressions(block) {
			if dependsOn != nil && dependsOn.Range.Overlaps(expr.Range()) {
				continue
			}
			for _, traversal := range expr.Variables() {
				name := traverse.NameAfter("module", traversal)
				if name != "" && !slices.ContainsFunc(traversal[2:], isAttribute) &&
					!picksOutput(expr, traversal) {
					u.whole[name] = traversal.SourceRange()
				}
			}
		}
	}
	return u.whole
}

// picksOutput recognises module.a[*].id, module.a[key].id, and a for expression that only reads attributes.
func picksOutput(expr hcl.Expression, traversal hcl.Traversal) bool {
	root, ok := expr.(hclsyntax.Expression)
	if !ok {
		return false
	}
	picks := false
	is := func(node hclsyntax.Expression) bool { return node.Range() == traversal.SourceRange() }
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.SplatExpr:
			_, bare := node.Each.(*hclsyntax.AnonSymbolExpr)
			picks = picks || is(node.Source) && !bare
		case *hclsyntax.RelativeTraversalExpr:
			index, ok := node.Source.(*hclsyntax.IndexExpr)
			picks = picks || ok && is(index.Collection)
		case *hclsyntax.ForExpr:
			picks = picks || is(node.CollExpr) && len(traversal) == 2 && onlyAttributesOf(node.ValVar, node.ValExpr)
		}
		return nil
	})
	return picks
}

func onlyAttributesOf(name string, expr hcl.Expression) bool {
	uses := slices.DeleteFunc(expr.Variables(), func(t hcl.Traversal) bool { return t.RootName() != name })
	return len(uses) > 0 && !slices.ContainsFunc(uses, func(t hcl.Traversal) bool { return len(t) == 1 })
}

// checkWholeReads refuses a reference whose value a generated output would change.
func (u *unit) checkWholeReads() {
	for _, name := range sorted.Keys(u.called) {
		if u.called[name] == nil {
			continue
		}
		outputs := u.called[name].outputs
		if i := slices.IndexFunc(outputs, func(o *output) bool { return o.extra }); i >= 0 && u.wholeReads()[name].Filename != "" {
			u.e.refuse(u.wholeReads()[name], "Module gains an output",
				"This reads all the outputs of module.%s as one value. In plain HCL that module gains the output %q, which carries "+
					"a default for super, so this value would change. Name the outputs that you need.", name, outputs[i].name)
		}
	}
}
