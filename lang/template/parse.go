package template

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// filename is in hcl's positions, of which only the byte offsets are right.
const filename = "<template>"

// parsed is a template, or why it has no syntax tree. It does not change.
type parsed struct {
	text   string
	limit  *message
	syntax []problem

	expr      hclsyntax.Expression
	sequences sequences
	tokens    int

	reads      []hcl.Traversal
	required   []hcl.Traversal // the first read of each name that no try or can guards
	providers  []string        // the functions of providers that it calls
	makeSecret []int           // the offsets of calls of sensitive
}

// parse goes on after a syntax error as if its sequence had been escaped, so
// that one run shows several in a shell script.
func parse(text string) *parsed {
	const maxErrors = 5
	p := &parsed{text: text}
	source := []byte(text)
	for range maxErrors {
		scanned := scan(source)
		if p.limit = scanned.limit; p.limit != nil {
			return p
		}
		expr, diags := hclsyntax.ParseTemplate(scanned.skeleton, filename, hcl.InitialPos)
		if !diags.HasErrors() {
			if p.syntax == nil {
				p.expr, p.sequences, p.tokens = expr, scanned.sequences, scanned.tokens
				p.finish(scanned.literals)
			}
			break
		}
		found, foreign := scanned.syntaxProblem(text, diags)
		p.syntax = append(p.syntax, found)
		if foreign == nil {
			break
		}
		source[foreign.start] = filler
	}
	return p
}

// finish puts the literal text back into the tree, and notes what the template reads.
func (p *parsed) finish(literals map[int]string) {
	guarded, called := map[string]bool{}, map[string]bool{}
	_ = hclsyntax.VisitAll(p.expr, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.LiteralValueExpr:
			if text, ok := literals[node.SrcRange.Start.Byte]; ok && !node.SrcRange.Empty() {
				node.Val = cty.StringVal(text)
			}
		case *hclsyntax.FunctionCallExpr:
			if strings.HasPrefix(node.Name, "provider::") && !called[node.Name] {
				p.providers, called[node.Name] = append(p.providers, node.Name), true
			}
			switch node.Name {
			case "try", "core::try", "can", "core::can":
				for _, traversal := range node.Variables() {
					guarded[traversal.RootName()] = true
				}
			case "sensitive", "core::sensitive":
				p.makeSecret = append(p.makeSecret, node.NameRange.Start.Byte)
			}
		}
		return nil
	})
	p.reads = p.expr.Variables()
	for _, traversal := range p.reads {
		if name := traversal.RootName(); !guarded[name] {
			p.required, guarded[name] = append(p.required, traversal), true
		}
	}
}
