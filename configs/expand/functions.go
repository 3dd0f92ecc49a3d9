package expand

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/expand/internal/editor"
	"nigari/experiments"
)

// function is one that Nigari adds.
type function struct {
	flag experiments.Keyword
	name string

	// plainForm returns the edits that replace a call with plain HCL.
	plainForm func(functionCall) []editor.Edit
}

// functions has a row for each. A test fails if package experiments has a function's flag that this lacks,
// since the plain HCL would then keep the call, and stock would refuse it.
var functions = []function{
	{experiments.TemplateFunction, "template", functionCall.template},
	{experiments.MatrixFunction, "matrix", functionCall.matrix},
	{experiments.DeepMergeFunction, "deepmerge", functionCall.deepMerge},
}

// rewriteCalls adds, to the edits of an expression's references, those that replace its calls of Nigari's functions.
func (u *unit) rewriteCalls(e editor.Expression, edits []editor.Edit) []editor.Edit {
	calls := callsIn(e.Node)
	for n, call := range slices.Backward(calls) { // so that each comes after those in its arguments
		c, name := functionCall{u, e.Part(call), call, edits, calls[:n]}, strings.TrimPrefix(call.Name, "core::")
		switch i := slices.IndexFunc(functions, func(f function) bool { return f.name == name }); {
		case i >= 0 && u.enables(functions[i].flag):
			edits = append(edits, functions[i].plainForm(c)...)
		case i >= 0:
			u.e.refuse(c.Range(), "Experiment not enabled",
				"The function %s is an experiment, which this module has not opted in to. %s", name, functions[i].flag.HowToEnable())
		case name == "templatefile" || name == "templatestring":
			c.checkStockTemplate()
		}
	}
	return edits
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

// functionCall is a call of a function, with the edits so far.
type functionCall struct {
	u *unit
	editor.Expression
	*hclsyntax.FunctionCallExpr
	edits []editor.Edit

	// earlier are the calls of its expression that start before it.
	earlier []*hclsyntax.FunctionCallExpr
}

// isTried reports whether the call stands inside one of try or can, which would catch its errors.
func (c functionCall) isTried() bool {
	return slices.ContainsFunc(c.earlier, func(outer *hclsyntax.FunctionCallExpr) bool {
		name := strings.TrimPrefix(outer.Name, "core::")
		return (name == "try" || name == "can") && outer.Range().ContainsOffset(c.NameRange.Start.Byte)
	})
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
