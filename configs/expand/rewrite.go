package expand

import (
	"regexp"
	"slices"
	"strings"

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

// rewriteWith also replaces super, unless that is "".
func (u *unit) rewriteWith(e editor.Expression, super string) []editor.Edit {
	var edits []editor.Edit
	for _, traversal := range e.Node.Variables() {
		if v := u.byName[traverse.NameAfter("var", traversal)]; v != nil && isAttribute(traversal[1]) && v.read() != v.given().Text {
			edits = append(edits, editor.Replace(traversal[:2].SourceRange(), v.read()))
		} else if super != "" && traversal.RootName() == "super" {
			edits = append(edits, editor.Replace(traversal[0].SourceRange(), super))
		}
	}

	for _, call := range slices.Backward(callsIn(e.Node)) { // so that each comes after those in its arguments
		c := functionCall{u, e.Part(call), call, edits}
		switch name := strings.TrimPrefix(call.Name, "core::"); {
		case name == "template" && u.enables(experiments.TemplateFunction):
			edits = append(edits, c.template()...)
		case name == "matrix" && u.enables(experiments.MatrixFunction):
			edits = append(edits, c.matrix()...)
		case name == "template" || name == "matrix":
			keyword, _ := experiments.ForFunction(name)
			u.e.refuse(c.Range(), "Experiment not enabled", "The function %s is an experiment, which this module has not opted in to. %s", name, keyword.HowToEnable())
		case name == "templatefile" || name == "templatestring":
			c.checkStockTemplate()
		}
	}
	return edits
}

// isAttribute tells var.a from var["a"], which is an error and must stay one.
func isAttribute(step hcl.Traverser) bool {
	_, ok := step.(hcl.TraverseAttr)
	return ok
}

// callsIn returns the function calls in an expression, each before those in its arguments.
func callsIn(expr hclsyntax.Expression) []*hclsyntax.FunctionCallExpr {
	var calls []*hclsyntax.FunctionCallExpr
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			calls = append(calls, call)
		}
		return nil
	})
	return calls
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

// functionCall is a call of a function, with the edits so far.
type functionCall struct {
	u *unit
	editor.Expression
	*hclsyntax.FunctionCallExpr
	edits []editor.Edit
}

func (c functionCall) Range() hcl.Range { return c.Expression.Range() }

// write returns a part of the call, with the edits inside it made.
func (c functionCall) write(node hclsyntax.Expression) string {
	rng := node.Range()
	return c.Part(node).Operand(slices.DeleteFunc(slices.Clone(c.edits), func(edit editor.Edit) bool {
		return edit.Start < rng.Start.Byte || edit.End > rng.End.Byte
	}))
}

// arguments returns the call's arguments, or nil after reporting a wrong number.
func (c functionCall) arguments(count int) []string {
	var texts []string
	for _, arg := range c.Args {
		texts = append(texts, c.write(arg))
	}
	if c.ExpandFinal {
		list := texts[len(texts)-1]
		texts = texts[:len(texts)-1]
		for _, index := range []string{"[0]", "[1]"}[:max(count-len(texts), 0)] {
			texts = append(texts, list+index)
		}
	}
	if len(texts) != count {
		c.u.e.refuse(c.Range(), "Wrong number of arguments", "The function %s takes %d. Correct the call.", c.Name, count)
		return nil
	}
	return texts
}

func (c functionCall) replace(text string) []editor.Edit {
	return []editor.Edit{editor.Replace(c.FunctionCallExpr.Range(), text)}
}

// fresh returns a name for a for expression to declare, which hides none that the call reads.
func (c functionCall) fresh(hint string) string {
	return unique(hint, func(name string) bool {
		return slices.ContainsFunc(c.Variables(), func(t hcl.Traversal) bool { return t.RootName() == name })
	})
}

var plainReference = regexp.MustCompile(`^[\w-]+(\.[\w-]+)+$`)
