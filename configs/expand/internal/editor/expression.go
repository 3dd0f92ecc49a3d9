package editor

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Expression is an expression in native syntax, whichever its file has.
type Expression struct {
	Node hclsyntax.Expression
	Text []byte // what the ranges in Node refer to

	json hcl.Range // of the value in a JSON file that it came from
}

// Rewriter returns the changes to make to an expression.
type Rewriter func(Expression) []Edit

// Part returns an expression inside e.
func (e Expression) Part(node hclsyntax.Expression) Expression {
	e.Node = node
	return e
}

// Range returns where the expression stands in its file.
func (e Expression) Range() hcl.Range {
	if e.json.Filename != "" {
		return e.json
	}
	return e.Node.Range()
}

// Write returns the expression with the edits made, fit to be an argument anywhere.
func (e Expression) Write(edits []Edit) string {
	node := e.Node
	if wrap, ok := node.(*hclsyntax.TemplateWrapExpr); ok && node.Range().Start.Line == node.Range().End.Line {
		node = wrap.Wrapped // as "tofu fmt" would
	}
	text := Splice(e.Text, node.Range().Start.Byte, node.Range().End.Byte, edits)
	if strings.Contains(text, "<<") && strings.Contains(text, "\n") {
		// A heredoc ends only at a line break, and its own are part of its value.
		if last := text[strings.LastIndexByte(text, '\n')+1:]; hclsyntax.ValidIdentifier(strings.TrimSpace(last)) {
			return "(" + text + "\n)"
		}
		return text
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}

// Operand is [Expression.Write], in parentheses if an operator could split it.
func (e Expression) Operand(edits []Edit) string {
	node := e.Node
	if wrap, ok := node.(*hclsyntax.TemplateWrapExpr); ok {
		node = wrap.Wrapped
	}
	switch node.(type) {
	case *hclsyntax.ConditionalExpr, *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr, *hclsyntax.SplatExpr:
		return "(" + e.Write(edits) + ")"
	}
	return e.Write(edits)
}

// Expression returns one of the file's expressions.
func (f *File) Expression(expr hcl.Expression) Expression {
	if node, ok := expr.(hclsyntax.Expression); ok {
		return Expression{Node: node, Text: f.text}
	}
	text := []byte(f.toNative(expr))
	node, _ := hclsyntax.ParseExpression(text, f.Name, hcl.InitialPos)
	return Expression{node, text, expr.Range()}
}

// Verbatim returns an expression of a file in native syntax as it is written, for use as a whole argument.
func (f *File) Verbatim(expr hcl.Expression) string {
	if text := string(expr.Range().SliceBytes(f.text)); strings.HasPrefix(text, "<<") {
		return text
	}
	return f.Expression(expr).Write(nil)
}

// Rewrite applies rewrite to every expression, but for those in inherits blocks.
func (f *File) Rewrite(rewrite Rewriter) {
	if f.IsJSON() {
		f.rewriteJSON(f.jsonRoot(), nil, rewrite)
		return
	}
	for _, block := range f.Blocks {
		for _, expr := range Expressions(block) {
			f.edits = append(f.edits, rewrite(f.Expression(expr))...)
		}
	}
}

// Expressions returns those in a top-level block, at any depth and in order, but
// for those in its inherits block.
func Expressions(block *hcl.Block) []hcl.Expression {
	var found []hcl.Expression
	var search func(body hcl.Body, skip string)
	search = func(body hcl.Body, skip string) {
		native, isNative := body.(*hclsyntax.Body)
		for name, attr := range Attributes(body) {
			if isNative || name != skip {
				found = append(found, attr.Expr)
			}
		}
		for i := 0; isNative && i < len(native.Blocks); i++ {
			if native.Blocks[i].Type != skip {
				search(native.Blocks[i].Body, "")
			}
		}
	}
	if block.Type == "module" {
		search(block.Body, "inherits")
	} else {
		search(block.Body, "")
	}
	slices.SortFunc(found, func(a, b hcl.Expression) int { return a.Range().Start.Byte - b.Range().Start.Byte })
	return found
}

// Comments returns the comments in a nested block in native syntax. Each is under
// the type and label of the inner block that it stands in, beside or above, or
// else under two empty strings.
func (f *File) Comments(block *hcl.Block) map[[2]string][]string {
	body, ok := block.Body.(*hclsyntax.Body)
	if !ok {
		return nil
	}
	found := map[[2]string][]string{}
	tokens, _ := hclsyntax.LexConfig(body.SrcRange.SliceBytes(f.text), f.Name, body.SrcRange.Start)
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenComment {
			continue
		}
		var owner [2]string
		line := token.Range.Start.Line
		next := slices.IndexFunc(body.Blocks, func(b *hclsyntax.Block) bool { return b.CloseBraceRange.Start.Line >= line })
		besideArgument := false
		for _, attr := range body.Attributes {
			besideArgument = besideArgument || attr.SrcRange.End.Line >= line && (next < 0 || attr.SrcRange.Start.Byte < body.Blocks[next].TypeRange.Start.Byte)
		}
		if next >= 0 && line > body.SrcRange.Start.Line && !besideArgument {
			owner = [2]string{body.Blocks[next].Type, body.Blocks[next].Labels[0]}
		}
		found[owner] = append(found[owner], strings.ReplaceAll(strings.TrimSpace(string(token.Bytes)), "\r\n", "\n"))
	}
	return found
}

// CommentsOutside returns the comments in the expression that are in none of the given parts.
func (e Expression) CommentsOutside(parts []hclsyntax.Expression) []string {
	var found []string
	tokens, _ := hclsyntax.LexExpression(e.Node.Range().SliceBytes(e.Text), "", e.Node.Range().Start)
	for _, token := range tokens {
		inside := func(part hclsyntax.Expression) bool { return part.Range().ContainsOffset(token.Range.Start.Byte) }
		if token.Type == hclsyntax.TokenComment && !slices.ContainsFunc(parts, inside) {
			found = append(found, strings.TrimSpace(string(token.Bytes)))
		}
	}
	return found
}
