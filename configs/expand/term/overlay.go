package term

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"nigari/configs/internal/literal"
	"nigari/internal/sorted"
	"nigari/lang"
)

// MaxDepth is how many levels of maps are merged where neither the type nor the
// default's source says how many there are. HCL has no recursion.
const MaxDepth = 4

// MaxLevels is how deep one merge may go into objects and maps. Each level repeats a part of the
// default's text, so a deeper one would be out of proportion to its source.
const MaxLevels = 20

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
			result.Text = literal.Code.Enclose("[", "]", x, inPlaceOfNull(over, under).Text) + "[" + over.isNull() + " ? 1 : 0]"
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
		return Term{Text: literal.Code.Enclose("[", "]", t.Text, t.Text+" == null ? null : null") + "[" + t.isNull() + " ? 1 : 0]"}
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
	atKey bool // the place is a key of a map, where a null that is given wins
	depth int  // how many levels of "any" with an unknown shape lie above it
}

// lay is [Writer.Overlay] at any place in a value.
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
	case w.level == MaxLevels:
		w.TooManyLevels = true
		return over
	}
	w.level++
	defer func() { w.level-- }()
	return w.Let(Under, under, func(under Term) Term {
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
	case !at.ty.IsObjectType() && (under.NotNull || over.NotNull):
		return w.combineKeys(at, nil, under, over)
	}
	return w.Choose(over.isNull(), Just(inPlaceOfNull(over, under)), func() Term { return w.combine(at, under, over.Given()) })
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
		// An empty map leaves under with the type that it has, and adds only its marks.
		unchanged := Term{Text: over.marksOnly() + " ? " + under.Operand() + " : null", Shape: Shape{NotNull: under.NotNull}, open: true}
		return w.Choose(over.isEmpty(), Just(unchanged), combined)
	}, Just(over))
	if result.NotNull = over.NotNull; at.atKey || result.NotNull {
		return result
	}
	return w.Let(Merged, result, func(result Term) Term { return w.Fallback(at.ty, under, result) })
}

func (t Term) isEmpty() string { return Holds("length(" + t.Text + ") == 0") }

func (t Term) isMap() string { return "can(keys(" + t.Text + "))" }

// combineAttributes merges two objects, one of which is not null.
func (w *Writer) combineAttributes(at place, under, over Term) Term {
	names := slices.DeleteFunc(sorted.Keys(at.ty.AttributeTypes()), func(name string) bool {
		shape, stated := under.Attributes[name]
		return under.Attributes != nil && (!stated || shape.IsNull() && at.ty.AttributeOptional(name) && !at.ty.AttributeType(name).HasDynamicTypes())
	})
	return w.Let(Under, readable(under, names), func(wideUnder Term) Term {
		return w.Let(Given, readable(over, names), func(wideOver Term) Term {
			var always, ifStated []string
			for _, name := range names {
				value := w.Lazily(func() Term {
					return w.lay(place{ty: at.ty.AttributeType(name)}, wideUnder.attribute(name), wideOver.attribute(name))
				})
				if under.Attributes != nil || at.ty.AttributeOptional(name) && !at.ty.AttributeType(name).HasDynamicTypes() {
					always = append(always, Key(name)+" = "+value.Text)
					continue
				}
				// What under lacks stays as over has it. A required attribute that neither has must stay out,
				// for the base to refuse, and under "any" a null must keep its type.
				stated := Succeeds(under.attribute(name).Text)
				ifStated = append(ifStated, loop("{", w.fresh("_")+" in [0]", Quote(name)+" => "+value.Text+" if "+stated, "}"))
			}
			parts := slices.Concat([]string{over.Text, literal.Code.Object(always)}, ifStated)
			if !over.NotNull {
				parts = append(parts, over.emptyWithMarks())
			}
			if under.Attributes == nil && under.NotNull {
				parts = append(parts, under.emptyWithMarks())
			} else if under.Attributes == nil {
				// A null under a value that is given has no part in the result, so merge drops its marks.
				parts = append(parts, merge([]string{"{}", under.Text}).emptyWithMarks())
			}
			return merge(parts)
		})
	})
}

// readable returns an object from which each of the attributes can be read. They are null where t or they
// are missing, and have their own marks alone.
func readable(t Term, names []string) Term {
	var nulls []string
	for _, name := range names {
		if _, stated := t.Attributes[name]; !stated && (!t.NotNull || !t.Type.IsObjectType()) {
			nulls = append(nulls, Key(name)+" = null")
		}
	}
	if nulls == nil {
		return t.unmarked()
	}
	wide := merge([]string{literal.Code.Object(nulls), t.Text})
	wide.Type = t.Type
	return wide.unmarked()
}

func merge(maps []string) Term {
	text := literal.Code.Enclose("merge(", ")", maps...)
	if len(maps) == 2 && len(maps[0]) < lineWidth/2 {
		text = "merge(" + maps[0] + ", " + maps[1] + ")"
	}
	return Term{Text: text, Shape: Shape{NotNull: true}}
}

// combineKeys merges two maps. seed is nil, or an element default that lies under each entry of over.
func (w *Writer) combineKeys(at place, seed *Term, under, over Term) Term {
	element, _ := lang.HasElements(at.ty)
	if !lang.CanOverlay(element) {
		uniform := element.IsPrimitiveType() && under.IsConstant()
		if uniform {
			under = as(at.ty, under)
			uniform = slices.ContainsFunc(under.Constant.AsValueSlice(), func(val cty.Value) bool { return !val.IsNull() })
		}
		result := merge(append([]string{under.Text}, over.entries()...))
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
	parts := append([]string{under.Text}, over.entries()...)
	if seed != nil {
		parts[1] = w.eachEntry(over, func(_ string, given Term) (Term, string) { return w.lay(inner, *seed, given), "" })
	}
	if under.Attributes == nil {
		parts = append(parts, w.eachEntry(over, func(key string, given Term) (Term, string) {
			below := Expression(under.unmarked().Text+"["+key+"]", Shape{})
			return layOn(below, given), Succeeds(under.Text + "[" + key + "]")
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

// element returns the term for an element of t that a for expression has given a name.
func (t Term) element(name string) Term {
	element := Reference(name, Shape{})
	if t.Type.IsCollectionType() {
		element.Type = t.Type.ElementType()
	}
	return element
}
