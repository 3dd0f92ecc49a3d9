package term

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"nigari/internal/sorted"
	"nigari/lang"
)

// MaxDepth is how many levels of maps are merged where neither the type nor the
// default's source says how many there are. HCL has no recursion.
const MaxDepth = 4

// Fallback is [lang.Fallback]. It evaluates under only if over is null.
func (w *Writer) Fallback(ty cty.Type, under, over Term) Term {
	switch {
	case over.NotNull || under.IsNull():
		return over
	case over.IsNull():
		return under
	}
	return w.Let("", over, func(over Term) Term {
		result := Term{Shape: Shape{NotNull: under.NotNull}}
		switch x := over.Text; {
		case !ty.IsPrimitiveType():
			// The inner condition keeps its marks, so that a sensitive null gives a sensitive default.
			result.Text = enclose("[", "]", x, x+" == null ? "+under.Operand()+" : null") + "[" + over.isNull() + " ? 1 : 0]"
		case under.IsConstant():
			result.Text, result.open = fmt.Sprintf("%s != null ? %[1]s : %s", x, as(ty, under).Text), true
			result.Type = over.Type
		default:
			// The brackets keep a sensitive default from marking a value that was given.
			result.Text = fmt.Sprintf("(%s != null ? [%[1]s] : [%s])[0]", x, under.Text)
		}
		return result
	})
}

// untypeNull returns t, or a null without a type in place of one with. Under "any" that shows.
func (w *Writer) untypeNull(t Term) Term {
	if t.NotNull || t.IsNull() {
		return t
	}
	return w.Let("", t, func(t Term) Term {
		return Term{Text: enclose("[", "]", t.Text, t.Text+" == null ? null : null") + "[" + t.isNull() + " ? 1 : 0]"}
	})
}

// as converts a constant, if it can.
func as(ty cty.Type, t Term) Term {
	if val, err := convert.Convert(t.Constant, ty); err == nil {
		return Constant(val)
	}
	return t
}

// Overlay is [lang.Overlay].
func (w *Writer) Overlay(ty cty.Type, under, over Term) Term {
	return w.lay(place{ty: ty}, under, over)
}

// place is where in a value two parts meet.
type place struct {
	ty    cty.Type
	atKey bool // of a map, where null wins
	depth int  // in levels of "any" whose shape is not known
}

func (w *Writer) lay(at place, under, over Term) Term {
	combines := lang.CanOverlay(at.ty) && !under.Flat && !over.Flat
	switch {
	case !combines && at.atKey:
		return over
	case under.IsNull() && at.ty.HasDynamicTypes():
		return w.untypeNull(over)
	case !combines:
		return w.Fallback(at.ty, under, over)
	case under.IsConstant() && over.IsConstant():
		return Constant(lang.Overlay(at.ty, under.Constant, over.Constant))
	}
	return w.Let("under", under, func(under Term) Term {
		return w.Let("", over, func(over Term) Term {
			switch {
			case at.ty == cty.DynamicPseudoType:
				return w.layAny(at, under, over)
			case at.atKey:
				return w.UnlessNull(over, func(over Term) Term { return w.combine(at, under, over) })
			}
			return w.combine(at, under, over)
		})
	})
}

// combine lays an object or map on another. Either may be null.
func (w *Writer) combine(at place, under, over Term) Term {
	switch {
	case at.ty.IsObjectType() && (under.NotNull && under.Attributes != nil || over.NotNull):
		return w.combineAttributes(at, under, over)
	case at.ty.IsObjectType():
		return w.Choose(over.isNull(), Just(under), func() Term { return w.combineAttributes(at, under, over.Given()) })
	case under.NotNull || over.NotNull:
		return w.combineKeys(at, nil, under, over)
	}
	return w.Choose(under.isNull(), Just(over), func() Term { return w.combineKeys(at, nil, under.Given(), over) })
}

// layAny finds out at plan time whether both values are maps.
func (w *Writer) layAny(at place, under, over Term) Term {
	both := over.isMap()
	if under.Attributes == nil {
		both = "(" + both + " ? " + under.isMap() + " : false)"
		at.depth++
	}
	result := w.Choose(both, func() Term {
		if at.depth > MaxDepth {
			w.TooDeep = true
			return Term{Text: fmt.Sprintf(`tobool("This merge was expanded for %d levels of maps, and the values have more.")`, MaxDepth)}
		}
		combined := func() Term { return w.combineKeys(at, nil, under.Given(), over.Given()) }
		if under.Attributes != nil {
			return combined()
		}
		return w.Choose(over.isEmpty(), Just(under), combined) // which keeps its type
	}, Just(over))
	if result.NotNull = over.NotNull; at.atKey {
		return result
	}
	return w.Fallback(at.ty, under, result)
}

func (t Term) isEmpty() string { return Holds("length(" + t.Text + ") == 0") }

func (t Term) isMap() string { return "can(keys(" + t.Text + "))" }

func (w *Writer) combineAttributes(at place, under, over Term) Term {
	names := slices.DeleteFunc(sorted.Keys(at.ty.AttributeTypes()), func(name string) bool {
		shape, stated := under.Attributes[name]
		return under.Attributes != nil && (!stated || shape.IsNull() && at.ty.AttributeOptional(name) && !at.ty.AttributeType(name).HasDynamicTypes())
	})
	return w.Let("under", widen(under, names), func(wideUnder Term) Term {
		return w.Let("", widen(over, names), func(wideOver Term) Term {
			var always, ifStated []string
			for _, name := range names {
				value := w.Lazily(func() Term {
					return w.lay(place{ty: at.ty.AttributeType(name)}, wideUnder.attribute(name), wideOver.attribute(name))
				})
				if under.Attributes != nil || at.ty.AttributeOptional(name) {
					always = append(always, Key(name)+" = "+value.Text)
					continue
				}
				// A required attribute that neither has stays out, for the base to refuse.
				stated := Succeeds(over.attribute(name).Text) + " || " + Succeeds(under.attribute(name).Text)
				ifStated = append(ifStated, loop("{", "_ in [0]", Quote(name)+" => "+value.Text+" if "+stated, "}"))
			}
			return merge(slices.Concat([]string{over.Text, object(always)}, ifStated))
		})
	})
}

// widen returns t with each of the attributes, which are null where t or they are missing.
func widen(t Term, names []string) Term {
	var nulls []string
	for _, name := range names {
		if _, stated := t.Attributes[name]; !stated && (!t.NotNull || !t.Type.IsObjectType()) {
			nulls = append(nulls, Key(name)+" = null")
		}
	}
	if nulls == nil {
		return t
	}
	wide := merge([]string{object(nulls), t.Text})
	wide.Type = t.Type
	return wide
}

func merge(maps []string) Term {
	text := enclose("merge(", ")", maps...)
	if len(maps) == 2 && len(maps[0]) < lineWidth/2 {
		text = "merge(" + maps[0] + ", " + maps[1] + ")"
	}
	return Term{Text: text, Shape: Shape{NotNull: true}}
}

// combineKeys merges two maps. If there is a seed, it lies under each entry of over.
func (w *Writer) combineKeys(at place, seed *Term, under, over Term) Term {
	element, _ := lang.HasElements(at.ty)
	if !lang.CanOverlay(element) {
		uniform := element.IsPrimitiveType() && under.IsConstant()
		if uniform {
			under = as(at.ty, under)
			uniform = slices.ContainsFunc(under.Constant.AsValueSlice(), func(val cty.Value) bool { return !val.IsNull() })
		}
		result := merge([]string{under.Text, over.Text})
		result.uniform = uniform && (over.uniform || over.Type.IsMapType() && over.Type.Equals(at.ty))
		return result
	}

	inner := place{element, true, at.depth}
	layOn := func(below Term, given Term) Term {
		if seed != nil {
			below = w.lay(inner, *seed, below)
		}
		return w.lay(inner, below, given)
	}
	parts := []string{under.Text, over.Text}
	if seed != nil {
		parts[1] = w.eachEntry(over, func(_ string, given Term) (Term, string) { return w.lay(inner, *seed, given), "" })
	}
	if under.Attributes == nil {
		parts = append(parts, w.eachEntry(over, func(key string, given Term) (Term, string) {
			below := Fallible(under.Text+"["+key+"]", Shape{})
			return layOn(below, given), Succeeds(below.Text)
		}))
	}
	for _, name := range sorted.Keys(under.Attributes) {
		if seed != nil || !under.Attributes[name].Flat {
			parts = append(parts, w.eachEntry(over, func(key string, given Term) (Term, string) {
				return layOn(under.attribute(name), given), key + " == " + Quote(name)
			}))
		}
	}
	return merge(parts)
}

// eachEntry maps the entries of t, and keeps those that meet the condition, if there is one.
func (w *Writer) eachEntry(t Term, change func(key string, given Term) (value Term, condition string)) string {
	entries := t.Text
	if !t.NotNull || !t.Type.IsMapType() {
		entries = "merge({}, " + entries + ")" // which takes null, and refuses a list
	}
	key, given := w.bind("key"), t.element(w.bind("entry"))
	defer w.unbind()
	defer w.unbind()
	value, condition := change(key, given)
	if condition != "" {
		value.Text += " if " + condition
	}
	return loop("{", key+", "+given.Text+" in "+entries, key+" => "+value.Text, "}")
}

func (t Term) element(name string) Term {
	element := Reference(name, Shape{})
	if t.Type.IsCollectionType() {
		element.Type = t.Type.ElementType()
	}
	return element
}
