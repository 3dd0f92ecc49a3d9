package editor

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
)

func jsonString(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return strings.TrimSuffix(quoted.String(), "\n")
}

func (f *File) stringAt(expr hcl.Expression) (string, bool) {
	var text string
	raw := expr.Range().SliceBytes(f.text)
	ok := len(raw) > 0 && raw[0] == '"' && json.Unmarshal(raw, &text) == nil
	return text, ok
}

func jsonMembers(arguments []Argument) []string {
	var members []string
	for _, argument := range arguments {
		value := jsonString("${" + argument.Value + "}")
		if argument.Value[0] == '"' && json.Valid([]byte(argument.Value)) {
			value = argument.Value
		}
		members = append(members, jsonString(argument.Name)+": "+value)
	}
	return members
}

// addMembers puts members at the end of an object, indented like its first one.
func (f *File) addMembers(block *hcl.Block, members []string) {
	end := block.Body.MissingItemRange().Start.Byte
	first := end
	for _, attr := range Attributes(block.Body) {
		first = min(first, attr.Range.Start.Byte)
	}
	indent := f.text[len(bytes.TrimRight(f.text[:first], " \t\r\n")):first]
	last := len(bytes.TrimRight(f.text[:end], " \t\r\n"))
	for _, member := range members {
		f.edits = append(f.edits, Edit{last, last, "," + string(indent) + member})
	}
}

// dropStrayCommas removes the commas that no longer stand between two members.
func dropStrayCommas(text string) []byte {
	var result []byte
	var previous byte // the last one outside a string that is not a space
	comma := -1       // where that is, if it is a comma
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == ' ' || c == '\t' || c == '\r' || c == '\n':
			result = append(result, c)
			continue
		case c == ',' && (previous == ',' || previous == '{' || previous == '['):
			continue
		case c == ',':
			comma = len(result)
		case (c == '}' || c == ']') && previous == ',':
			result = slices.Delete(result, comma, comma+1)
		case c == '"':
			start := i
			for i++; text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
			result = append(result, text[start:i]...)
		}
		result, previous = append(result, text[i]), text[i]
	}
	return result
}

func (f *File) jsonRoot() hcl.Expression {
	root, _ := hcljson.ParseExpression(f.text, f.Name)
	return root
}

// toNative writes an expression of a JSON file in native syntax.
func (f *File) toNative(expr hcl.Expression) string {
	if text, ok := f.stringAt(expr); ok {
		return QuoteTemplate(text)
	}
	var parts []string
	switch raw := expr.Range().SliceBytes(f.text); raw[0] {
	case '[':
		items, _ := hcl.ExprList(expr)
		for _, item := range items {
			parts = append(parts, f.toNative(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case '{':
		members, _ := hcl.ExprMap(expr)
		for _, member := range members {
			key := f.toNative(member.Key)
			if key[0] != '"' {
				key = "(" + key + ")"
			}
			parts = append(parts, key+" = "+f.toNative(member.Value))
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	default:
		return string(raw)
	}
}

// QuoteTemplate turns a bare template into a quoted one, or into the one expression that it holds.
func QuoteTemplate(text string) string {
	node, _ := hclsyntax.ParseTemplate([]byte(text), "", hcl.InitialPos)
	if wrap, ok := node.(*hclsyntax.TemplateWrapExpr); ok {
		inner := string(wrap.Wrapped.Range().SliceBytes([]byte(text)))
		if strings.Contains(inner, "\n") {
			return "(" + inner + "\n)"
		}
		return inner
	}
	lineBreak := `\n`
	if strings.Contains(text, "~") {
		lineBreak += `${""}` // In a bare template, ~ strips no further than the end of a line.
	}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", lineBreak, "\r", `\r`, "\t", `\t`)
	tokens, _ := hclsyntax.LexTemplate([]byte(text), "", hcl.InitialPos)
	var edits []Edit
	depth := 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			depth++
		case hclsyntax.TokenTemplateSeqEnd:
			depth--
		case hclsyntax.TokenStringLit:
			if depth == 0 {
				edits = append(edits, Replace(token.Range, escape.Replace(string(token.Bytes))))
			}
		}
	}
	return `"` + Splice([]byte(text), 0, len(text), edits) + `"`
}
