package e2e

import (
	"fmt"
	"strings"
)

// addIdioms gives the root module and the innermost one the idioms whose cost on stock grows with the square of their size.
// The speed patches keep values and join edges for these, so each has several instances at both ends.
func (g generator) addIdioms(c *plainConfig) {
	for _, m := range []*plainModule{c.modules[0], c.root()} {
		// Its result is "result-" and the keys, and is unknown whenever those change.
		m.blocks = append(m.blocks, fixed("resource \"test_thing\" \"late\" {\nname = \"late\"\nvalue = join(\"\", var.keys)\n}"))
		repeated := oneOf(g, []repetition{keyed, keyed, counted})
		read := []*plainObject{g.addMany(c, m, thingKind, repeated, nil)}
		if g.oneIn(2) {
			read = append(read, g.addMany(c, m, lookupKind, repeated, read))
		}
		if m == c.root() {
			g.addCall(c, m, c.modules[0])
			call := m.objects[len(m.objects)-1]
			call.repetition, call.keys, read = repeated, "var.keys", append(read, call)
		}
		g.addMany(c, m, thingKind, repeated, read)
		g.addChained(m, oneOf(g, read))
	}
	g.addWideCalls(c.root())
}

// addMany adds a resource or data source with an instance for each of var.keys, which reads
// one instance of each of some others. A new var.text replaces the resource's instances.
func (g generator) addMany(c *plainConfig, m *plainModule, kind string, repeated repetition, read []*plainObject) *plainObject {
	o := g.newObject(c, kind)
	o.repetition, o.keys = repeated, "var.keys"
	value := fixed("var.text")
	for _, other := range read {
		value = sourcef(`"${%s}/${%s}"`, value, g.oneOfMany(o, other))
	}
	if kind == lookupKind {
		o.arguments = []source{sourcef("key = %s", value), g.dependsOn(m)}
	} else {
		o.arguments = []source{sourcef(`name = "`+o.name+`-${%s}-${var.text}"`, o.ownKey), sourcef("value = %s", value), g.dependsOn(m)}
		o.lifecycle = []source{fixed(g.sometimes(2, "create_before_destroy = true"))}
	}
	postcondition := "postcondition {\ncondition = !endswith(self.result, \"worse\")\nerror_message = \"Not ${length(self.result)}.\"\n}"
	o.lifecycle = append(o.lifecycle, fixed(g.sometimes(2, postcondition)))
	m.objects = append(m.objects, o)
	return o
}

// instanceReadings are the ways in which an instance with the key K reads an attribute or output, A, of one instance of O.
// In each row the key is its own, given to a function, sensitive, unknown, missing,
// and missing only once var.text is "three".
var instanceReadings = map[repetition][]string{
	keyed: {
		`O[K].A`, `lookup(O, K).A`, `O[sensitive(K)].A`, `try(O[substr(test_thing.late.result, 7, 1)].A, "none")`,
		`try(O["${K}x"].A, O[K].A)`, `O[var.text == "three" ? "x" : K].A`,
	},
	counted: {
		`O[K].A`, `element(O, K + 1).A`, `O[sensitive(K)].A`, `try(O[length(test_thing.late.result) - 8].A, "none")`,
		`try(O[K + 1].A, "last")`, `O[var.text == "three" ? 9 : K].A`,
	},
}

// oneOfMany generates an expression for a string, in the reader's block. It still holds after an edit to either object.
func (g generator) oneOfMany(reader, other *plainObject) source {
	attribute := g.pick(map[string][]string{
		thingKind:  {"result", "name"},
		lookupKind: {"result"},
		moduleKind: {"first", "secret", "old"},
	}[other.kind]...)
	choice := g.Int()
	return unlessRemoved(other, func() string {
		forms := instanceReadings[other.repetition]
		if reader.repetition != other.repetition || len(forms) == 0 {
			return `"apart"`
		}
		form, key := forms[choice%len(forms)], map[repetition]string{keyed: "each.key", counted: "count.index"}[reader.repetition]
		if reader.keys != other.keys {
			form = `try(` + form + `, "none")`
		}
		return strings.NewReplacer("O", other.address(), "A", attribute, "K", key).Replace(form)
	})
}

// addChained adds a resource whose for_each is made of another object's instances.
func (g generator) addChained(m *plainModule, other *plainObject) {
	attribute := map[string]string{thingKind: "result", lookupKind: "result", moduleKind: g.pick("first", "old")}[other.kind]
	m.blocks = append(m.blocks, func() string {
		if other.removed || other.repetition != keyed && other.repetition != counted {
			return ""
		}
		return fmt.Sprintf("resource \"test_thing\" \"chained\" {\nfor_each = { for key, o in %s : key => o.%s }\n"+
			"name = \"chained-${each.key}\"\nvalue = each.value\n}", other.address(), attribute)
	})
}

// addWideCalls adds an output that calls the functions with stand-ins, on collections that are wide enough for those.
// One element may be unknown, sensitive or deprecated. A call fails once var.text is "three".
func (g generator) addWideCalls(m *plainModule) {
	m.blocks = append(m.blocks, sourcef(`locals {
		wide  = [for i in range(40) : [tostring(i %% 9), tostring(%s)][i == 20 ? 1 : 0]]
		named = { for i, text in local.wide : "k${i}" => { text = text } }
	}
	output "wide" {
		sensitive = true
		value = [
			distinct(local.wide), distinct(values(local.named)), toset(local.wide), tomap(local.named), join("", local.wide),
			[for i in range(12) : [contains(local.wide, tostring(i)), lookup(local.named, "k${i * 4}", null), element(local.wide, i * 4)]],
			length(local.named), lookup(local.named, var.text == "three" ? "none" : "k1"),
		]
	}`, g.text(m)))
}
