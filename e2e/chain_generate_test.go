package e2e

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// chain is a generated base under one to three wrappers, with a caller's inputs that it accepts.
//
// Run its files() in a folder. The root's output "result" is then an object with
// what the base received, by the base's names, and with what each wrapper saw.
type chain struct {
	asRoot    bool     // whether the outermost wrapper is the root module
	prefixes  []string // one for each wrapper, the outermost first
	outputs   []string // the name that each wrapper gives to the base's output, or ""
	variables []*chainVariable

	// disabled is true if the second wrapper's call has enabled = false.
	disabled bool
}

type chainVariable struct {
	name        string // in the base
	of          *declared
	baseDefault *cty.Value
	nullable    bool
	sensitive   bool
	rule        string       // a validation block of the base, with NAME for the variable
	layers      []refinement // one for each wrapper, the outermost first
	input       *cty.Value   // nil if the caller leaves it unset
	argument    string       // the input as HCL
}

// refinement is what one wrapper says about one variable.
type refinement struct {
	value, element *layerDefault
	ats            []placeDefault
	merge          bool
	transform      *addition
	required       bool
	notNull        bool
	sensitive      bool
	rule           string // a validation block, with NAME for the variable
	narrows        bool   // whether it states a type without "any"
	name           string
}

type layerDefault struct {
	value cty.Value
	form  string // how to write it: one of the forms below, or an expression with super
}

const constantForm = "VALUE"

var computedForms = []string{
	"local.NAME",
	"[VALUE][parseint(\"0\", 10)]",
	"[VALUE][var.ZERO]",
	"[VALUE][terraform_data.later.output]", // unknown until apply
}

func (d *layerDefault) computed() bool { return d != nil && d.form != constantForm }

func (d *layerDefault) usesSuper() bool { return d != nil && strings.Contains(d.form, "super") }

// addition is an expression that adds something to a value, which may be null.
type addition struct {
	kind  kind
	key   string
	value cty.Value
}

func (a *addition) of(operand string) string {
	value := literal(a.value, literally)
	switch a.kind {
	case stringKind:
		return fmt.Sprintf(`join("+", [coalesce(%s, "null"), %s])`, operand, value)
	case listKind:
		return fmt.Sprintf("[for i in range(try(length(%[1]s), 0) + 1) : try(%[1]s[i], %[2]s)]", operand, value)
	}
	return fmt.Sprintf("merge(%s, { %s = %s })", operand, a.key, value)
}

func (g generator) chain(wrappers, variables int, asRoot bool) *chain {
	c := &chain{asRoot: asRoot}
	for i := range wrappers {
		c.prefixes = append(c.prefixes, g.sometimes(3, fmt.Sprint("p", i, "_")))
		c.outputs = append(c.outputs, g.sometimes(3, fmt.Sprint("renamed", i)))
	}
	for len(c.variables) < variables {
		// One refused variable would hide the results of all the others.
		if v := g.chainVariable(c); v.accepted() {
			c.variables = append(c.variables, v)
		}
	}
	return c
}

func (g generator) chainVariable(c *chain) *chainVariable {
	v := &chainVariable{name: fmt.Sprint("v", len(c.variables)), of: g.declared(2+g.IntN(2), false), nullable: !g.oneIn(5)}
	if !g.oneIn(4) {
		v.baseDefault = new(g.value(v.of, "base", false))
		if v.nullable && g.oneIn(6) {
			v.baseDefault = &null
		}
	}
	v.layers = make([]refinement, len(c.prefixes))
	for i := len(v.layers) - 1; i >= 0; i-- {
		g.refine(v, i)
	}
	switch g.IntN(8) {
	case 0, 1:
		return v
	case 2:
		v.input = &null
	default:
		v.input = new(g.value(v.of, "caller", v.layers[0].merge))
	}
	v.argument = literal(*v.input, func(text string) string {
		if c.asRoot || !g.oneIn(8) {
			return text
		}
		return g.pick("sensitive("+text+")", `"${`+text+`}${terraform_data.later.id == "" ? "x" : ""}"`)
	})
	return v
}

// refine generates one layer of a variable, after those below it.
func (g generator) refine(v *chainVariable, layer int) {
	r, held, giver := &v.layers[layer], v.of.held(), fmt.Sprint("w", layer)
	form := func() string { return g.pick(constantForm, oneOf(g, computedForms)) }
	r.merge = (held.kind == mapKind || held.kind == objectKind) && g.oneIn(2)
	if g.oneIn(2) {
		r.value = &layerDefault{g.value(v.of, giver, r.merge), form()}
	}
	if (held.kind == mapKind || held.kind == listKind) && g.oneIn(3) {
		r.element = &layerDefault{g.value(held.element, giver+"-element", true), form()}
	}
	if g.oneIn(3) {
		r.ats = g.placeDefaults(v.of, giver, form)
	}
	if g.oneIn(4) {
		r.transform = g.addition(held, giver+"-transform")
	}
	if r.value != nil && g.oneIn(2) {
		g.useSuper(v, layer)
	}
	r.required = r.value == nil && g.oneIn(8)
	r.notNull = (v.baseDefault == nil || !v.baseDefault.IsNull()) && g.oneIn(6)
	r.narrows = strings.Contains(v.of.String(), "any") && !v.narrowedFrom(layer) && g.oneIn(2)
	r.name = g.sometimes(6, fmt.Sprint("n", layer, "_", v.name))
}

func (v *chainVariable) narrowedFrom(layer int) bool {
	return slices.ContainsFunc(v.layers[layer:], func(r refinement) bool { return r.narrows })
}

// useSuper makes a layer's default read the one below, if there is one.
//
// The manual leaves open whether super holds what optional() and element defaults
// fill in, so it is not used where that would change the result.
func (g generator) useSuper(v *chainVariable, layer int) {
	below, ok := v.super(layer)
	if !ok || v.of.fillsCollections() || slices.ContainsFunc(v.layers[layer:], func(r refinement) bool { return r.element != nil }) {
		return
	}
	added := g.addition(v.of.held(), fmt.Sprint("w", layer, "-super"))
	choices := []layerDefault{{below, "super"}, {added.apply(below), added.of("super")}}
	if v.of.kind == objectKind && !below.IsNull() {
		choices = append(choices, layerDefault{cty.ObjectVal(map[string]cty.Value{"r": below.GetAttr("r")}), g.pick("{ r = super.r }", `{ r = super["r"] }`)})
	}
	v.layers[layer].value = new(oneOf(g, choices))
}

func (g generator) addition(to *declared, giver string) *addition {
	switch to.kind {
	case stringKind:
		return &addition{to.kind, "", g.value(to, giver, false)}
	case objectKind:
		return &addition{to.kind, "r", g.value(stringType, giver, false)}
	}
	return &addition{to.kind, g.pick("a", "t"), g.value(to.element, giver, false)}
}

// prefixed is the name in a wrapper of something that the base offers.
func (c *chain) prefixed(layer int, name string) string {
	return strings.Join(c.prefixes[layer:], "") + name
}

// nameIn is a variable's name in a wrapper, or in the base, which is the layer after the last.
func (c *chain) nameIn(layer int, v *chainVariable) string {
	if layer == len(c.prefixes) {
		return v.name
	}
	return cmp.Or(v.layers[layer].name, c.prefixes[layer]+c.nameIn(layer+1, v))
}

// outputIn is nameIn for the base's output.
func (c *chain) outputIn(layer int) string {
	if layer == len(c.prefixes) {
		return "base"
	}
	return cmp.Or(c.outputs[layer], c.prefixes[layer]+c.outputIn(layer+1))
}

// inputs are the caller's values, as arguments. If the chain is a root, they suit a .tfvars file too.
func (c *chain) inputs() string {
	var text string
	for _, v := range c.variables {
		if v.input != nil {
			text += c.setAs(v) + " = " + v.argument + "\n"
		}
	}
	return text
}

const laterResource = "resource \"terraform_data\" \"later\" { input = 0 }\n"

// dir is the folder of a layer. Each is inside the one before.
func (c *chain) dir(layer int) string {
	if !c.asRoot {
		layer++
	}
	return strings.Repeat("inner/", layer)
}

// files are the chain's modules, and a caller or a .tfvars file that gives its inputs.
func (c *chain) files() map[string]string {
	files := map[string]string{c.dir(len(c.prefixes)) + "main.tf": c.base()}
	for layer := range c.prefixes {
		files[c.dir(layer)+"main.tf"] = c.wrapper(layer)
	}
	if c.asRoot {
		files["terraform.tfvars"] = c.inputs()
	} else {
		files["main.tf"] = laterResource + "module \"chain\" {\nsource = \"./inner\"\n" + c.inputs() + "}\n" +
			"output \"result\" {\nvalue = module.chain.result\nsensitive = true\n}\n"
	}
	for name, text := range files {
		files[name] = formatted(text)
	}
	return files
}

// values is an object of what a layer's variables hold, by the base's names.
func (c *chain) values(layer int) string {
	text := "{\n"
	for _, v := range c.variables {
		text += v.name + " = var." + c.readAs(layer, v) + "\n"
	}
	return text + "}"
}

func (v *chainVariable) block() string {
	text := fmt.Sprintf("variable %q {\ntype = %s\n", v.name, v.of)
	if v.baseDefault != nil {
		text += "default = " + literal(*v.baseDefault, literally) + "\n"
	}
	if !v.nullable {
		text += "nullable = false\n"
	}
	if v.sensitive {
		text += "sensitive = true\n"
	}
	return text + strings.ReplaceAll(v.rule, "NAME", v.name) + "}\n"
}

func (c *chain) base() string {
	text := "variable \"zero\" { default = 0 }\n"
	for _, v := range c.variables {
		text += v.block()
	}
	return text + "output \"base\" {\nvalue = " + c.values(len(c.prefixes)) + "\n}\n"
}

// refinementOf writes what a wrapper says about a variable. Each part may be empty.
func (c *chain) refinementOf(layer int, v *chainVariable) (argument, nested, locals string) {
	r := v.layers[layer]
	write := func(setting, suffix string, d *layerDefault) {
		if d == nil {
			return
		}
		name, value := v.name+"_"+setting+suffix, literal(d.value, literally)
		if strings.Contains(d.form, "NAME") {
			locals += name + " = " + value + "\n"
		}
		nested += setting + " = " + strings.NewReplacer("VALUE", value, "NAME", name, "ZERO", c.prefixed(layer, "zero")).Replace(d.form) + "\n"
	}
	write("default", "", r.value)
	write("element_default", "", r.element)
	for i, at := range r.ats {
		nested += fmt.Sprintf("at %q {\n", strings.Join(at.path, "."))
		write("default", fmt.Sprint("_at", i), at.layerDefault)
		nested += "}\n"
	}
	if r.merge {
		nested += "merge = true\n"
	}
	if r.required {
		nested += "required = true\n"
	}
	if r.notNull {
		nested += "nullable = false\n"
	}
	if r.sensitive {
		nested += "sensitive = true\n"
	}
	if r.narrows {
		nested += "type = " + v.of.narrowed().String() + "\n"
	}
	if r.name != "" {
		nested += fmt.Sprintf("name = %q\n", r.name)
	}
	nested += c.previousNamesOf(layer, v) + strings.ReplaceAll(r.rule, "NAME", c.readAs(layer, v))
	if nested != "" {
		nested = fmt.Sprintf("variable %q {\n%s}\n", c.anyNameIn("label", layer+1, v), nested)
	}
	if r.transform != nil {
		argument = c.anyNameIn("argument", layer+1, v) + " = " + r.transform.of("var."+c.readAs(layer, v)) + "\n"
	}
	return argument, nested, locals
}

func (c *chain) wrapper(layer int) string {
	var arguments, nested, locals string
	for _, v := range c.variables {
		argument, block, local := c.refinementOf(layer, v)
		arguments, nested, locals = arguments+argument, nested+block, locals+local
	}
	if c.prefixes[layer] != "" {
		nested = fmt.Sprintf("prefix = %q\n", c.prefixes[layer]) + nested
	}
	if c.outputs[layer] != "" {
		nested += fmt.Sprintf("output %q { name = %q }\n", c.outputIn(layer+1), c.outputs[layer])
	}
	if c.disabled && layer == 1 {
		arguments += "lifecycle {\nenabled = false\n}\n"
	}
	text := "terraform { experiments = [module_inherits] }\n" + laterResource + "locals {\n" + locals + "}\n" +
		"module \"base\" {\nsource = \"./inner\"\n" + arguments + "inherits {\n" + nested + "}\n}\n"
	if layer > 0 {
		return text + fmt.Sprintf("output \"wrapper%d\" {\nvalue = %s\n}\n", layer, c.values(layer))
	}
	// The outermost wrapper gathers the others' outputs, which have come up through the chain.
	result := "base = module.base." + c.outputIn(1) + "\n"
	for i := 1; i < len(c.prefixes); i++ {
		result += fmt.Sprintf("wrapper%d = module.base.%swrapper%[1]d\n", i, strings.Join(c.prefixes[1:i], ""))
	}
	return text + "output \"result\" {\nvalue = {\n" + result + "wrapper0 = " + c.values(0) + "\n}\n}\n"
}
