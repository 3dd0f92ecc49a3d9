package describe

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/inherit"
	"nigari/configs/internal/literal"
	"nigari/configs/internal/source"
)

const hidden = source.Hidden

// sourceText returns an expression as written, indented from column one.
func sourceText(expr hcl.Expression, secret bool, files map[string]*hcl.File) string {
	if secret || inherit.CallsSensitive(expr) {
		return hidden
	}
	rng := expr.Range()
	text := strings.ReplaceAll(string(rng.SliceBytes(files[rng.Filename].Bytes)), "\r\n", "\n")
	if strings.HasSuffix(rng.Filename, ".json") {
		return text
	}
	return tidy(text)
}

// withoutStrings hides the strings in a rule of a secret variable, since one may
// be its default, as in var.password != "changeme".
func withoutStrings(text string, condition hcl.Expression) string {
	if _, native := condition.(hclsyntax.Expression); !native {
		if strings.Contains(text, `\`) || !strings.HasPrefix(text, `"${`) {
			return hidden
		}
		return text
	}
	tokens, _ := hclsyntax.LexExpression([]byte(text+"\n"), "", hcl.InitialPos)
	var result strings.Builder
	depth, shown := 0, 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOQuote, hclsyntax.TokenOHeredoc:
			if depth++; depth == 1 {
				result.WriteString(text[shown:token.Range.Start.Byte] + hidden)
			}
		case hclsyntax.TokenCQuote, hclsyntax.TokenCHeredoc:
			depth, shown = depth-1, min(token.Range.End.Byte, len(text))
		}
	}
	return result.String() + text[shown:]
}

// tidy formats an expression as "tofu fmt" would.
func tidy(text string) string {
	return strings.TrimSpace(string(hclwrite.Format([]byte(text + "\n"))))
}

// typeText returns a type constraint with its optional() defaults, which it hides for a secret variable.
func typeText(ty cty.Type, defaults *typeexpr.Defaults, secret bool) string {
	if secret {
		return literal.Listing.TypeWith(ty, defaults, func(cty.Value) string { return hidden })
	}
	return literal.Listing.Type(ty, defaults)
}

// parseText parses an expression from an interface. Releases up to 0.2.0 wrote objects whose
// first key is a bare "for", which HCL takes for a for expression. Those parse here too.
func parseText(text string) (hclsyntax.Expression, bool) {
	src := []byte(text + "\n")
	expr, diags := hclsyntax.ParseExpression(src, "", hcl.InitialPos)
	if !diags.HasErrors() || !strings.Contains(text, "for") {
		return expr, !diags.HasErrors()
	}
	tokens, _ := hclsyntax.LexExpression(src, "", hcl.InitialPos)
	disguised := map[int]bool{} // the offsets of the keys that are parsed as "For"
	for i, token := range tokens[:len(tokens)-1] {
		if string(token.Bytes) == "for" && tokens[i+1].Type == hclsyntax.TokenEqual {
			src[token.Range.Start.Byte], disguised[token.Range.Start.Byte] = 'F', true
		}
	}
	if expr, diags = hclsyntax.ParseExpression(src, "", hcl.InitialPos); diags.HasErrors() {
		return nil, false
	}
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if key, ok := node.(*hclsyntax.ObjectConsKeyExpr); ok && disguised[key.Range().Start.Byte] {
			key.Wrapped = &hclsyntax.ScopeTraversalExpr{Traversal: hcl.Traversal{hcl.TraverseRoot{Name: "for"}}}
		}
		return nil
	})
	return expr, true
}
