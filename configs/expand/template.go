package expand

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/expand/internal/editor"
	"nigari/configs/expand/term"
	"nigari/experiments"
	"nigari/internal/sorted"
)

// template replaces a call of template with one of templatefile or templatestring.
func (c functionCall) template() []editor.Edit {
	args := c.arguments(2)
	if args == nil {
		return nil
	}
	text, vars := args[0], args[1]
	c.refuseLoneReturn()
	if inlined, ok := c.inlineTemplate(vars); ok {
		return c.replace(inlined)
	}
	key, value := c.fresh("name"), c.fresh("value")
	if keep := c.checkTemplate(key); keep != "" {
		vars = "{ for " + key + ", " + value + " in " + vars + " : " + key + " => " + value + " if " + keep + " }"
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

var afterLoneReturn = regexp.MustCompile(`(?s)\r([^\n].*)?[$%]\{`)

// refuseLoneReturn stops at a known template of which hcl would render only the start.
func (c functionCall) refuseLoneReturn() {
	if val, parsed := c.readTemplate(false); parsed != nil {
		if text, _ := val.Unmark(); afterLoneReturn.MatchString(text.AsString()) {
			c.u.e.refuse(c.Range(), "Template has a lone carriage return",
				"Stock does not render what follows a carriage return without a line feed. "+
					"Pass that character in vars, or end the lines with line feeds.")
		}
	}
}

// inlineTemplate writes a known template as a string of the module. Scanners can follow that,
// and it can call a provider's function, which stock's templatestring and templatefile cannot.
// A template that is not written in the call, and calls none, stays where it is.
//
//	[for vars in [{ a = var.a }] : "${provider::test::shout(vars.a)}"][0]
func (c functionCall) inlineTemplate(vars string) (string, bool) {
	if c.ExpandFinal {
		return "", false
	}
	val, parsed := c.readTemplate(false)
	_, inCall := constantOf(c.Args[0])
	if parsed == nil || val.IsMarked() || !inCall && !slices.ContainsFunc(callsIn(parsed), callsProvider) {
		return "", false
	}
	c.refuseCalls(parsed, callsExperiment)
	text := val.AsString()
	name := unique("vars", func(name string) bool { return strings.Contains(text, name) })
	var edits []editor.Edit
	for _, traversal := range parsed.Variables() {
		edits = append(edits, editor.Replace(traversal[0].SourceRange(), name+"."+traversal.RootName()))
	}
	if len(callsIn(c.u.resolve(c.Part(c.Args[0])).Node)) > 0 {
		c.u.e.warn(c.Range(), "Template is written into the module",
			"The template calls a provider's function, which stock's templatefile and templatestring cannot. "+
				"Its text now stands in place of this call, so a change to its file in the expanded module has no effect. "+
				"Change the source, and expand again.")
	}
	return "[for " + name + " in [" + vars + "] : " + editor.QuoteTemplate(editor.Splice([]byte(text), 0, len(text), edits)) + "][0]", true
}

func callsProvider(call *hclsyntax.FunctionCallExpr) bool {
	return strings.HasPrefix(call.Name, "provider::")
}

func callsExperiment(call *hclsyntax.FunctionCallExpr) bool {
	_, ours := experiments.ForFunction(call.Name)
	return ours
}

// checkTemplate reports what stock's functions would do differently. It returns the condition on the key
// of an entry of vars under which they should get that entry, or "" if they should get all.
//
// Unlike template, they refuse a key that is no name, and take the mark of a value that the text does not read.
func (c functionCall) checkTemplate(key string) string {
	var given map[string]term.Shape
	var parsed hclsyntax.Expression
	if !c.ExpandFinal {
		given = c.u.shape(c.Part(c.Args[1])).Attributes
		_, parsed = c.readTemplate(false)
	}
	if parsed == nil || given == nil {
		c.u.e.warn(c.Range(), "Template is not known until plan",
			"This becomes templatestring or templatefile, and the command cannot check its text or vars. "+
				"Most templates give the same result. Check that yours does not depend on one of these differences:\n"+
				"  - A call of template, matrix or deepmerge fails.\n"+
				"  - So does (on stock) a provider's function.\n"+
				"  - A name that vars lacks is an error, even inside try.\n"+
				"  - Text after a lone carriage return is not rendered.\n"+
				"  - An unused sensitive value can make the result sensitive.\n"+
				"  - On Terraform, the result must be a string.")
	}
	onlyNames := given != nil && !slices.ContainsFunc(sorted.Keys(given), func(name string) bool { return !hclsyntax.ValidIdentifier(name) })
	if parsed == nil && onlyNames {
		return ""
	}
	if parsed == nil {
		return "can(regex(" + term.Quote(`^[\pL_][\pL\pN_-]*$`) + ", " + key + "))"
	}

	c.refuseCalls(parsed, callsExperiment)
	c.refuseCalls(parsed, callsProvider)
	if _, lone := parsed.(*hclsyntax.TemplateWrapExpr); lone && given != nil {
		c.u.e.warn(c.Range(), "Template may give no string",
			"The template is one interpolation, so here and on stock its result has that value's type. "+
				"Terraform's templatestring makes a string of it, or fails. For Terraform, use the value itself.")
	}
	if given != nil && c.checkNames(parsed, given) && onlyNames {
		return ""
	}
	read := map[string]bool{}
	for _, traversal := range parsed.Variables() {
		read[term.Quote(traversal.RootName())] = true
	}
	return "contains([" + strings.Join(sorted.Keys(read), ", ") + "], " + key + ")"
}

// checkNames compares the names that a template reads with those that it is given.
// It reports whether it reads each one that may be sensitive.
func (c functionCall) checkNames(parsed hclsyntax.Expression, given map[string]term.Shape) bool {
	unread := maps.Clone(given)
	for _, traversal := range parsed.Variables() {
		if _, ok := given[traversal.RootName()]; !ok {
			c.u.e.refuse(c.Range(), "Template reads a name that vars lacks",
				"Line %d of the template reads a name that is not among the vars. Stock refuses that even inside try or can. "+
					"Add the name to vars, if need be as null.", traversal.SourceRange().Start.Line)
			return false
		}
		delete(unread, traversal.RootName())
	}
	maps.DeleteFunc(unread, func(_ string, shape term.Shape) bool { return shape.IsConstant() })
	if len(unread) > 0 {
		c.u.e.warn(c.Range(), "Template is given a value that it does not read",
			"The plain HCL leaves %q out of vars, since a sensitive value there would make the result of templatefile or "+
				"templatestring sensitive. If the template comes to read it, expand again. Otherwise remove it from vars.", sorted.Keys(unread)[0])
	}
	return len(unread) == 0
}

// checkStockTemplate looks at a call of templatefile or templatestring, whose
// template has the module's functions, and so may call ours.
func (c functionCall) checkStockTemplate() {
	if len(c.Args) == 0 || !slices.ContainsFunc(c.u.Flags, experiments.Keyword.AddsFunction) {
		return
	}
	if _, parsed := c.readTemplate(strings.HasSuffix(c.Name, "file")); parsed != nil {
		c.refuseCalls(parsed, callsExperiment)
		c.refuseCalls(parsed, callsProvider)
	}
}

func (c functionCall) refuseCalls(parsed hclsyntax.Expression, lacking func(*hclsyntax.FunctionCallExpr) bool) {
	for _, call := range callsIn(parsed) {
		if lacking(call) {
			c.u.e.refuse(c.Range(), "Template calls a function that stock lacks",
				"Line %d of the template calls %s, and this command does not rewrite that call. "+
					"Make it outside the template and pass its result in, or write templatestring for template.", call.NameRange.Start.Line, call.Name)
		}
	}
}

// readTemplate returns the template that the first argument gives or names, as text and parsed, if constants tell.
func (c functionCall) readTemplate(isPath bool) (cty.Value, hclsyntax.Expression) {
	ctx := &hcl.EvalContext{
		Variables: map[string]cty.Value{"path": cty.ObjectVal(map[string]cty.Value{"module": cty.StringVal(filepath.ToSlash(c.u.Dir))})},
		Functions: c.u.e.host.Functions,
	}
	node := c.u.resolve(c.Part(c.Args[0])).Node
	if isPath {
		node = &hclsyntax.FunctionCallExpr{Name: "file", Args: []hclsyntax.Expression{node}}
	}
	marked, diags := node.Value(ctx)
	val, _ := marked.Unmark()
	if diags.HasErrors() || !val.IsKnown() || val.IsNull() || val.Type() != cty.String || len(val.AsString()) > maxTemplate {
		return marked, nil
	}
	parsed, diags := hclsyntax.ParseTemplate([]byte(val.AsString()), "", hcl.InitialPos)
	if diags.HasErrors() {
		return marked, nil
	}
	return marked, parsed
}

// maxTemplate is the size past which a template is not looked into, since hcl parses in quadratic time.
const maxTemplate = 256 << 10
