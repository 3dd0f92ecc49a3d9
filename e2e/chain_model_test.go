package e2e

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// This file is a model of docs/refining.md. It shares no code with the product.

// handed is what one layer hands to the next.
type handed struct {
	value *cty.Value // nil while the variable is unset
	// pending is a merge that has met no default yet. It waits for the first layer that has one.
	pending bool
	// settled is a value that has the element defaults and at blocks of the layers below already.
	settled bool
}

// received is the value of the variable in the base, and whether the base accepts it.
func (v *chainVariable) received() (cty.Value, bool) {
	return v.inBase(v.handedTo(len(v.layers)))
}

// accepted is whether the value suits every layer.
func (v *chainVariable) accepted() bool {
	for layer, r := range v.layers {
		if _, ok := v.seenIn(layer); !ok || v.lacksRequired(layer, v.handedTo(layer)) {
			return false
		}
		// A default must be complete even if it is not needed, unless it is merged.
		if _, ok := v.lookDown(layer, v.refined(layer, handed{}, true)); !ok && r.value != nil && !r.merge {
			return false
		}
	}
	_, ok := v.received()
	return ok
}

// defaultBelow is the nearest default of a wrapper below a layer, or nil.
func (v *chainVariable) defaultBelow(layer int) *layerDefault {
	for _, r := range v.layers[layer+1:] {
		if r.value != nil {
			return r.value
		}
	}
	return nil
}

func (v *chainVariable) handedTo(layer int) handed {
	h := handed{value: v.input}
	for i, r := range v.layers[:layer] {
		h = v.refined(i, h, true)
		if !r.narrows && r.transform == nil {
			continue
		}
		seen, _ := v.seenIn(i)
		if r.narrows && !seen.IsNull() {
			h = handed{&seen, h.pending && v.defaultBelow(i).computed(), v.seesAll(i)}
		}
		if r.transform != nil {
			// The argument has read a constant default below as part of the value, and has the
			// last word on it. A computed one was out of its sight, so the merge still waits for that.
			h = handed{new(r.transform.apply(seen)), h.pending && v.defaultBelow(i).computed(), false}
		}
	}
	return h
}

// seenIn is var.NAME in a wrapper: its own result, with the constant defaults of the layers below.
func (v *chainVariable) seenIn(layer int) (cty.Value, bool) {
	return v.lookDown(layer, v.refined(layer, v.handedTo(layer), true))
}

// lookDown shows what the layers below compute only to a layer whose default uses super.
func (v *chainVariable) lookDown(layer int, h handed) (cty.Value, bool) {
	revealed := v.layers[layer].value.usesSuper()
	for i := layer + 1; i < len(v.layers); i++ {
		if v.lacksRequired(i, h) {
			return null, false
		}
		if v.layers[i].value.computed() && !revealed && !v.given(i, h) {
			return null, true
		}
		h = v.refined(i, h, revealed)
	}
	return v.inBase(h)
}

// given is whether a layer takes what it is handed as a value, and not as a call for the default.
func (v *chainVariable) given(layer int, h handed) bool {
	r := v.layers[layer]
	return h.value != nil && (!h.value.IsNull() || v.nullableIn(layer) && !r.merge && !h.pending && !r.value.computed())
}

// lacksRequired is whether required = true refuses what a layer is handed. Null is no
// value if a layer below would take it as a call for its default.
func (v *chainVariable) lacksRequired(layer int, h handed) bool {
	return v.layers[layer].required && (!v.given(layer, h) || h.value.IsNull() &&
		slices.ContainsFunc(v.layers[layer:], func(r refinement) bool { return r.merge || r.value.computed() }))
}

// nullableIn is whether null is a value in a layer. A wrapper inherits nullable = false from any layer below.
func (v *chainVariable) nullableIn(layer int) bool {
	return v.nullable && !slices.ContainsFunc(v.layers[layer:], func(r refinement) bool { return r.notNull })
}

// super is the default that the variable has without a layer's block, if it has one:
// what the base would receive for an unset variable, were there no transforming arguments.
func (v *chainVariable) super(layer int) (cty.Value, bool) {
	var h handed
	for i := layer + 1; i < len(v.layers); i++ {
		if v.lacksRequired(i, h) {
			return null, false
		}
		h = v.refined(i, h, true)
	}
	return v.inBase(h)
}

// demanded is whether required = true reaches the caller, since no layer above it has a default.
func (v *chainVariable) demanded() bool {
	first := slices.IndexFunc(v.layers, func(r refinement) bool { return r.required || r.value != nil })
	return first >= 0 && v.layers[first].required
}

// refined applies one layer's nested block. A wrapper above it sees none of what it computes.
func (v *chainVariable) refined(layer int, h handed, withComputed bool) handed {
	r := v.layers[layer]
	merge := r.merge || h.pending
	next := handed{pending: merge && r.value == nil}
	if !v.given(layer, h) {
		if r.value != nil {
			next.value, next.settled = new(r.withPlaceDefaults(v.of, r.value.value, withComputed)), r.value.form == "super" && r.ats == nil
		}
		return next
	}
	if next.settled = h.settled; h.settled {
		r.element, r.ats = nil, nil
	}
	visible := func(d *layerDefault) cty.Value {
		if d == nil || d.computed() && !withComputed {
			return null
		}
		return d.value
	}
	value, under, element := *h.value, visible(r.value), visible(r.element)
	switch {
	case value.IsNull():
	case merge && r.element != nil:
		// "The caller's, over the default's, over the element default."
		elements := eachElement(value, func(string, cty.Value) cty.Value { return element })
		value = overlay(v.of, value, overlay(v.of, under, elements))
	case merge:
		value = overlay(v.of, value, under)
	case r.element != nil:
		value = eachElement(value, func(key string, given cty.Value) cty.Value { return overlay(v.of.inside(key), given, element) })
	}
	next.value = new(r.withPlaceDefaults(v.of, value, withComputed))
	return next
}

func (v *chainVariable) inBase(h handed) (cty.Value, bool) {
	given := h.value != nil && (!h.value.IsNull() || v.nullable && !h.pending)
	if v.baseDefault == nil {
		if !given {
			return null, false
		}
		return convert(v.of, *h.value)
	}
	value, _ := convert(v.of, *v.baseDefault)
	if given && h.pending {
		value = overlay(v.of, *h.value, value)
	} else if given {
		value = *h.value
	}
	return convert(v.of, value)
}

// inside is the declared type of an element or attribute.
func (d *declared) inside(key string) *declared {
	for _, a := range d.attributes {
		if a.name == key {
			return a.of
		}
	}
	if d.kind == anyKind {
		return d
	}
	return d.element
}

func entries(v cty.Value) map[string]cty.Value {
	all := map[string]cty.Value{}
	if !v.IsNull() {
		maps.Copy(all, v.AsValueMap())
	}
	return all
}

// eachElement changes the elements of a map or list. Those of a list have the key "".
func eachElement(v cty.Value, change func(key string, element cty.Value) cty.Value) cty.Value {
	if v.Type().IsTupleType() {
		items := v.AsValueSlice()
		for i, item := range items {
			items[i] = change("", item)
		}
		return cty.TupleVal(items)
	}
	all := entries(v)
	for key, element := range all {
		all[key] = change(key, element)
	}
	return cty.ObjectVal(all)
}

// overlay is the table in "Laying one value over another".
func overlay(d *declared, top, under cty.Value) cty.Value {
	if top.IsNull() {
		return under
	}
	if under.IsNull() || !top.Type().IsObjectType() {
		return top
	}
	all := entries(under)
	for key, value := range entries(top) {
		if below, ok := all[key]; ok && (d.kind == objectKind || !value.IsNull()) {
			value = overlay(d.inside(key), value, below)
		}
		all[key] = value
	}
	return cty.ObjectVal(all)
}

// convert fills in the optional() defaults, and reports whether every required attribute is there.
func convert(d *declared, v cty.Value) (cty.Value, bool) {
	complete := true
	if v.IsNull() || d.kind == stringKind || d.kind == anyKind {
		return v, complete
	}
	if d.kind == objectKind {
		all := entries(v)
		for _, a := range d.attributes {
			if value, ok := all[a.name]; !ok || value.IsNull() {
				all[a.name], complete = a.fallback, complete && (ok || a.optional)
			}
		}
		v = cty.ObjectVal(all)
	}
	v = eachElement(v, func(key string, element cty.Value) cty.Value {
		element, ok := convert(d.inside(key), element)
		complete = complete && ok
		return element
	})
	return v, complete
}

// apply is what the addition's expression evaluates to.
func (a *addition) apply(to cty.Value) cty.Value {
	switch a.kind {
	case stringKind:
		if to.IsNull() {
			to = cty.StringVal("null")
		}
		return cty.StringVal(to.AsString() + "+" + a.value.AsString())
	case listKind:
		if to.IsNull() {
			to = cty.EmptyTupleVal
		}
		return cty.TupleVal(append(to.AsValueSlice(), a.value))
	}
	all := entries(to)
	all[a.key] = a.value
	return cty.ObjectVal(all)
}
