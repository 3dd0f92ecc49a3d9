package source

import (
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// OneLine writes an expression on one line, without its comments. The result is
// only to be shown: a heredoc in it is no heredoc any more.
func OneLine(text string) string {
	var line strings.Builder
	for _, token := range significant(text) {
		if token.spaced {
			line.WriteByte(' ')
		}
		line.WriteString(token.text)
	}
	return strings.ReplaceAll(strings.TrimSpace(string(hclwrite.Format([]byte(line.String())))), "\n", `\n`)
}

// Normal returns the same for two expressions that differ only in layout and
// comments, or in what they call the variable that they are about.
func Normal(text, variable string) string {
	var words []string
	for _, token := range significant(text) {
		if n := len(words); n >= 2 && token.text == variable && words[n-1] == "." && words[n-2] == "var" {
			token.text = "*"
		}
		words = append(words, token.text)
	}
	return strings.Join(words, "\x00")
}

type token struct {
	text   string
	spaced bool // space or a line break came before it
}

// significant drops comments and trailing commas, and writes a comma for each
// line break that separates the items of an object.
func significant(text string) []token {
	all, _ := hclsyntax.LexExpression([]byte(text+"\n"), "", hcl.InitialPos)
	var tokens []token
	var inObject []bool // for each open bracket
	var last hclsyntax.Token
	broken := false
	for _, t := range all {
		depth := len(inObject)
		switch t.Type {
		case hclsyntax.TokenNewline, hclsyntax.TokenComment, hclsyntax.TokenEOF:
			broken = broken || strings.HasSuffix(string(t.Bytes), "\n")
			continue
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen:
			if last.Type == hclsyntax.TokenComma {
				tokens = tokens[:len(tokens)-1]
			}
			inObject, broken = inObject[:max(depth-1, 0)], false
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen:
			inObject = append(inObject, t.Type == hclsyntax.TokenOBrace)
		}
		opened := last.Type == hclsyntax.TokenOBrace
		if opened && string(t.Bytes) == "for" {
			inObject[depth-1] = false
		}
		if broken && depth > 0 && inObject[depth-1] && !opened && last.Type != hclsyntax.TokenComma {
			tokens = append(tokens, token{text: ","})
		}
		tokens = append(tokens, token{string(t.Bytes), t.Range.Start.Byte > last.Range.End.Byte})
		last, broken = t, false
	}
	return tokens
}

// Shorten cuts two texts down to a width each, around their first difference.
func Shorten(a, b string, width int) (string, string) {
	x, y := []rune(a), []rune(b)
	same := 0
	for same < min(len(x), len(y)) && x[same] == y[same] {
		same++
	}
	cut := func(text []rune) string {
		if len(text) <= width {
			return string(text)
		}
		if skip := min(same-width/3, len(text)-width+1); skip > 0 {
			text = append([]rune{'…'}, text[skip:]...)
		}
		if len(text) > width {
			text = append(text[:width-1:width-1], '…')
		}
		return string(text)
	}
	return cut(x), cut(y)
}

// Printable keeps a module's text from steering a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}
