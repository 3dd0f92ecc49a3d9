package term

import (
	"github.com/zclconf/go-cty/cty"

	"nigari/lang"
)

// OverlayElements is [lang.OverlayElements].
func (w *Writer) OverlayElements(ty cty.Type, element, over Term) Term {
	switch {
	case over.IsNull() || element.IsNull() && ty != cty.DynamicPseudoType:
		return over
	case over.IsConstant() && element.IsConstant():
		return Constant(lang.OverlayElements(ty, element.Constant, over.Constant))
	}
	elementTy, _ := lang.HasElements(ty)
	return w.Let("", over, func(over Term) Term {
		entries := func() Term {
			return Expression(w.eachEntry(over.Given(), func(_ string, given Term) (Term, string) {
				return w.Overlay(elementTy, element, given), ""
			}), Shape{NotNull: true})
		}
		if ty == cty.DynamicPseudoType {
			// The index fails for a map that is empty, which stays as it is.
			return w.Choose("can(keys("+over.Text+")[0])", entries, func() Term { return w.anyItems(element, over) })
		}
		result := w.items(elementTy, element, over)
		if ty.IsMapType() {
			result = entries()
		}
		if over.NotNull {
			return result
		}
		return w.Choose(over.isNull(), Just(over), Just(result))
	})
}

// items lays each element of a list or set on element.
func (w *Writer) items(elementTy cty.Type, element, over Term) Term {
	item := over.element(w.bind("item"))
	defer w.unbind()
	return Expression(loop("[", item.Text+" in "+over.Text, w.Overlay(elementTy, element, item).Text, "]"), Shape{NotNull: true})
}

// anyItems is items for a value that is no map, and may be no list either, or an empty one.
func (w *Writer) anyItems(element, over Term) Term {
	return w.Choose("can([for _ in "+over.Text+" : 0][0])", func() Term { return w.items(cty.DynamicPseudoType, element, over) }, Just(over))
}

// OverlayEntries is [lang.OverlayEntries], but if over is null, so is the result.
func (w *Writer) OverlayEntries(ty cty.Type, element, under, over Term) Term {
	switch {
	case over.IsNull():
		return over
	case over.IsConstant() && element.IsConstant() && under.IsConstant():
		return Constant(lang.OverlayEntries(ty, element.Constant, under.Constant, over.Constant))
	case !lang.CanOverlay(ty):
		return w.OverlayElements(ty, element, over)
	}
	if under.Flat {
		under = Constant(cty.EmptyObjectVal)
	}
	return w.Let("", over, func(over Term) Term {
		combine := func(over Term) Term {
			if ty == cty.DynamicPseudoType && under.Attributes == nil {
				under = w.Choose(under.isMap(), Just(under), Just(Constant(cty.EmptyObjectVal)))
			}
			return w.Let(Under, under, func(under Term) Term { return w.combineKeys(place{ty: ty}, &element, under, over) })
		}
		if ty == cty.DynamicPseudoType {
			return w.Choose(over.isMap(), func() Term { return combine(over.Given()) }, func() Term { return w.anyItems(element, over) })
		}
		return w.UnlessNull(over, combine)
	})
}
