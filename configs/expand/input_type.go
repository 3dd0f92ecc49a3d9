package expand

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/expand/term"
	"nigari/configs/steps"
	"nigari/lang"
)

// underlay is something that a layer lays under one place in a caller's value.
type underlay struct {
	term.Shape
	certain bool // it is laid there whenever the caller gives an object at that place

	// path is not empty if it is laid further inside, and holds the steps from here to there.
	path lang.Path
}

// inside returns those of unders that are laid at or inside one part of a value, as seen from that part.
func inside(unders []underlay, key string) []underlay {
	var found []underlay
	for _, under := range unders {
		if len(under.path) > 0 && lang.StepMatches(under.path[0], key) {
			under.path = under.path[1:]
			found = append(found, under)
		}
	}
	return found
}

// inputType returns the type for the variable's block, and whether that is the
// variable's own.
//
// A variable block converts before any expression sees the value, and Nigari
// after all layers have had their turn. So where a layer has something to add,
// the block must leave a gap: it drops that optional() default, and makes a
// required attribute optional. Where no type would accept just the right values,
// it says "any", and the base converts.
func (v *variable) inputType() (cty.Type, *typeexpr.Defaults, bool) {
	var whole, elements []underlay
	merging, narrowed, transformed, partial := v.mergeSwitch != "", false, false, false
	certain := !merging
	for _, step := range v.layer.Steps {
		switch step.Kind {
		case steps.Merge:
			merging, certain = true, true
		case steps.Narrow:
			narrowed = true
		case steps.Transform:
			transformed = transformed || !narrowed
		case steps.ElementDefault, steps.Default, steps.At:
			if step.Kind == steps.Default && !merging {
				continue
			}
			// A layer that converts does so without the computed defaults below it.
			under := underlay{v.shapeOf(step), !narrowed || !step.Default.IsComputed(), step.Path}
			partial = partial || transformed && step.Default.IsComputed()
			if step.Kind == steps.Default {
				under.certain, merging = under.certain && certain, false
			}
			if step.Kind == steps.ElementDefault {
				elements = append(elements, under)
			} else {
				whole = append(whole, under)
			}
			if (!under.Flat || step.Kind == steps.At) && !step.Layer.Type.Equals(v.Type) {
				return cty.DynamicPseudoType, nil, false // It merges by the rules of a wider type.
			}
		case steps.NotNull, steps.Required, steps.Rule:
			// These lay nothing under the value, and do not change it.
		}
	}
	if partial && !lang.Partial(v.Type).Equals(v.Type) {
		return cty.DynamicPseudoType, nil, false
	}
	var l loosener
	ty, defaults := l.loosen(v.Type, v.TypeDefaults, whole, elements)
	return ty, defaults, !l.changed
}

// loosener makes the gaps in a type that [variable.inputType] describes.
type loosener struct {
	changed bool // the result differs from the type

	// openings counts the places of type "any" that a layer lays something under, and those that had to become "any".
	openings int
}

// loosen returns the type for one place in a value. unders lie under the value there, and elements under each of its elements.
func (l *loosener) loosen(ty cty.Type, defaults *typeexpr.Defaults, unders, elements []underlay) (cty.Type, *typeexpr.Defaults) {
	unders = slices.DeleteFunc(unders, func(u underlay) bool { return len(u.path) == 0 && (u.Flat || !lang.CanOverlay(ty)) })
	if len(unders)+len(elements) == 0 {
		return ty, defaults
	}
	if ty == cty.DynamicPseudoType {
		l.openings++
		return ty, nil
	}
	if defaults == nil {
		defaults = &typeexpr.Defaults{}
	}
	if ty.IsObjectType() {
		return l.loosenObject(ty, defaults, unders)
	}
	if ty.IsTupleType() {
		return l.loosenTuple(ty, defaults, unders)
	}

	for _, under := range unders {
		if len(under.path) > 0 {
			elements = append(elements, underlay{under.Shape, under.certain && under.path[0] == lang.Every, under.path[1:]})
			continue
		}
		if under.Attributes == nil {
			elements = append(elements, underlay{})
		}
		for _, entry := range under.Attributes {
			elements = append(elements, underlay{Shape: entry})
		}
	}
	before := l.openings
	element, child := l.loosen(ty.ElementType(), defaults.Children[""], elements, nil)
	switch {
	case l.openings > before || ty.ElementType() == cty.DynamicPseudoType:
		return l.giveUp() // A collection would force one type on elements that are not yet complete.
	case ty.IsMapType():
		ty = cty.Map(element)
	case ty.IsListType():
		ty = cty.List(element)
	default:
		ty = cty.Set(element)
	}
	if child == nil {
		return ty, nil
	}
	return ty, &typeexpr.Defaults{Type: ty, Children: map[string]*typeexpr.Defaults{"": child}}
}

// giveUp returns "any", which leaves the conversion to the base.
func (l *loosener) giveUp() (cty.Type, *typeexpr.Defaults) {
	l.changed = true
	l.openings++
	return cty.DynamicPseudoType, nil
}

func (l *loosener) loosenTuple(ty cty.Type, defaults *typeexpr.Defaults, unders []underlay) (cty.Type, *typeexpr.Defaults) {
	kept := &typeexpr.Defaults{Children: map[string]*typeexpr.Defaults{}}
	items := slices.Clone(ty.TupleElementTypes())
	for i := range items {
		var child *typeexpr.Defaults
		index := strconv.Itoa(i)
		if items[i], child = l.loosen(items[i], defaults.Children[index], inside(unders, index), nil); child != nil {
			kept.Children[index] = child
		}
	}
	kept.Type = cty.Tuple(items)
	return kept.Type, kept
}

func (l *loosener) loosenObject(ty cty.Type, defaults *typeexpr.Defaults, unders []underlay) (cty.Type, *typeexpr.Defaults) {
	kept := &typeexpr.Defaults{DefaultValues: map[string]cty.Value{}, Children: map[string]*typeexpr.Defaults{}}
	attrs := map[string]cty.Type{}
	var optional []string
	for name, attrTy := range ty.AttributeTypes() {
		here := inside(unders, name)
		for _, under := range unders {
			shape, stated := under.Attributes[name]
			if len(under.path) == 0 && (under.Attributes == nil || stated && (!shape.IsNull() || !ty.AttributeOptional(name))) {
				here = append(here, underlay{Shape: shape, certain: under.certain && stated})
			}
		}
		// A path that only passes through the attribute supplies nothing for it, and must not see its optional() default.
		mayBeSupplied := slices.ContainsFunc(here, func(u underlay) bool { return len(u.path) == 0 })
		supplied := slices.ContainsFunc(here, func(u underlay) bool { return len(u.path) == 0 && u.certain })
		switch fallback, has := defaults.DefaultValues[name]; {
		case !ty.AttributeOptional(name) && mayBeSupplied && !supplied:
			return l.giveUp() // Once converted, an attribute that is missing looks like a null that was given.
		case !ty.AttributeOptional(name):
			l.changed = l.changed || supplied
		case has && len(here) == 0:
			kept.DefaultValues[name] = fallback
		case has:
			l.changed = true
		}
		if supplied || ty.AttributeOptional(name) {
			optional = append(optional, name)
		}
		var child *typeexpr.Defaults
		if attrs[name], child = l.loosen(attrTy, defaults.Children[name], here, nil); child != nil {
			kept.Children[name] = child
		}
	}
	kept.Type = cty.ObjectWithOptionalAttrs(attrs, optional)
	return kept.Type, kept
}
