package expand

import (
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/expand/internal/editor"
	"nigari/configs/internal/traverse"
	"nigari/experiments"
)

// rewrite returns the edits that make an expression of the module plain HCL.
func (u *unit) rewrite(e editor.Expression) []editor.Edit {
	return u.rewriteWith(e, "")
}

// rewriteWith is [unit.rewrite] for a default. It replaces super with the given text, unless that is "".
func (u *unit) rewriteWith(e editor.Expression, super string) []editor.Edit {
	reader := addressAt(e.Path)
	if takesReferencesOnly(e.Path) {
		reader = ""
	}
	var edits []editor.Edit
	for _, traversal := range e.Node.Variables() {
		if super != "" && traversal.RootName() == "super" {
			edits = append(edits, editor.Replace(traversal[0].SourceRange(), super))
			continue
		}
		r := referenceIn(traversal)
		written := string(r.at.SliceBytes(e.Text))
		text := written
		if v := u.byName[traverse.NameAfter("var", traversal)]; v != nil && isAttribute(traversal[1]) && v.read() != "var."+v.Name {
			r.object, text = v.read(), v.read()
		}
		if checked := u.checked(use{reader, r.object}, text); checked != "" {
			text = checked
		}
		if text != written {
			edits = append(edits, editor.Replace(r.at, text))
		}
	}
	return u.rewriteCalls(e, edits)
}

// isAttribute tells var.a from var["a"], which is an error and must stay one.
func isAttribute(step hcl.Traverser) bool {
	_, ok := step.(hcl.TraverseAttr)
	return ok
}

func (u *unit) enables(flag experiments.Keyword) bool { return slices.Contains(u.Flags, flag) }

// text returns an expression of the module as plain HCL.
func (u *unit) text(expr hcl.Expression) string {
	e := u.expression(expr)
	return e.Write(u.rewrite(e))
}

// operand is [unit.text], in parentheses if an operator could split it.
func (u *unit) operand(expr hcl.Expression) string {
	e := u.expression(expr)
	return e.Operand(u.rewrite(e))
}

func (u *unit) isPlainReference(expr hcl.Expression) bool {
	_, ok := u.expression(expr).Node.(*hclsyntax.ScopeTraversalExpr)
	return ok
}

// plainReference matches generated text that is one reference, such as local.tags.
var plainReference = regexp.MustCompile(`^[\w-]+(\.[\w-]+)+$`)
