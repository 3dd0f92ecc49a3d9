package term

import (
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/internal/literal"
)

// Quote returns a string literal that holds just this text.
func Quote(text string) string { return literal.Quote(text) }

// Key returns a name as the key of an object constructor.
func Key(name string) string { return literal.Key(name) }

// Literal writes a value without its type: a list reads back as a tuple.
func Literal(val cty.Value) string { return literal.Code.Value(val) }

// TypeConstraint writes a type with its optional() defaults, which may be nil.
func TypeConstraint(ty cty.Type, defaults *typeexpr.Defaults) string {
	return literal.Code.Type(ty, defaults)
}

// AsWritten drops the nulls that conversion put in for an object's optional attributes.
func AsWritten(val cty.Value, ty cty.Type) cty.Value { return literal.AsWritten(val, ty) }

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
		return literal.Code.Compose(val, Typed)
	case val.LengthInt() == 0 && !ty.HasDynamicTypes():
		return "(true ? " + Literal(val) + " : " + Typed(sample(ty)) + ")"
	}
	return converter(val.Type()) + "(" + literal.Code.Compose(val, Typed) + ")"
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
