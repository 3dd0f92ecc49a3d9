package term

import (
	"strconv"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/internal/literal"
	"nigari/internal/sorted"
)

// Convert returns t as a value of a type without objects. It reports false for
// any other type, which only a variable block can hold a value to.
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
	return w.convertElements(ty, t, func(item Term) Term {
		return Expression(converter(ty.ElementType())+"("+item.Text+")", Shape{})
	}), true
}

// convertElements returns t as a list, set or map of what element makes of each of its elements.
func (w *Writer) convertElements(ty cty.Type, t Term, element func(Term) Term) Term {
	return w.Let("", t, func(t Term) Term {
		key, item := w.bind("name"), w.bind("item")
		defer w.unbind()
		defer w.unbind()
		converted := element(Reference(item, Shape{})).Text
		elements := loop("[", item+" in "+t.Text, converted, "]")
		if ty.IsMapType() {
			elements = loop("{", key+", "+item+" in "+t.Text, key+" => "+converted, "}")
		}
		always := "true"
		if !t.NotNull {
			always, elements = t.marksOnly(), "("+t.isNull()+" ? null : "+elements+")"
		}
		return Term{Text: always + " ? " + elements + " : " + Typed(sample(ty)), open: true}
	})
}

// ConvertAnyType is [Writer.Convert] for objects and tuples too, with the optional() defaults, which may be nil.
// It gives what a variable block would, but does not refuse all that one would, such as a missing attribute.
// It reports false for a collection with "any" in it, whose elements would have to be given one type.
func (w *Writer) ConvertAnyType(ty cty.Type, defaults *typeexpr.Defaults, t Term) (Term, bool) {
	if result, ok := w.Convert(ty, t); ok {
		return result, true
	}
	if ty.IsCollectionType() && ty.HasDynamicTypes() {
		return t, false
	}
	if defaults == nil {
		defaults = &typeexpr.Defaults{}
	}
	ok := true
	part := func(ty cty.Type, key string, t Term) Term {
		result, converts := w.ConvertAnyType(ty, defaults.Children[key], t)
		ok = ok && converts
		return result
	}
	if ty.IsCollectionType() {
		result := w.convertElements(ty, t, func(item Term) Term { return part(ty.ElementType(), "", item) })
		return result, ok
	}
	result := w.Let("", t, func(t Term) Term {
		if ty.IsTupleType() {
			var items []string
			for i, itemTy := range ty.TupleElementTypes() {
				index := strconv.Itoa(i)
				items = append(items, w.Lazily(func() Term { return part(itemTy, index, Reference(t.Text+"["+index+"]", Shape{})) }).Text)
			}
			return nullOr(t, ty, literal.Code.Enclose("[", "]", items...))
		}
		names := sorted.Keys(ty.AttributeTypes())
		return w.Let(Given, readable(t, names), func(given Term) Term {
			var items []string
			for _, name := range names {
				attr := given.attribute(name)
				if fallback, has := defaults.DefaultValues[name]; has {
					attr = w.Fallback(ty.AttributeType(name), Constant(fallback), attr)
				}
				items = append(items, Key(name)+" = "+part(ty.AttributeType(name), name, attr).Text)
			}
			return nullOr(t, ty, literal.Code.Object(items))
		})
	})
	return result, ok
}

// nullOr returns a null of a type if t is null, and else the given text. The result has the mark that t has as a whole.
func nullOr(t Term, ty cty.Type, text string) Term {
	null := "null"
	if ty.IsTupleType() { // The text fails for a null, and so cannot give that its type.
		null = Typed(cty.NullVal(ty.WithoutOptionalAttributesDeep()))
	}
	return Term{Text: "(" + t.marksOnly() + " ? " + t.isNull() + " : false) ? " + null + " : " + text, open: true}
}
