package term

import (
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"nigari/configs/internal/literal"
	"nigari/lang"
)

// OverlayAt is [lang.OverlayAt]. It evaluates under only at a place that needs it. The
// text for the rest of the path is written once for each step, whatever the value turns out to be.
func (w *Writer) OverlayAt(ty cty.Type, path lang.Path, under, over Term) Term {
	switch {
	case len(path) == 0:
		return w.Overlay(ty, under, over)
	case over.IsNull() || over.IsConstant() && over.Constant.Type().IsPrimitiveType():
		return over
	case over.IsConstant() && under.IsConstant():
		result, _ := lang.OverlayAt(ty, path, under.Constant, over.Constant)
		return Constant(result)
	case w.level == MaxLevels:
		w.TooManyLevels = true
		return over
	}
	w.level++
	defer func() { w.level-- }()

	step, partTy := path[0], cty.DynamicPseudoType
	if ty.IsObjectType() {
		partTy = ty.AttributeType(step)
	} else if ty.IsCollectionType() {
		partTy = ty.ElementType()
	}
	rest := func(part Term) Term { return w.OverlayAt(partTy, path[1:], under, part) }
	return w.Let("", over, func(over Term) Term {
		switch {
		case ty == cty.DynamicPseudoType && step == lang.Every:
			return w.changeAnyElements(over, rest)
		case ty == cty.DynamicPseudoType:
			return w.Choose(over.isMap(), func() Term { return w.changeEntry(over.Given(), path, rest) }, Just(over))
		}
		return w.UnlessNull(over, func(over Term) Term {
			switch {
			case ty.IsTupleType():
				return w.changeTuple(ty, path, under, over)
			case step != lang.Every:
				return w.changeEntry(over, path, rest)
			case ty.IsMapType():
				return Expression(w.eachEntry(over, func(_ string, entry Term) (Term, string) { return rest(entry), "" }), Shape{NotNull: true})
			}
			return w.changeItems(over, rest)
		})
	})
}

// changeEntry changes the attribute or key that path starts with. It adds that only if it is the last step.
func (w *Writer) changeEntry(over Term, path lang.Path, change func(Term) Term) Term {
	name := path[0]
	if len(path) > 1 && !over.Type.IsObjectType() {
		return merge([]string{over.Text, w.eachEntry(over, func(key string, entry Term) (Term, string) {
			return change(entry), key + " == " + Quote(name)
		})})
	}
	part := readable(over, []string{name}).attribute(name)
	part.reference = false // It is too long to repeat.
	changed := w.Lazily(func() Term { return change(part) })
	return merge([]string{over.Text, literal.Code.Object([]string{Key(name) + " = " + changed.Text})})
}

// changeItems returns a tuple of what change makes of each element of over, which is not null.
func (w *Writer) changeItems(over Term, change func(Term) Term) Term {
	item := over.element(w.bind("item"))
	defer w.unbind()
	return Expression(loop("[", item.Text+" in "+over.Text, change(item).Text, "]"), Shape{NotNull: true})
}

// changeAnyElements changes each element of a value that may be a map, a list or neither. An empty one stays as it is.
func (w *Writer) changeAnyElements(over Term, change func(Term) Term) Term {
	return w.Choose("can([for _ in "+over.Text+" : 0][0])", func() Term {
		return w.Let("items", w.changeItems(over, change), func(items Term) Term {
			asMap := Expression("zipmap(keys("+over.Text+"), "+items.Text+")", Shape{NotNull: true})
			return w.Choose(over.isMap(), Just(asMap), Just(items))
		})
	}, Just(over))
}

// changeTuple takes the first step of path into a tuple, whose elements each have a type of their own.
func (w *Writer) changeTuple(ty cty.Type, path lang.Path, under, over Term) Term {
	index, item := w.bind("index"), Reference(w.bind("item"), Shape{})
	defer w.unbind()
	defer w.unbind()
	// The elements of one type share a branch.
	var types []cty.Type
	indexes := map[string][]string{}
	for i, itemTy := range ty.TupleElementTypes() {
		if name := itemTy.GoString(); lang.StepMatches(path[0], strconv.Itoa(i)) {
			if indexes[name] == nil {
				types = append(types, itemTy)
			}
			indexes[name] = append(indexes[name], strconv.Itoa(i))
		}
	}
	result := item
	for _, itemTy := range types {
		matches := "contains(" + literal.Code.Enclose("[", "]", indexes[itemTy.GoString()]...) + ", " + index + ")"
		result = w.Choose(matches, func() Term { return w.OverlayAt(itemTy, path[1:], under, item) }, Just(result))
	}
	return Expression(loop("[", index+", "+item.Text+" in "+over.Text, result.Text, "]"), Shape{NotNull: true})
}
