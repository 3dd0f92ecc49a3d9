package e2e

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// This file generates at blocks for chains, and is the model of "Defaults at any depth" in docs/refining.md.

// placeDefault is an at block.
type placeDefault struct {
	path []string
	*layerDefault
}

// placeDefaults generates up to three at blocks with different paths. form chooses how each default is written.
func (g generator) placeDefaults(of *declared, giver string, form func() string) []placeDefault {
	var ats []placeDefault
	for i := range 1 + g.IntN(3) {
		path, place := g.path(of)
		if len(path) > 0 && !slices.ContainsFunc(ats, func(at placeDefault) bool { return slices.Equal(at.path, path) }) {
			ats = append(ats, placeDefault{path, &layerDefault{g.value(place, fmt.Sprint(giver, "-at", i), true), form()}})
		}
	}
	return ats
}

// path generates a path into a type, and returns the type at its end. It is empty for a string.
func (g generator) path(d *declared) ([]string, *declared) {
	var path []string
	for d.held().kind != stringKind && (len(path) == 0 || !g.oneIn(3)) {
		step := "*"
		switch d = d.held(); d.kind {
		case objectKind:
			step = oneOf(g, d.attributes).name
		case mapKind:
			step = g.pick("*", "*", "a")
		case listKind, stringKind, anyKind:
		}
		path, d = append(path, step), d.inside(step)
	}
	return path, d
}

// withPlaceDefaults applies a layer's at blocks: shorter paths first, and then a name before a star.
func (r refinement) withPlaceDefaults(d *declared, value cty.Value, withComputed bool) cty.Value {
	order := func(at placeDefault) string { return strings.ReplaceAll(strings.Join(at.path, "."), "*", "~") }
	for _, at := range slices.SortedFunc(slices.Values(r.ats), func(a, b placeDefault) int {
		return cmp.Or(len(a.path)-len(b.path), cmp.Compare(order(a), order(b)))
	}) {
		if withComputed || !at.computed() {
			value = overlayAt(d, at.path, value, at.value)
		}
	}
	return value
}

// overlayAt creates nothing on the way: only the last step may be absent or null.
func overlayAt(d *declared, path []string, top, under cty.Value) cty.Value {
	if len(path) == 0 {
		return overlay(d, top, under)
	}
	if top.IsNull() {
		return top
	}
	if len(path) == 1 && path[0] != "*" && !top.Type().HasAttribute(path[0]) {
		all := entries(top)
		all[path[0]] = null
		top = cty.ObjectVal(all)
	}
	return eachElement(top, func(key string, element cty.Value) cty.Value {
		if path[0] != "*" && path[0] != key {
			return element
		}
		return overlayAt(d.inside(key), path[1:], element, under)
	})
}

// seesAll is whether a layer's var.NAME holds all that the layers below would add, whatever the caller gives.
func (v *chainVariable) seesAll(layer int) bool {
	if v.layers[layer].value.usesSuper() {
		return true
	}
	reached, merging := true, false
	for i, r := range v.layers[layer:] {
		reached, merging = reached && !r.required, merging || r.merge
		computes := r.element.computed() || slices.ContainsFunc(r.ats, placeDefault.computed)
		if r.value != nil {
			counts := reached || merging
			computes, reached, merging = computes || counts && r.value.computed(), counts && r.value.usesSuper(), false
		}
		if computes && i > 0 {
			return false
		}
	}
	return true
}
