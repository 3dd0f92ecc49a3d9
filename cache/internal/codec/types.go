package codec

import (
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// The part for a cty.Type starts with one of these words, and goes on with the numbers of the types in it.
// cty's own JSON is not used, because the time to read it grows with a type's size times its depth.
const (
	listWord   = "list"
	setWord    = "set"
	mapWord    = "map"
	tupleWord  = "tuple"
	objectWord = "object"
)

// simpleTypes have no types in them. Their words are their names.
var simpleTypes = []cty.Type{cty.String, cty.Number, cty.Bool, cty.DynamicPseudoType}

func (e *encoder) typ(ty cty.Type) {
	if ty == cty.NilType {
		e.number(0)
		return
	}
	defer e.endPart(len(e.pending), ctyType)
	switch {
	case ty.IsPrimitiveType() || ty == cty.DynamicPseudoType:
		e.text(ty.FriendlyName())
	case ty.IsListType():
		e.text(listWord)
		e.typ(ty.ElementType())
	case ty.IsSetType():
		e.text(setWord)
		e.typ(ty.ElementType())
	case ty.IsMapType():
		e.text(mapWord)
		e.typ(ty.ElementType())
	case ty.IsTupleType():
		e.text(tupleWord)
		e.number(ty.Length())
		for _, element := range ty.TupleElementTypes() {
			e.typ(element)
		}
	case ty.IsObjectType():
		e.text(objectWord)
		e.number(len(ty.AttributeTypes()))
		for _, name := range slices.Sorted(maps.Keys(ty.AttributeTypes())) {
			_, optional := ty.OptionalAttributes()[name]
			e.text(name)
			e.flag(optional)
			e.typ(ty.AttributeTypes()[name])
		}
	default:
		e.err = fmt.Errorf("cannot encode the type %#v", ty)
	}
}

// typ reads the part for a type.
func (d *decoder) typ() cty.Type {
	word := d.string()
	switch word {
	case listWord:
		return cty.List(read[cty.Type](d))
	case setWord:
		return cty.Set(read[cty.Type](d))
	case mapWord:
		return cty.Map(read[cty.Type](d))
	case tupleWord:
		elements := make([]cty.Type, d.length())
		for i := range elements {
			elements[i] = read[cty.Type](d)
		}
		return cty.Tuple(elements)
	case objectWord:
		attributes := map[string]cty.Type{}
		var optional []string
		for range d.length() {
			name := d.string()
			if d.number() != 0 {
				optional = append(optional, name)
			}
			attributes[name] = read[cty.Type](d)
		}
		d.size += mapSize(len(attributes), ctyType)
		return cty.ObjectWithOptionalAttrs(attributes, optional)
	}
	for _, ty := range simpleTypes {
		if ty.FriendlyName() == word {
			return ty
		}
	}
	d.failed = true
	return cty.NilType
}
