package e2e

import (
	"fmt"
	"slices"
	"strings"
)

// plainConfig generates a configuration that stock can apply.
func (g generator) plainConfig() *plainConfig {
	c := &plainConfig{inputs: map[string]string{"keys": `["a", "b"]`}}
	leaf, other := g.plainModule(c, "leaf/"), g.plainModule(c, "other/")
	middle := g.plainModule(c, "middle/", leaf)
	g.plainModule(c, "", middle, other, oneOf(g, []*plainModule{leaf, other}))
	return c
}

func (g generator) plainModule(c *plainConfig, dir string, children ...*plainModule) *plainModule {
	m := &plainModule{dir: dir}
	c.modules = append(c.modules, m)
	g.declareVariables(m)
	if g.oneIn(2) {
		g.addThing(c, m)
	}
	for _, child := range children {
		g.addCall(c, m, child)
	}
	if g.oneIn(2) {
		lookup := g.newObject(c, lookupKind)
		lookup.arguments = []source{sourcef("key = %s", g.text(m)), g.dependsOn(m)}
		m.objects = append(m.objects, lookup)
	}
	g.addThing(c, m)
	g.declareOutputs(m)
	return m
}

func (g generator) declareVariables(m *plainModule) {
	declare := func(name, settings, condition string) {
		settings += g.sometimes(3, "nullable = false\n")
		settings += g.sometimes(3, fmt.Sprintf("validation {\ncondition = %s\nerror_message = \"Rule of %s.\"\n}\n", condition, name))
		m.blocks = append(m.blocks, fixed(fmt.Sprintf("variable %q {\n%s}", name, settings)))
	}
	declare("keys", "type = list(string)\ndefault = [\"a\", \"b\"]\n", "length(var.keys) < 4")
	declare("text", g.sometimes(2, "type = string\n")+g.sometimes(4, "deprecated = \"Use another.\"\n")+"default = \"unset\"\n", `var.text != "bad"`)
	declare("protect", g.sometimes(2, "type = bool\n")+"default = false\n", "var.protect != null")
	declare("secret", "sensitive = true\ndefault = \"hunter2\"\n", `var.secret != "bad"`)
	declare("typed", "type = object({ size = optional(string, \"small\") })\ndefault = {}\n", `var.typed.size != "bad" || var.text == "good"`)
}

func (g generator) declareOutputs(m *plainModule) {
	declare := func(name, settings string, value source) {
		if m.dir == "" {
			settings = "sensitive = true\n" // It may hold a secret. The plan's JSON and the state still show it.
		}
		m.blocks = append(m.blocks, sourcef("output \""+name+"\" {\nvalue = %s\n"+settings+"}", value))
	}
	declare("first", "", g.text(m))
	declare("second", g.sometimes(3, "precondition {\ncondition = var.text != \"worse\"\nerror_message = \"Not for output.\"\n}\n"), g.text(m))
	declare("secret", "sensitive = true\n", g.text(m))
	declare("old", g.sometimes(2, "deprecated = \"Read first.\"\n"), g.text(m))
	declare("steps", "", fixed("var.keys"))
	declare("jars", "", fixed(`[var.typed.size]`))
	for _, call := range m.present(moduleKind) {
		if g.oneIn(2) {
			declare("whole_"+call.name, "", unlessRemoved(call, call.address))
		}
	}
}

func (g generator) newObject(c *plainConfig, kind string) *plainObject {
	c.serial++
	o := &plainObject{kind: kind, name: fmt.Sprintf("%c%d", kind[0], c.serial), keys: g.pick("var.keys", "var.keys", `["a", "b"]`)}
	// Calls repeat more often than resources, since the speed patches are about their instances.
	if o.repetition = oneOf(g, []repetition{single, single, single, counted, keyed, enabled}); kind == moduleKind {
		o.repetition = oneOf(g, []repetition{single, single, counted, keyed, keyed, enabled})
	}
	return o
}

func (g generator) addCall(c *plainConfig, m, child *plainModule) {
	call := g.newObject(c, moduleKind)
	call.called = child
	parent := "../"
	if m.dir == "" {
		parent = "./"
	}
	call.arguments = []source{fixed(fmt.Sprintf("source = %q", parent+child.dir)), g.dependsOn(m)}
	for _, argument := range []source{
		fixed("keys = " + g.pick("var.keys", `["b"]`)),
		sourcef(`text = "${%s}-${%s}"`, g.text(m), call.ownKey),
		fixed("protect = " + g.pick("var.protect", "false")),
		sourcef("secret = %s", g.text(m)),
		fixed("typed = " + g.pick("{}", "var.typed", "{ size = var.text }")),
	} {
		if g.oneIn(2) {
			call.arguments = append(call.arguments, argument)
		}
	}
	m.objects = append(m.objects, call)
}

func (g generator) addThing(c *plainConfig, m *plainModule) {
	o := g.newObject(c, thingKind)
	replacing := fixed(`""`)
	if g.oneIn(2) {
		replacing = g.text(m)
	}
	o.arguments = []source{sourcef(`name = "`+o.name+`-${%s}-${%s}"`, o.ownKey, replacing), sourcef("value = %s", g.text(m))}
	if calls := m.present(moduleKind); len(calls) > 0 && g.oneIn(2) {
		o.arguments = append(o.arguments, g.dynamicBlocks(oneOf(g, calls)))
	} else {
		o.arguments = append(o.arguments, g.dependsOn(m), fixed(g.sometimes(3, "step {\nname = var.text\njar { path = var.typed.size }\n}")))
	}
	o.lifecycle = []source{
		fixed(g.pick("", "prevent_destroy = var.protect", `prevent_destroy = terraform.workspace == "prod" && var.protect`)),
		fixed(g.sometimes(3, "create_before_destroy = true")),
		fixed(g.sometimes(6, "ignore_changes = [value]")),
		fixed(g.sometimes(5, "precondition {\ncondition = var.text != \"worse\"\nerror_message = \"Not before.\"\n}")),
		fixed(g.sometimes(5, "postcondition {\ncondition = self.result != \"result-worse\"\nerror_message = \"Not after.\"\n}")),
	}
	if things := m.present(thingKind); len(things) > 0 && g.oneIn(4) {
		trigger := oneOf(g, things)
		o.lifecycle = append(o.lifecycle, func() string {
			if trigger.removed || trigger.repetition != single {
				return ""
			}
			return "replace_triggered_by = [" + trigger.address() + "]"
		})
	}
	m.objects = append(m.objects, o)
}

// dynamicBlocks nests one dynamic block in another, each over an output of the call.
//
// Where the blocks stand for an attribute, OpenTofu misses the inner reference. Stock
// still finds the output in the module's value, if depends_on has made it wait for that.
func (g generator) dynamicBlocks(call *plainObject) source {
	names := oneOf(g, [][2]string{{"step", "jar"}, {"rule", "target"}})
	inner := g.pick("%s", "try(%s, [])")
	list := func(output string) string {
		return fmt.Sprintf([...]string{
			single:  "%s.%s",
			counted: "flatten(%s[*].%s)",
			keyed:   `try(%s["a"].%s, [])`,
			enabled: "try(%s.%s, [])",
		}[call.repetition], call.address(), output)
	}
	return func() string {
		if call.removed {
			return ""
		}
		return fmt.Sprintf("depends_on = [%s]\ndynamic %q {\nfor_each = %s\ncontent {\nname = %[2]s.value\n"+
			"dynamic %[4]q {\nfor_each = %s\ncontent { path = %[4]s.value }\n}\n}\n}",
			call.address(), names[0], list("steps"), names[1], fmt.Sprintf(inner, list("jars")))
	}
}

func (g generator) dependsOn(m *plainModule) source {
	before := m.present(thingKind, moduleKind)
	if len(before) == 0 || !g.oneIn(4) {
		return fixed("")
	}
	o := oneOf(g, before)
	return func() string {
		if o.removed {
			return ""
		}
		return "depends_on = [" + o.address() + "]"
	}
}

func unlessRemoved(o *plainObject, expression source) source {
	return func() string {
		if o.removed {
			return `"gone"`
		}
		return expression()
	}
}

// text generates an expression for a string, from what the module has so far.
func (g generator) text(m *plainModule) source {
	before := m.present(thingKind, lookupKind, moduleKind)
	switch kind := g.IntN(12); {
	case kind == 0:
		return sourcef("provider::test::shout(%s)", g.text(m))
	case kind == 1:
		return sourcef(`"${%s}/${%s}"`, g.text(m), g.text(m))
	case kind == 2:
		value := g.text(m)
		name := fmt.Sprint("l", len(m.blocks))
		m.blocks = append(m.blocks, sourcef("locals { "+name+" = %s }", value))
		return fixed("local." + name)
	case kind < 5 || len(before) == 0:
		return fixed(g.pick("var.text", "var.text", "var.text", "var.secret", "var.typed.size", `join("", var.keys)`, `"constant"`))
	}
	return g.reference(oneOf(g, before))
}

// readings are the ways to get a string from an attribute or output, A, of an object, O.
// The later ones of each row read the object as a whole.
//
// The forms for which stock waits for nothing, and races, are in missedReadings.
var readings = [...][]string{
	single:  {`O.A`, `O.A`, `try(O.A, "none")`, `[O][0].A`, `lookup(O, "A")`, `md5(jsonencode(O))`},
	counted: {`try(O[0].A, "none")`, `try(O[1].A, "none")`, `join(",", O[*].A)`, `join(",", [for o in O : o.A])`, `tostring(length(O))`, `md5(jsonencode(O))`},
	keyed:   {`try(O["a"].A, "none")`, `try(O[var.keys[0]].A, "none")`, `join(",", values(O)[*].A)`, `join(",", keys(O))`, `md5(jsonencode(O))`},
	enabled: {`try(O.A, "none")`, `(O == null ? "off" : O.A)`, `md5(jsonencode(O))`},
}

func (g generator) reference(o *plainObject) source {
	attribute := g.pick(map[string][]string{
		thingKind:  {"id", "result", "name"},
		lookupKind: {"result"},
		moduleKind: {"first", "first", "second", "secret", "old"},
	}[o.kind]...)
	choice := g.Int()
	return unlessRemoved(o, func() string {
		forms := readings[o.repetition]
		if o.kind == moduleKind && o.repetition == single {
			forms = slices.Concat(forms, []string{`O["A"]`})
		}
		return strings.NewReplacer("O", o.address(), "A", attribute).Replace(forms[choice%len(forms)])
	})
}
