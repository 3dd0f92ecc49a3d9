package template

import (
	"bytes"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// level is an open bracket, string or sequence.
type level struct {
	closer  hclsyntax.TokenType
	chain   int  // how deep the operators and operands of the current item may nest
	deepest int  // the greatest chain of any item
	blocks  int  // the open if and for directives, in a string
	pieces  int  // of literal text, in a string
	byLine  bool // a line break starts a new item
}

var closers = map[hclsyntax.TokenType]hclsyntax.TokenType{
	hclsyntax.TokenOParen: hclsyntax.TokenCParen, hclsyntax.TokenOBrack: hclsyntax.TokenCBrack,
	hclsyntax.TokenOBrace: hclsyntax.TokenCBrace, hclsyntax.TokenOQuote: hclsyntax.TokenCQuote,
	hclsyntax.TokenOHeredoc:       hclsyntax.TokenCHeredoc,
	hclsyntax.TokenTemplateInterp: hclsyntax.TokenTemplateSeqEnd, hclsyntax.TokenTemplateControl: hclsyntax.TokenTemplateSeqEnd,
}

// checkNesting bounds the depth of the syntax tree from the tokens, because
// hcl's parser and evaluator recurse, and Go cannot recover from a full stack.
// A chain such as !!!x or 1+1+1 nests as brackets do.
func checkNesting(tokens hclsyntax.Tokens) *message {
	levels := []level{{closer: hclsyntax.TokenNil}}
	depth := 0 // the open levels, with their chains and blocks
	for i, token := range tokens {
		top := &levels[len(levels)-1]
		before := top.chain + top.blocks
		switch closer, opens := closers[token.Type]; {
		case opens:
			switch keyword(tokens[i:]) {
			case "if", "for":
				top.blocks++
			case "endif", "endfor":
				top.blocks = max(top.blocks-1, 0)
			}
			depth += 1 + top.chain + top.blocks - before
			levels = append(levels, level{closer: closer, byLine: token.Type == hclsyntax.TokenOBrace && firstWord(tokens[i+1:]) != "for"})
			top, before = &levels[len(levels)-1], 0
		case token.Type == top.closer:
			inner := top.deepest + 1
			depth -= 1 + before
			levels = levels[:len(levels)-1]
			top = &levels[len(levels)-1]
			before = top.chain + top.blocks
			if token.Type == hclsyntax.TokenTemplateSeqEnd { // The parts of a string lie side by side.
				top.deepest = max(top.deepest, top.blocks+inner)
			} else {
				top.chain += inner
			}
		default:
			top.take(token)
		}
		depth += top.chain + top.blocks - before
		top.deepest = max(top.deepest, top.chain)
		if depth > maxNesting {
			return errNesting
		}
		if top.pieces > maxPieces && len(levels) > 1 {
			return errPieces
		}
	}
	return nil
}

// take counts a token that neither opens nor closes the level.
func (l *level) take(token hclsyntax.Token) {
	switch token.Type {
	case hclsyntax.TokenStringLit, hclsyntax.TokenQuotedLit:
		l.pieces++
	case hclsyntax.TokenComma:
		l.chain = 0
	case hclsyntax.TokenNewline, hclsyntax.TokenComment:
		if l.byLine && bytes.HasSuffix(token.Bytes, []byte("\n")) {
			l.chain = 0
		}
	case hclsyntax.TokenIdent, hclsyntax.TokenNumberLit, hclsyntax.TokenColon, hclsyntax.TokenEOF:
	default:
		l.chain++
	}
}
