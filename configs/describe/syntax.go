package describe

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/inherit"
	"nigari/configs/internal/source"
	"nigari/internal/sorted"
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

func tidy(text string) string {
	return strings.TrimSpace(string(hclwrite.Format([]byte(text + "\n"))))
}

// valueText returns a value in HCL syntax, on one line if it is a small flat object.
func valueText(val cty.Value) string {
	text := string(hclwrite.TokensForValue(val).Bytes())
	lines := strings.Split(text, "\n")
	if len(text) > 60 || len(lines) < 3 || lines[0] != "{" || len(lines)-2 != val.LengthInt() {
		return text
	}
	return tidy("{ " + strings.Join(lines[1:len(lines)-1], ", ") + " }")
}

// typeText returns a type constraint with its optional() defaults, and one
// attribute on each line.
func typeText(ty cty.Type, defaults *typeexpr.Defaults, secret bool) string {
	w := typeWriter{secret: secret}
	w.write(ty, defaults)
	return tidy(w.String())
}

type typeWriter struct {
	strings.Builder
	secret bool
}

func (w *typeWriter) write(ty cty.Type, defaults *typeexpr.Defaults) {
	if defaults == nil {
		defaults = &typeexpr.Defaults{}
	}
	switch {
	case ty.IsCollectionType():
		kind, _, _ := strings.Cut(ty.FriendlyName(), " ")
		w.WriteString(kind + "(")
		w.write(ty.ElementType(), defaults.Children[""])
		w.WriteString(")")
	case ty.IsTupleType():
		w.WriteString("tuple([")
		for i, itemTy := range ty.TupleElementTypes() {
			if i > 0 {
				w.WriteString(", ")
			}
			w.write(itemTy, defaults.Children[fmt.Sprint(i)])
		}
		w.WriteString("])")
	case ty.IsObjectType() && len(ty.AttributeTypes()) > 0:
		w.WriteString("object({\n")
		for _, name := range sorted.Keys(ty.AttributeTypes()) {
			w.writeAttribute(ty, name, defaults)
		}
		w.WriteString("})")
	default:
		w.WriteString(typeexpr.TypeString(ty))
	}
}

func (w *typeWriter) writeAttribute(ty cty.Type, name string, defaults *typeexpr.Defaults) {
	w.WriteString(name + " = ")
	if !ty.AttributeOptional(name) {
		w.write(ty.AttributeType(name), defaults.Children[name])
		w.WriteString("\n")
		return
	}
	w.WriteString("optional(")
	w.write(ty.AttributeType(name), defaults.Children[name])
	if val, ok := defaults.DefaultValues[name]; ok && w.secret {
		w.WriteString(", " + hidden)
	} else if ok {
		w.WriteString(", " + valueText(withoutNulls(val, ty.AttributeType(name))))
	}
	w.WriteString(")\n")
}

// withoutNulls undoes the filling in of optional attributes, so that
// optional(object({…}), {}) reads as it was written.
func withoutNulls(val cty.Value, ty cty.Type) cty.Value {
	if !ty.IsObjectType() || val.IsNull() {
		return val
	}
	attrs := map[string]cty.Value{}
	for name, attr := range val.AsValueMap() {
		if !attr.IsNull() || !ty.AttributeOptional(name) {
			attrs[name] = withoutNulls(attr, ty.AttributeType(name))
		}
	}
	return cty.ObjectVal(attrs)
}
