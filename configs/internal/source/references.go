package source

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/internal/traverse"
	"nigari/internal/sorted"
)

// Reads returns the variables that expressions read, directly or through locals.
func (m *Module) Reads(exprs ...hcl.Expression) []string {
	names := map[string]bool{}
	for _, expr := range m.WithLocals(exprs...) {
		for _, traversal := range expr.Variables() {
			if name := traverse.NameAfter("var", traversal); name != "" {
				names[name] = true
			}
		}
	}
	return sorted.Keys(names)
}

// Carried returns the variable that an argument hands on, or "". That is the one
// that it consists of, as in bucket = var.name, or the one of its own name that
// it transforms, as in tags = merge(var.tags, local.owner).
func (m *Module) Carried(argument *hcl.Attribute) (name string, transformed bool) {
	if traversal := Bare(argument.Expr); len(traversal) == 2 && traverse.NameAfter("var", traversal) != "" {
		return traverse.NameAfter("var", traversal), false
	}
	if slices.Contains(m.Reads(argument.Expr), argument.Name) {
		return argument.Name, true
	}
	return "", false
}

// Unwrapped returns what is inside any parentheses and "${…}". A string in JSON
// syntax becomes the template that it stands for.
func Unwrapped(expr hcl.Expression) hcl.Expression {
	switch e := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return Unwrapped(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return Unwrapped(e.Wrapped)
	case hclsyntax.Expression:
		return e
	}
	// Without a context, a JSON string evaluates to its own text.
	if text, _ := expr.Value(nil); text.Type() == cty.String {
		start := expr.Range().Start
		start.Column, start.Byte = start.Column+1, start.Byte+1 // after the quote
		if template, diags := hclsyntax.ParseTemplate([]byte(text.AsString()), expr.Range().Filename, start); !diags.HasErrors() {
			return Unwrapped(template)
		}
	}
	return expr
}

// Bare returns the reference that an expression consists of, or nil. It looks
// through parentheses and "${…}", which change nothing.
func Bare(expr hcl.Expression) hcl.Traversal {
	switch e := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return Bare(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return Bare(e.Wrapped)
	case *hclsyntax.ScopeTraversalExpr:
		return e.Traversal
	case hclsyntax.Expression:
		return nil
	}
	// JSON syntax does not show its parse, but its ranges do: "${ and }" are five bytes.
	if references := expr.Variables(); len(references) == 1 {
		inner, outer := references[0].SourceRange(), expr.Range()
		if inner.End.Byte-inner.Start.Byte+5 == outer.End.Byte-outer.Start.Byte {
			return references[0]
		}
	}
	return nil
}
