package editor

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// reserved are the names that the editor's users look for in an expression, or put into it. A for expression,
// a template's for directive or a dynamic block can declare one of them, and so hide its usual meaning:
//
//	[for local in var.sites : "${local.name}-${var.env}"]
//
// There var.env could not be replaced with local.env. So the declared name is changed first, to local_item.
var reserved = []string{"var", "local", "module", "path"}

// substitute returns the name to declare in place of a reserved one. The file does not hold it.
func (f *File) substitute(name string) string {
	result := name + "_item"
	for n := 2; bytes.Contains(f.text, []byte(result)); n++ {
		result = fmt.Sprint(name, "_item", n)
	}
	return result
}

// withoutHiding returns e with a substitute for each reserved name that it declares, or that is among
// the iterators around it. It reports whether there was any.
func (f *File) withoutHiding(e Expression, iterators []string) (Expression, bool) {
	var edits []Edit
	var references []hcl.Traversal
	_ = hclsyntax.VisitAll(e.Node, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.ForExpr:
			edits = append(edits, f.renameDeclared(node, e.Text)...)
		case *hclsyntax.ScopeTraversalExpr:
			references = append(references, node.Traversal)
		}
		return nil
	})
	if len(edits) == 0 && len(iterators) == 0 {
		return e, false
	}
	free := map[hcl.Range]bool{}
	for _, traversal := range e.Node.Variables() {
		free[traversal[0].SourceRange()] = !slices.Contains(iterators, traversal.RootName())
	}
	for _, traversal := range references {
		if root := traversal[0].SourceRange(); !free[root] && slices.Contains(reserved, traversal.RootName()) {
			edits = append(edits, Replace(root, f.substitute(traversal.RootName())))
		}
	}
	if len(edits) == 0 {
		return e, false
	}
	start, end := e.extent()
	e.origin, e.Text = e.Range(), []byte(Splice(e.Text, start, end, edits))
	if e.bare {
		e.Node, _ = hclsyntax.ParseTemplate(e.Text, f.Name, hcl.InitialPos)
	} else {
		e.Text = append(e.Text, '\n') // A heredoc needs that to end.
		e.Node, _ = hclsyntax.ParseExpression(e.Text, f.Name, hcl.InitialPos)
	}
	return e, true
}

// renameDeclared returns the edits for the reserved names between "for" and "in", which the parser gives no ranges.
func (f *File) renameDeclared(loop *hclsyntax.ForExpr, text []byte) []Edit {
	if !slices.Contains(reserved, loop.KeyVar) && !slices.Contains(reserved, loop.ValVar) {
		return nil
	}
	var edits []Edit
	start := loop.OpenRange.Start
	tokens, _ := hclsyntax.LexExpression(text[start.Byte:loop.CollExpr.Range().Start.Byte], "", start)
	for _, token := range tokens {
		if name := string(token.Bytes); token.Type == hclsyntax.TokenIdent && slices.Contains(reserved, name) {
			edits = append(edits, Replace(token.Range, f.substitute(name)))
		}
	}
	return edits
}
