package lang

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"nigari/internal/suggest"
)

// Path leads to places inside a value, as "*.disks.*" does in an at block. Each
// step is an attribute, a key, an index of a tuple, or [Every].
type Path []string

// Every is the step that stands for every element.
const Every = "*"

// ParsePath reads steps that are joined by dots. The error is in whole sentences, and says how to mend the text.
func ParsePath(text string) (Path, error) {
	path := Path(strings.Split(cty.NormalizeString(text), "."))
	for i, step := range path {
		switch {
		case text == "":
			return nil, problem(`The path is empty. Name a place inside the variable, as in "*.disks.*". ` +
				`For the variable as a whole, use default with merge = true.`)
		case step == "":
			return nil, problem(`Step %d of the path is empty. Remove a dot, or write an attribute, a key or * there.`, i+1)
		case strings.ContainsAny(step, "[]"):
			return nil, problem(`The step %q has brackets. Join all steps with dots, as in "disks.*.size" or "disks.root.size".`, step)
		case step != Every && strings.Contains(step, Every):
			return nil, problem(`The step %q has * beside other text. A step is one whole name, or * alone for every element of one level.`, step)
		case step != strings.TrimSpace(step):
			return nil, problem(`The step %q starts or ends with a space. Remove that.`, step)
		}
	}
	return path, nil
}

// problem is an error whose text is meant for a diagnostic's detail.
func problem(format string, args ...any) error {
	return errors.New(strings.TrimSpace(fmt.Sprintf(format, args...)))
}

func (p Path) String() string {
	return strings.Join(p, ".")
}

// Compare orders paths as their defaults are laid: shorter ones first, and of
// two with one length, the first to have a name where the other has [Every].
func (p Path) Compare(other Path) int {
	rank := map[bool]int{true: 1}
	return cmp.Or(cmp.Compare(len(p), len(other)), slices.CompareFunc(p, other, func(a, b string) int {
		return cmp.Or(rank[a == Every]-rank[b == Every], cmp.Compare(a, b))
	}))
}

// StepMatches reports whether a step of a path leads to an attribute, a key, or an index in decimal digits.
func StepMatches(step, key string) bool {
	return step == Every || step == key
}

// TypesIn returns the types of the places that the path leads to. There are several only past a tuple.
// If the type has no such place, the error says why in whole sentences.
func (p Path) TypesIn(ty cty.Type) ([]cty.Type, error) {
	types := []cty.Type{ty}
	for i, step := range p {
		var next []cty.Type
		for _, ty := range types {
			parts, err := partTypes(ty, step, p[:i])
			if err != nil {
				return nil, err
			}
			next = append(next, parts...)
		}
		types = next
	}
	return types, nil
}

// partTypes returns the types that one step leads to from ty, which is the type at the path before.
func partTypes(ty cty.Type, step string, before Path) ([]cty.Type, error) {
	where := "The variable"
	if len(before) > 0 {
		where = fmt.Sprintf("The value at %q", before)
	}
	switch {
	case ty.IsPrimitiveType():
		return nil, problem("%s is a %s, which has no parts. End the path before %q.", where, ty.FriendlyName(), step)
	case ty.IsObjectType() && ty.HasAttribute(step):
		return []cty.Type{ty.AttributeType(step)}, nil
	case ty.IsObjectType() && step == Every:
		return nil, problem("%s is an object, and * is for the elements of a map, list, set or tuple. Name an attribute instead.", where)
	case ty.IsObjectType():
		hint := suggest.Sentence(step, slices.Sorted(maps.Keys(ty.AttributeTypes())))
		return nil, problem("%s is an object without the attribute %q.%s", where, step, cmp.Or(hint, " Name one that its type has."))
	case ty.IsTupleType():
		var found []cty.Type
		for i, itemTy := range ty.TupleElementTypes() {
			if StepMatches(step, strconv.Itoa(i)) {
				found = append(found, itemTy)
			}
		}
		if found == nil {
			return nil, problem("%s is a tuple of length %d, and has no element %q. Write an index from 0, or *.", where, ty.Length(), step)
		}
		return found, nil
	case step != Every && (ty.IsListType() || ty.IsSetType()):
		return nil, problem("%s is a %s, whose elements have no names. Write * for every element, before %q or in its place.",
			where, strings.Fields(ty.FriendlyName())[0], step)
	}
	return []cty.Type{elementType(ty)}, nil
}

// PlacesIn returns the value at each place that the path leads to in a constant. An absent last step gives null.
func (p Path) PlacesIn(val cty.Value) []cty.Value {
	if len(p) == 0 {
		return []cty.Value{val}
	}
	if val.IsNull() || !val.CanIterateElements() {
		return nil
	}
	var places []cty.Value
	if !CanOverlay(val.Type()) {
		for i, item := range val.AsValueSlice() {
			if StepMatches(p[0], strconv.Itoa(i)) {
				places = append(places, p[1:].PlacesIn(item)...)
			}
		}
		return places
	}
	for key, entry := range val.Elements() {
		if StepMatches(p[0], key.AsString()) {
			places = append(places, p[1:].PlacesIn(entry)...)
		}
	}
	if places == nil && len(p) == 1 && p[0] != Every {
		return []cty.Value{cty.NullVal(cty.DynamicPseudoType)}
	}
	return places
}
