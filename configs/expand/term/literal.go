package term

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"nigari/internal/sorted"
)

// Quote returns a string literal that holds just this text.
func Quote(text string) string {
	return Literal(cty.StringVal(text))
}

// Key returns a name as the key of an object constructor.
func Key(name string) string {
	if hclsyntax.ValidIdentifier(name) && !slices.Contains([]string{"for", "null", "true", "false"}, name) {
		return name
	}
	return Quote(name)
}

// Literal writes a value without its type: a list reads back as a tuple.
func Literal(val cty.Value) string {
	return compose(val, Literal)
}

func compose(val cty.Value, part func(cty.Value) string) string {
	var items []string
	switch ty := val.Type(); {
	case val.IsNull():
		return "null"
	case ty.IsPrimitiveType():
		var text strings.Builder
		for _, token := range hclwrite.TokensForValue(val) {
			text.Write(token.Bytes)
		}
		return text.String()
	case ty.IsObjectType() || ty.IsMapType():
		for name, attr := range val.Elements() {
			items = append(items, Key(name.AsString())+" = "+part(attr))
		}
		return object(items)
	}
	for _, item := range val.Elements() {
		items = append(items, part(item))
	}
	return enclose("[", "]", items...)
}

// Typed writes a value so that it reads back with the same type.
func Typed(val cty.Value) string {
	switch ty := val.Type(); {
	case ty == cty.DynamicPseudoType:
		return "null"
	case val.IsNull() && ty.IsPrimitiveType():
		return converter(ty) + "(null)"
	case val.IsNull():
		return "(true ? null : " + Typed(sample(ty)) + ")"
	case !ty.IsCollectionType():
		return compose(val, Typed)
	case val.LengthInt() == 0 && !ty.HasDynamicTypes():
		return "(true ? " + Literal(val) + " : " + Typed(sample(ty)) + ")"
	}
	return converter(val.Type()) + "(" + compose(val, Typed) + ")"
}

// sample returns some value of a type. As the other branch of a conditional, it
// gives that type to an empty or null value.
func sample(ty cty.Type) cty.Value {
	switch {
	case ty.IsListType():
		return cty.ListVal([]cty.Value{sample(ty.ElementType())})
	case ty.IsSetType():
		return cty.SetVal([]cty.Value{sample(ty.ElementType())})
	case ty.IsMapType():
		return cty.MapVal(map[string]cty.Value{"key": sample(ty.ElementType())})
	case ty.IsObjectType():
		attrs := map[string]cty.Value{}
		for name, attr := range ty.AttributeTypes() {
			attrs[name] = sample(attr)
		}
		return cty.ObjectVal(attrs)
	case ty.IsTupleType():
		var items []cty.Value
		for _, item := range ty.TupleElementTypes() {
			items = append(items, sample(item))
		}
		return cty.TupleVal(items)
	case ty == cty.String:
		return cty.StringVal("")
	case ty == cty.Number:
		return cty.Zero
	case ty == cty.Bool:
		return cty.False
	}
	return cty.NullVal(ty)
}

func kind(ty cty.Type) string {
	word, _, _ := strings.Cut(ty.FriendlyName(), " ")
	return word
}

func converter(ty cty.Type) string { return "to" + kind(ty) }

// Convert returns t as a value of a type without objects. It reports false for
// any other type, which only a variable block can convert to.
func (w *Writer) Convert(ty cty.Type, t Term) (Term, bool) {
	switch {
	case ty == cty.DynamicPseudoType:
		return t, true
	case ty.IsPrimitiveType() && t.Type == ty:
		return t, true
	case ty.IsPrimitiveType() || t.uniform && ty.IsMapType() && ty.ElementType().IsPrimitiveType():
		return Expression(converter(ty)+"("+t.Text+")", Shape{}), true
	case !ty.IsCollectionType() || !ty.ElementType().IsPrimitiveType():
		return t, false
	}
	return w.Let("", t, func(t Term) Term {
		item := w.bind("item")
		defer w.unbind()
		converted := converter(ty.ElementType()) + "(" + item + ")"
		elements := loop("[", item+" in "+t.Text, converted, "]")
		if ty.IsMapType() {
			elements = loop("{", "name, "+item+" in "+t.Text, "name => "+converted, "}")
		}
		if !t.NotNull {
			elements = "(" + t.isNull() + " ? null : " + elements + ")"
		}
		return Term{Text: "true ? " + elements + " : " + Typed(sample(ty)), open: true}
	}), true
}

// TypeConstraint writes a type with its optional() defaults, which may be nil.
func TypeConstraint(ty cty.Type, defaults *typeexpr.Defaults) string {
	if defaults == nil {
		defaults = &typeexpr.Defaults{}
	}
	var items []string
	switch {
	case ty.IsCollectionType():
		return kind(ty) + "(" + TypeConstraint(ty.ElementType(), defaults.Children[""]) + ")"
	case ty.IsTupleType():
		for i, item := range ty.TupleElementTypes() {
			items = append(items, TypeConstraint(item, defaults.Children[strconv.Itoa(i)]))
		}
		return enclose("tuple([", "])", items...)
	case !ty.IsObjectType():
		return typeexpr.TypeString(ty)
	}
	names := sorted.Keys(ty.AttributeTypes())
	if i := slices.Index(names, "for"); i == 0 { // which would start a for expression
		names = append(names[1:], "for")
	}
	for _, name := range names {
		text := TypeConstraint(ty.AttributeType(name), defaults.Children[name])
		if val, ok := defaults.DefaultValues[name]; ok {
			text += ", " + Literal(AsWritten(val, ty.AttributeType(name)))
		}
		if ty.AttributeOptional(name) {
			text = "optional(" + text + ")"
		}
		items = append(items, name+" = "+text)
	}
	return "object(" + object(items) + ")"
}

// AsWritten drops the nulls that conversion put in for an object's optional attributes.
func AsWritten(val cty.Value, ty cty.Type) cty.Value {
	if val.IsNull() || !ty.IsObjectType() || !val.Type().IsObjectType() {
		return val
	}
	kept := val.AsValueMap()
	for name, attr := range ty.AttributeTypes() {
		if part, ok := kept[name]; ok && part.IsNull() && ty.AttributeOptional(name) {
			delete(kept, name)
		} else if ok {
			kept[name] = AsWritten(part, attr)
		}
	}
	return cty.ObjectVal(kept)
}
