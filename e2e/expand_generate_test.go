package e2e

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// The functions here give a generated chain shapes that the model of chains does not cover.
// The tests of expand need no model, since they compare one binary with another.

// hiding returns an expression with the value of text, inside for expressions that declare awkward names.
func (g generator) hiding(text string, names ...string) string {
	for range g.IntN(3) {
		name := oneOf(g, names)
		text = g.pick("[for "+name+" in [0] : ", "[for "+name+", other in [0] : ") + "[" + text + "][" + name + "]][0]"
	}
	return text
}

// generatedNames are those that expand puts into an expression, or declares around one.
var generatedNames = []string{"local", "local", "module", "given", "under", "item", "key", "entry", "values"}

// watched are a chain's files, with a resource in each layer that shows every leaf of what it sees.
func watched(g generator, c *chain) map[string]string {
	files := c.files()
	for layer := range len(c.prefixes) + 1 {
		files[c.dir(layer)+"seen.tf"] = formatted("resource \"terraform_data\" \"seen\" {\ninput = " + g.hiding(c.values(layer), generatedNames...) + "\n}\n")
	}
	return files
}

// defaults returns each default of the chain's wrappers, with those for elements and those of at blocks.
func (c *chain) defaults() []*layerDefault {
	var found []*layerDefault
	for _, v := range c.variables {
		for _, r := range v.layers {
			found = append(found, r.value, r.element)
			for _, at := range r.ats {
				found = append(found, at.layerDefault)
			}
		}
	}
	return slices.DeleteFunc(found, func(d *layerDefault) bool { return d == nil })
}

// withAwkwardNames puts computed defaults inside for expressions that declare the names that super is replaced with.
func withAwkwardNames(g generator, c *chain) {
	for _, d := range c.defaults() {
		if d.computed() && d.form != "super" {
			d.form = g.hiding(d.form, slices.DeleteFunc(append([]string{"var"}, generatedNames...), func(name string) bool {
				return strings.Contains(d.form, name+".")
			})...)
		}
	}
}

// withBareSuper puts default = super above some element defaults and at blocks.
func withBareSuper(g generator, c *chain) {
	for _, v := range c.variables {
		for layer := range len(v.layers) - 1 {
			r, below := &v.layers[layer], v.layers[layer+1]
			if (below.element != nil || below.ats != nil) && below.value != nil && !r.required && !strings.Contains(v.of.String(), "r = ") && g.oneIn(2) {
				r.value = &layerDefault{null, "super"}
			}
		}
	}
}

// withComputedLeaves writes some computed defaults out, with only their leaves computed, and makes some inputs unknown.
func withComputedLeaves(g generator, c *chain) {
	later := func(text string) string { return "[" + text + "][terraform_data.later.output]" }
	for _, d := range c.defaults() {
		if !slices.Contains(computedForms, d.form) || g.oneIn(2) {
			continue
		}
		form := literal(d.value, func(text string) string { return g.pick(text, "["+text+"][var.ZERO]", "lower("+text+")", later(text)) })
		if form != literal(d.value, literally) {
			d.form = form
		}
	}
	for _, v := range c.variables {
		if v.input != nil && !c.asRoot && g.oneIn(10) {
			v.argument = later(v.argument)
		}
	}
}

// secretParts writes a value as HCL, with some of its parts sensitive: leaves, or whole collections.
// No null is, since a variable block drops the mark of a null in an object.
func (g generator) secretParts(v cty.Value) string {
	var items []string
	text := literal(v, literally)
	switch {
	case v.IsNull():
		return text
	case v.Type().IsTupleType():
		for _, item := range v.AsValueSlice() {
			items = append(items, g.secretParts(item))
		}
		text = "[" + strings.Join(items, ", ") + "]"
	case v.Type().IsObjectType():
		for _, key := range slices.Sorted(maps.Keys(v.AsValueMap())) {
			items = append(items, key+" = "+g.secretParts(v.GetAttr(key)))
		}
		text = "{ " + strings.Join(items, ", ") + " }"
	}
	if g.oneIn(4) {
		return "sensitive(" + text + ")"
	}
	return text
}

// withSecrets makes some variables sensitive, in the base or in a wrapper, and some parts of inputs and computed defaults.
func withSecrets(g generator, c *chain) {
	for _, v := range c.variables {
		v.sensitive = g.oneIn(6)
		for i := range v.layers {
			v.layers[i].sensitive = g.oneIn(10)
		}
		if v.input != nil {
			v.argument = g.secretParts(*v.input)
		}
		if v.argument == "null" && v.nullable && !slices.ContainsFunc(v.layers, func(r refinement) bool { return r.notNull }) {
			v.argument = "sensitive(null)"
		}
	}
	for _, d := range c.defaults() {
		if slices.Contains(computedForms, d.form) {
			if form := g.secretParts(d.value); form != literal(d.value, literally) {
				d.form = form
			} else {
				d.form = "[VALUE][var.ZERO]"
			}
		}
	}
}

// withSuperAtEveryLayer gives most layers a default that reads super, and most chains no element default or at block.
func withSuperAtEveryLayer(g generator, c *chain) {
	for _, v := range c.variables {
		if strings.Contains(v.of.String(), "r = ") && v.of.kind != objectKind {
			continue // Its defaults could come to lack a required attribute.
		}
		kind, elements := v.of.held().kind, g.oneIn(4)
		for layer := len(v.layers) - 1; layer >= 0; layer-- {
			r := &v.layers[layer]
			if !elements {
				r.element, r.ats = nil, nil
			}
			r.required, r.merge = false, (kind == mapKind || kind == objectKind) && !g.oneIn(4)
			r.value = &layerDefault{g.value(v.of, "w"+string(rune('0'+layer)), false), "[VALUE][var.ZERO]"}
			if layer < len(v.layers)-1 {
				r.value.form = g.pick("super", "[VALUE, super][0]", g.addition(v.of.held(), "super").of("super"))
			}
		}
		if v.input != nil && !v.input.IsNull() {
			v.input = new(g.value(v.of, "caller", false))
			v.argument = literal(*v.input, literally)
		}
	}
}

// withDisabledCall switches the second wrapper's call off. It leaves out the variables that could not do with a null super.
func withDisabledCall(c *chain) {
	c.disabled = true
	c.variables = slices.DeleteFunc(c.variables, func(v *chainVariable) bool {
		return slices.ContainsFunc(v.layers, func(r refinement) bool {
			return r.narrows || r.notNull || r.value != nil && strings.HasPrefix(r.value.form, "{ r = super")
		})
	})
}
