package secrets

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
)

// outline lists where a file's values are written. Unlike a parsed file, it
// keeps a name that is set twice, and it says how far a broken file makes sense.
type outline struct {
	entries []entry

	// rejected is true if the parser found any error.
	rejected bool

	// broken is the argument or block in which the first syntax error lies, or nil.
	// Its start is the first byte that cannot be trusted to be a name, and its end
	// is the end of the file.
	broken *entry

	// firstError is the offset of the first syntax error in native syntax. It is past the end if there is none.
	firstError int
}

// entry is an argument, or a property in JSON syntax.
type entry struct {
	// path holds the types and labels of the blocks around it, and then its name,
	// as in {"module", "db", "password"}. It is the same in both syntaxes.
	path []string

	start, end int  // of the value, in bytes
	nests      bool // It is a JSON object, which may stand for a block. Its properties are entries too.
}

// parse reads a file as OpenTofu does. A -var-file of no known extension is JSON if it starts as JSON.
func parse(filename string, text []byte) (file *hcl.File, isJSON bool, diags hcl.Diagnostics) {
	guessed := kindOf(filename) == valuesFile && !strings.HasSuffix(filename, ".tfvars") &&
		bytes.HasPrefix(bytes.TrimSpace(text), []byte("{"))
	if isJSON = guessed || strings.HasSuffix(filename, ".json"); isJSON {
		file, diags = hcljson.Parse(text, filename)
	} else {
		file, diags = hclsyntax.ParseConfig(text, filename, hcl.InitialPos)
	}
	return file, isJSON, diags
}

func outlineOf(filename string, text []byte) (o outline, isJSON bool) {
	_, isJSON, diags := parse(filename, text)
	switch {
	case !isJSON:
		r := nativeReader{text: text, outline: outline{firstError: len(text) + 1}}
		r.tokens, _ = hclsyntax.LexConfig(text, filename, hcl.InitialPos)
		for _, diag := range diags {
			if diag.Subject != nil && diag.Summary != "Attribute redefined" { // That one leaves the parser on track.
				r.firstError = min(r.firstError, diag.Subject.Start.Byte)
			}
		}
		r.body(nil)
		o = r.outline
	case diags.HasErrors() || !json.Valid(text):
		// A brace too few or too many is found only at the end, and changes the meaning of all before it.
		o.broken = &entry{end: len(text)}
	default:
		r := jsonReader{Decoder: json.NewDecoder(bytes.NewReader(text)), text: text}
		r.entry(nil)
		o = r.outline
	}
	o.rejected = diags.HasErrors()
	return o, isJSON
}

type nativeReader struct {
	outline
	tokens hclsyntax.Tokens // those not read yet, of which the last is TokenEOF
	text   []byte
}

func (r *nativeReader) take() hclsyntax.Token {
	token := r.tokens[0]
	if token.Type != hclsyntax.TokenEOF {
		r.tokens = r.tokens[1:]
	}
	return token
}

func (r *nativeReader) breakAt(path []string, start int) {
	r.broken = &entry{path: path, start: start, end: len(r.text)}
}

// body reads up to the brace that closes a block, or to the first error.
func (r *nativeReader) body(path []string) {
	for r.broken == nil {
		switch token := r.take(); {
		case token.Range.End.Byte > r.firstError:
			r.breakAt(path, token.Range.Start.Byte)
		case token.Type == hclsyntax.TokenEOF || token.Type == hclsyntax.TokenCBrace:
			return
		case token.Type == hclsyntax.TokenIdent && r.tokens[0].Type == hclsyntax.TokenEqual:
			r.argument(append(slices.Clip(path), string(token.Bytes)), token)
		case token.Type == hclsyntax.TokenIdent:
			r.block(append(slices.Clip(path), string(token.Bytes)), token)
		}
	}
}

func (r *nativeReader) block(path []string, first hclsyntax.Token) {
	for {
		switch token := r.take(); {
		case token.Type == hclsyntax.TokenOBrace && token.Range.Start.Byte <= r.firstError:
			r.body(path)
			return
		case token.Range.End.Byte > r.firstError || token.Type == hclsyntax.TokenEOF:
			r.breakAt(path, first.Range.Start.Byte)
			return
		case token.Type == hclsyntax.TokenIdent || token.Type == hclsyntax.TokenQuotedLit:
			path = append(path, string(token.Bytes))
		}
	}
}

var nesting = map[hclsyntax.TokenType]int{
	hclsyntax.TokenOBrace: 1, hclsyntax.TokenOBrack: 1, hclsyntax.TokenOParen: 1,
	hclsyntax.TokenOQuote: 1, hclsyntax.TokenOHeredoc: 1,
	hclsyntax.TokenCBrace: -1, hclsyntax.TokenCBrack: -1, hclsyntax.TokenCParen: -1,
	hclsyntax.TokenCQuote: -1, hclsyntax.TokenCHeredoc: -1,
}

func (r *nativeReader) argument(path []string, name hclsyntax.Token) {
	equals := r.take()
	e := entry{path: path, start: r.tokens[0].Range.Start.Byte}
	for depth := 0; !endsArgument(r.tokens[0], depth); {
		token := r.take()
		depth += nesting[token.Type]
		e.end = token.Range.End.Byte
	}
	switch {
	case e.end > 0 && r.tokens[0].Range.Start.Byte < r.firstError:
		r.entries = append(r.entries, e)
	case e.end == 0 && name.Range.End.Byte == equals.Range.Start.Byte:
		r.breakAt(path, name.Range.Start.Byte) // This is no name, but a line of base64 that ends in "=".
	default:
		r.breakAt(path, e.start)
	}
}

func endsArgument(token hclsyntax.Token, depth int) bool {
	endsLine := token.Type == hclsyntax.TokenNewline ||
		(token.Type == hclsyntax.TokenComment && bytes.HasSuffix(token.Bytes, []byte("\n")))
	return token.Type == hclsyntax.TokenEOF || (depth <= 0 && (endsLine || token.Type == hclsyntax.TokenCBrace))
}

// jsonReader reads valid JSON, so the decoder returns no errors.
type jsonReader struct {
	outline
	*json.Decoder
	text []byte
}

// deepestBlock is the length of the longest path that leads through blocks alone, with room to spare.
const deepestBlock = 8

func (r *jsonReader) entry(path []string) {
	e := r.value(path)
	r.entries = append(r.entries, e)
}

// value reads one JSON value. An array of objects stands for several blocks, so its
// elements are no entries, and add nothing to the path.
func (r *jsonReader) value(path []string) entry {
	rest := bytes.TrimLeft(r.text[r.InputOffset():], " \t\r\n:,")
	isObject := rest[0] == '{'
	isBlocks := rest[0] == '[' && bytes.TrimSpace(rest[1:])[0] == '{'
	e := entry{path: path, start: len(r.text) - len(rest), nests: (isObject || isBlocks) && len(path) < deepestBlock}
	if e.nests {
		_, _ = r.Token()
		for r.More() {
			if isBlocks {
				r.value(path)
				continue
			}
			name, _ := r.Token()
			r.entry(append(slices.Clip(path), name.(string)))
		}
		_, _ = r.Token()
	} else {
		_ = r.Decode(new(json.RawMessage))
	}
	e.end = int(r.InputOffset())
	return e
}
