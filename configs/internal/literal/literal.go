// Package literal writes values and type constraints as HCL that reads back as the
// same value or type. A [Layout] decides only where the lines break:
//
//	Line.Type(ty, defaults)     object({ name = string, for = optional(string, "5m") })
//	Listing.Type(ty, defaults)  object({
//	                              name = string
//	                              for  = optional(string, "5m")
//	                            })
//
// Attributes are in order of name, except that "for" is never first, where it
// would start a for expression.
package literal

import (
	"math/big"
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
	return primitive(cty.StringVal(text))
}

// Key returns a name as the key of an object constructor.
func Key(name string) string {
	if IsName(name) && !slices.Contains([]string{"for", "null", "true", "false"}, name) {
		return name
	}
	return Quote(name)
}

// IsName reports whether text can follow a dot. HCL's own check skips a byte order mark.
func IsName(text string) bool {
	return hclsyntax.ValidIdentifier(text) && !strings.HasPrefix(text, "\ufeff")
}

// beforeEscape rewrites the $ or % before an escaped ${ or %{, which HCL would read as part of the escape.
var beforeEscape = strings.NewReplacer("$$${", `\u0024$${`, "%%%{", `\u0025%%{`)

func primitive(val cty.Value) string {
	switch val.Type() {
	case cty.Bool:
		return strconv.FormatBool(val.True())
	case cty.Number:
		number := val.AsBigFloat()
		if small, accuracy := number.Int64(); accuracy == big.Exact { // Text is slow at cty's precision.
			return strconv.FormatInt(small, 10)
		} else if number.IsInf() {
			return strconv.Itoa(number.Sign()) + " / 0"
		}
		return number.Text('f', -1)
	}
	var text strings.Builder
	for _, token := range hclwrite.TokensForValue(val) {
		text.Write(token.Bytes)
	}
	return beforeEscape.Replace(text.String())
}

// Value writes a known value without its type: a list reads back as a tuple.
func (l Layout) Value(val cty.Value) string {
	return l.finishValue(l.value(val), val)
}

func (l Layout) value(val cty.Value) string {
	return l.Compose(val, l.inner().value)
}

// Compose writes the outermost level of a value, and leaves each element or attribute to part.
func (l Layout) Compose(val cty.Value, part func(cty.Value) string) string {
	var items []string
	switch ty := val.Type(); {
	case val.IsNull():
		return "null"
	case ty.IsPrimitiveType():
		return primitive(val)
	case ty.IsObjectType() || ty.IsMapType():
		for name, attr := range val.Elements() {
			items = append(items, Key(name.AsString())+" = "+part(attr))
		}
		return l.Object(items)
	}
	for _, item := range val.Elements() {
		items = append(items, part(item))
	}
	return l.Enclose("[", "]", items...)
}

// Type writes a type constraint with its optional() defaults, which may be nil.
func (l Layout) Type(ty cty.Type, defaults *typeexpr.Defaults) string {
	return l.TypeWith(ty, defaults, l.Value)
}

// TypeWith is Type with a function that writes each optional() default.
func (l Layout) TypeWith(ty cty.Type, defaults *typeexpr.Defaults, write func(cty.Value) string) string {
	return l.finish(l.constraint(ty, defaults, write))
}

func (l Layout) constraint(ty cty.Type, defaults *typeexpr.Defaults, write func(cty.Value) string) string {
	if defaults == nil {
		defaults = &typeexpr.Defaults{}
	}
	var items []string
	switch {
	case ty.IsCollectionType():
		kind, _, _ := strings.Cut(ty.FriendlyName(), " ")
		return kind + "(" + l.constraint(ty.ElementType(), defaults.Children[""], write) + ")"
	case ty.IsTupleType():
		for i, item := range ty.TupleElementTypes() {
			items = append(items, l.inner().constraint(item, defaults.Children[strconv.Itoa(i)], write))
		}
		return l.Enclose("tuple([", "])", items...)
	case !ty.IsObjectType():
		return typeexpr.TypeString(ty)
	}
	names := sorted.Keys(ty.AttributeTypes())
	if slices.Index(names, "for") == 0 { // A type's attribute cannot be quoted.
		names = append(names[1:], "for")
	}
	for _, name := range names {
		text := l.inner().constraint(ty.AttributeType(name), defaults.Children[name], write)
		if val, ok := defaults.DefaultValues[name]; ok {
			text += ", " + write(AsWritten(val, ty.AttributeType(name)))
		}
		if ty.AttributeOptional(name) {
			text = "optional(" + text + ")"
		}
		items = append(items, name+" = "+text)
	}
	return "object(" + l.Object(items) + ")"
}

// AsWritten drops the nulls that conversion put in for an object's optional
// attributes, so that optional(object({…}), {}) reads as it was written.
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
