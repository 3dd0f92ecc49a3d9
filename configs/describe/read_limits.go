package describe

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Parsers and comparisons recurse, and Go cannot recover from a full stack. So an
// earlier interface is measured, without recursion, before any of it is parsed.
const (
	maxNesting = 500    // brackets, in the JSON and in each expression inside it
	maxChain   = 20_000 // operators and template directives in a row, as in !!!x
)

var errTooDeep = fmt.Errorf("it passes the nesting limit: brackets may be %d deep, and a chain of operators %d long", maxNesting, maxChain)

func jsonNestsTooDeeply(text []byte) bool {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	for depth := 0; depth <= maxNesting; {
		switch token, err := decoder.Token(); {
		case err != nil:
			return false
		case token == json.Delim('{') || token == json.Delim('['):
			depth++
		case token == json.Delim('}') || token == json.Delim(']'):
			depth--
		}
	}
	return true
}

func nestsTooDeeply(expression string) bool {
	if len(expression) <= maxNesting {
		return false
	}
	tokens, _ := hclsyntax.LexExpression([]byte(expression), "", hcl.InitialPos)
	chain, starts := 0, []int{0} // starts holds the length of the chain at each open bracket
	for _, token := range tokens {
		last := len(starts) - 1
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			chain++
			starts = append(starts, chain)
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			chain, starts = starts[last], starts[:max(last, 1)]
		case hclsyntax.TokenComma, hclsyntax.TokenEqual: // The next item lies beside this one.
			chain = starts[last]
		case hclsyntax.TokenIdent, hclsyntax.TokenStringLit, hclsyntax.TokenQuotedLit, hclsyntax.TokenNewline, hclsyntax.TokenComment:
		default:
			chain++
		}
		if len(starts)-1 > maxNesting || chain > maxChain {
			return true
		}
	}
	return false
}

// expressions returns all the HCL text in an interface.
func (in *Interface) expressions() []string {
	var texts []string
	for _, v := range in.allVariables() {
		texts = append(texts, v.Type, v.DefaultSource)
		for _, r := range v.Refinements {
			texts = append(texts, r.DefaultSource, r.ElementDefaultSource)
			for _, text := range r.AtSources {
				texts = append(texts, text)
			}
		}
	}
	for _, w := range in.allWithheld() {
		texts = append(texts, w.Type, w.Source, w.DefaultSource)
	}
	for _, s := range in.inputSteps() {
		texts = append(texts, s.Source, s.Type, s.Message)
		for _, l := range slices.Concat(s.Locals, s.Through) {
			texts = append(texts, l.Source)
		}
	}
	return texts
}
