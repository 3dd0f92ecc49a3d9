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

	// Path is set for a [Rewriter]. It holds the types and labels of the blocks around the expression, and then the
	// name of its argument, as in ["module", "base", "tags"]. In JSON syntax the keys of objects may follow.
	Path []string

	origin hcl.Range // where it stands in its file, if Text is not that file's text
	bare   bool      // Text is a template without quotes, as a string in a JSON file is
}

// extent returns where in Text a whole expression starts and ends.
func (e Expression) extent() (start, end int) {
	if e.bare {
		return 0, len(e.Text)
	}
	return e.Node.Range().Start.Byte, e.Node.Range().End.Byte
}

// Part returns an expression inside e.
func (e Expression) Part(node hclsyntax.Expression) Expression {
	e.Node = node
	return e
}

// Range returns where the expression stands in its file.
func (e Expression) Range() hcl.Range {
	if e.origin.Filename != "" {
		return e.origin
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

// Expression returns one of the file's expressions. As for a [Rewriter], nothing in it hides var, local, module or path.
func (f *File) Expression(expr hcl.Expression) Expression {
	e := Expression{Text: f.text}
	if e.Node, _ = expr.(hclsyntax.Expression); e.Node == nil {
		e.Text, e.origin = []byte(f.toNative(expr)), expr.Range()
		e.Node, _ = hclsyntax.ParseExpression(e.Text, f.Name, hcl.InitialPos)
	}
	e, _ = f.withoutHiding(e, nil)
	return e
}

// Verbatim returns an expression of a file in native syntax as it is written, for use as a whole argument.
func (f *File) Verbatim(expr hcl.Expression) string {
	if text := string(expr.Range().SliceBytes(f.text)); strings.HasPrefix(text, "<<") {
		return text
	}
	return f.Expression(expr).Write(nil)
}

// Expressions returns the expressions in a top-level block, at any depth and in order, but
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
			beforeNext := next < 0 || attr.SrcRange.Start.Byte < body.Blocks[next].TypeRange.Start.Byte
			besideArgument = besideArgument || attr.SrcRange.End.Line >= line && beforeNext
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
