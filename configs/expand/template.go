package expand

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/expand/source"
	"nigari/configs/expand/term"
	"nigari/experiments"
	"nigari/internal/sorted"
)

// template replaces a call of template with one of templatefile or templatestring.
func (c functionCall) template() []source.Edit {
	args := c.arguments(2)
	if args == nil {
		return nil
	}
	text, vars := args[0], args[1]
	if !c.checkTemplate() {
		// Stock refuses a key that is no name, which template ignores.
		key, value := c.fresh("name"), c.fresh("value")
		vars = "{ for " + key + ", " + value + " in " + vars + " : " + key + " => " + value + " if can(regex(" + term.Quote(`^[\pL_][\pL\pN_-]*$`) + ", " + key + ")) }"
	}
	if file, ok := c.Args[0].(*hclsyntax.FunctionCallExpr); ok && file.Name == "file" && len(file.Args) == 1 && !file.ExpandFinal && !c.ExpandFinal {
		return c.replace("templatefile(" + c.write(file.Args[0]) + ", " + vars + ")")
	}
	if plainReference.MatchString(text) {
		return c.replace("templatestring(" + text + ", " + vars + ")")
	}
	// Terraform wants a reference here, and nothing else.
	name := c.fresh("template")
	return c.replace("[for " + name + " in [{ text = " + text + " }] : templatestring(" + name + ".text, " + vars + ")][0]")
}

// checkTemplate reports what stock's functions would do differently. It returns
// whether the keys of vars are sure to be names.
func (c functionCall) checkTemplate() bool {
	var names map[string]term.Shape
	var parsed hclsyntax.Expression
	if !c.ExpandFinal {
		names, parsed = c.u.shape(c.Part(c.Args[1])).Attributes, c.parseTemplate(false)
	}
	if parsed != nil {
		c.refuseExperimentsIn(parsed)
	}
	if parsed != nil && names != nil {
		c.checkNames(parsed, names)
		if _, lone := parsed.(*hclsyntax.TemplateWrapExpr); lone {
			c.u.e.warn(c.Range(), "Template may give no string",
				"The template is one interpolation, so here and on stock its result has that value's type. Terraform's templatestring makes a string of it, or fails. For Terraform, use the value itself.")
		}
	} else {
		c.u.e.warn(c.Range(), "Template is not known until plan",
			"This becomes templatestring or templatefile, which give the same text or fail. Unlike template, they fail if the text calls template, matrix or a provider's function, or reads a name that vars lacks, even inside try. "+
				"They may also take the mark of a sensitive value that the text does not read, and Terraform's want a string as the result.")
	}
	return names != nil && !slices.ContainsFunc(sorted.Keys(names), func(name string) bool { return !hclsyntax.ValidIdentifier(name) })
}

func (c functionCall) checkNames(parsed hclsyntax.Expression, names map[string]term.Shape) {
	unread := maps.Clone(names)
	for _, traversal := range parsed.Variables() {
		if _, given := names[traversal.RootName()]; !given {
			c.u.e.refuse(c.Range(), "Template reads a name that vars lacks",
				"Line %d of the template reads a name that is not among the vars. Stock refuses that even inside try or can. Add the name to vars, if need be as null.", traversal.SourceRange().Start.Line)
			return
		}
		delete(unread, traversal.RootName())
	}
	maps.DeleteFunc(unread, func(_ string, shape term.Shape) bool { return shape.IsConstant() })
	if len(unread) > 0 {
		c.u.e.warn(c.Range(), "Template is given a value that it does not read",
			"If the value for %q is sensitive, templatefile and templatestring may mark their result, where template does not. Remove it from vars.", sorted.Keys(unread)[0])
	}
}

// checkStockTemplate looks at a call of templatefile or templatestring, whose
// template has the module's functions, and so may call ours.
func (c functionCall) checkStockTemplate() {
	if len(c.Args) == 0 || !c.u.enables(experiments.TemplateFunction) && !c.u.enables(experiments.MatrixFunction) {
		return
	}
	if parsed := c.parseTemplate(strings.HasSuffix(c.Name, "file")); parsed != nil {
		c.refuseExperimentsIn(parsed)
	}
}

func (c functionCall) refuseExperimentsIn(parsed hclsyntax.Expression) {
	_ = hclsyntax.VisitAll(parsed, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			if _, ours := experiments.ForFunction(call.Name); ours || strings.HasPrefix(call.Name, "provider::") {
				c.u.e.refuse(c.Range(), "Template calls a function that stock lacks",
					"Line %d of the template calls %s, and this command does not rewrite templates. Make that call outside the template and pass its result in, or write templatestring for template.", call.NameRange.Start.Line, call.Name)
			}
		}
		return nil
	})
}

// parseTemplate returns the template that the first argument gives or names, if constants tell.
func (c functionCall) parseTemplate(isPath bool) hclsyntax.Expression {
	ctx := &hcl.EvalContext{
		Variables: map[string]cty.Value{"path": cty.ObjectVal(map[string]cty.Value{"module": cty.StringVal(filepath.ToSlash(c.u.Dir))})},
		Functions: c.u.e.host.Functions,
	}
	node := c.u.resolve(c.Part(c.Args[0])).Node
	if isPath {
		node = &hclsyntax.FunctionCallExpr{Name: "file", Args: []hclsyntax.Expression{node}}
	}
	val, diags := node.Value(ctx)
	if val, _ = val.Unmark(); diags.HasErrors() || !val.IsKnown() || val.IsNull() || val.Type() != cty.String || len(val.AsString()) > maxTemplate {
		return nil
	}
	parsed, diags := hclsyntax.ParseTemplate([]byte(val.AsString()), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil
	}
	return parsed
}

// maxTemplate is the size past which a template is not looked into, since hcl parses in quadratic time.
const maxTemplate = 256 << 10
