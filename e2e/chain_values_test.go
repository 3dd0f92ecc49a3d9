package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// declared is the type of a chain's variable. Its values are plain data: strings,
// tuples, objects and null, whatever the type would convert them to.
type declared struct {
	kind       kind
	element    *declared // of a list or map; for "any", what its values happen to be
	attributes []attribute
}

type kind int

const (
	stringKind kind = iota
	listKind
	mapKind
	objectKind
	anyKind
)

type attribute struct {
	name     string
	of       *declared
	optional bool
	fallback cty.Value // the default in optional(), or null
}

var (
	null       = cty.NullVal(cty.DynamicPseudoType)
	stringType = &declared{kind: stringKind}
)

func (d *declared) String() string {
	var attributes []string
	for _, a := range d.attributes {
		text := a.of.String()
		if !a.fallback.IsNull() {
			text += ", " + literal(a.fallback, literally)
		}
		if a.optional {
			text = "optional(" + text + ")"
		}
		attributes = append(attributes, a.name+" = "+text)
	}
	switch d.kind {
	case listKind:
		return "list(" + d.element.String() + ")"
	case mapKind:
		return "map(" + d.element.String() + ")"
	case objectKind:
		return "object({ " + strings.Join(attributes, ", ") + " })"
	case anyKind:
		return "any"
	}
	return "string"
}

// held looks through "any".
func (d *declared) held() *declared {
	if d.kind == anyKind {
		return d.element
	}
	return d
}

// narrowed is the type with each "any" replaced by what it holds.
func (d *declared) narrowed() *declared {
	narrow := *d.held()
	if narrow.element != nil {
		narrow.element = narrow.element.narrowed()
	}
	narrow.attributes = slices.Clone(narrow.attributes)
	for i, a := range narrow.attributes {
		narrow.attributes[i].of = a.of.narrowed()
	}
	return &narrow
}

// fillsCollections is whether some optional() default is more than a string.
func (d *declared) fillsCollections() bool {
	return d.element != nil && d.element.fillsCollections() || slices.ContainsFunc(d.attributes, func(a attribute) bool {
		return a.of.fillsCollections() || !a.fallback.IsNull() && a.of.held().kind != stringKind
	})
}

// literal writes a value as HCL on one line, with each string passed through leaf.
func literal(v cty.Value, leaf func(string) string) string {
	var items []string
	switch {
	case v.IsNull():
		return "null"
	case v.Type().IsTupleType():
		for _, item := range v.AsValueSlice() {
			items = append(items, literal(item, leaf))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case v.Type().IsObjectType():
		for _, key := range slices.Sorted(maps.Keys(v.AsValueMap())) {
			items = append(items, key+" = "+literal(v.GetAttr(key), leaf))
		}
		return "{ " + strings.Join(items, ", ") + " }"
	}
	return leaf(fmt.Sprintf("%q", v.AsString()))
}

// declared generates a type. Inside a collection "any" holds strings alone,
// since OpenTofu would need one type for all the elements.
func (g generator) declared(depth int, inCollection bool) *declared {
	if depth == 0 {
		return stringType
	}
	switch choice := g.IntN(12); {
	case choice == 0:
		return stringType
	case choice < 3:
		return &declared{kind: listKind, element: g.declared(depth-1, true)}
	case choice < 6:
		return &declared{kind: mapKind, element: g.declared(depth-1, true)}
	case choice < 8 && !inCollection:
		flat := &declared{kind: mapKind, element: stringType}
		held := oneOf(g, []*declared{stringType, flat, flat, {kind: mapKind, element: flat}, {kind: listKind, element: flat}})
		if g.oneIn(6) {
			return &declared{kind: mapKind, element: &declared{kind: anyKind, element: stringType}}
		}
		return &declared{kind: anyKind, element: held}
	}
	filled := g.declared(g.IntN(depth), inCollection)
	return &declared{kind: objectKind, attributes: []attribute{
		{"r", stringType, false, null},
		{"o", g.declared(depth-1, inCollection), true, null},
		{"d", filled, true, g.value(filled, "type", false)},
	}}
}

// value generates a value that is not null. Each string says who gave it, so that
// a result shows whose value won. A partial value may lack required attributes.
func (g generator) value(d *declared, giver string, partial bool) cty.Value {
	inner := func(of *declared) cty.Value {
		if g.oneIn(8) {
			return null
		}
		return g.value(of, giver, partial)
	}
	members := map[string]cty.Value{}
	switch d = d.held(); d.kind {
	case stringKind:
		return cty.StringVal(fmt.Sprint(giver, "-", g.IntN(100)))
	case listKind:
		var items []cty.Value
		for range g.IntN(3) {
			items = append(items, inner(d.element))
		}
		return cty.TupleVal(items)
	case mapKind:
		for _, key := range []string{"a", "b", "c"} {
			if g.oneIn(2) {
				members[key] = inner(d.element)
			}
		}
	default:
		for _, a := range d.attributes {
			if a.optional && g.oneIn(2) {
				members[a.name] = inner(a.of)
			} else if !a.optional && (!partial || !g.oneIn(3)) {
				members[a.name] = g.value(a.of, giver, partial)
			}
		}
	}
	return cty.ObjectVal(members)
}
