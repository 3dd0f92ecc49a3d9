package e2e

import (
	"fmt"
	"strings"
)

// shrink removes an instance of all that repeats by the root's keys. What goes with
// a module instance is planned without that instance's variables, so every history has this.
func (g generator) shrink(c *plainConfig) { c.inputs["keys"] = g.pick(`["a"]`, `["b"]`) }

// edit changes a configuration in up to three ways, as a commit might.
func (g generator) edit(c *plainConfig) {
	for range 1 + g.IntN(3) {
		m := oneOf(g, c.modules)
		if g.oneIn(2) {
			m = c.root() // It has the most calls.
		}
		objects := m.present(thingKind, moduleKind)
		if len(objects) == 0 {
			g.addThing(c, m)
			continue
		}
		o := oneOf(g, objects)
		switch g.IntN(12) {
		case 0, 1, 2:
			c.inputs["keys"] = g.keyList()
		case 3:
			o.keys = g.keyList()
		case 4, 5:
			c.inputs["text"] = g.pick(`"one"`, `"two"`, `"three"`, `"bad"`, `"worse"`)
		case 6:
			c.inputs["protect"] = g.pick("true", "false")
		case 7:
			o.repetition = repetition(g.IntN(len(readings))) // OpenTofu implies some of these moves.
		case 8, 9:
			g.move(m, o)
		case 10:
			o.removed = true
			m.blocks = append(m.blocks, fixed(g.sometimes(2, fmt.Sprintf("removed {\nfrom = %s\nlifecycle { destroy = %t }\n}", o.address(), g.oneIn(2)))))
		default:
			g.addThing(c, m)
		}
	}
}

func (g generator) keyList() string {
	return g.pick(`["a"]`, `["a"]`, `["b"]`, `["b", "c"]`, `["a", "b"]`, `["a", "b", "c"]`, `[]`)
}

// move renames an object with a moved block: all of it, or one instance that gets another kind of key.
func (g generator) move(m *plainModule, o *plainObject) {
	from := o.address()
	o.name += "x"
	to := o.address()
	if g.oneIn(2) {
		from += o.repetition.firstKey()
		o.repetition = repetition(g.IntN(len(readings)))
		to += o.repetition.firstKey()
	}
	m.blocks = append(m.blocks, fixed(fmt.Sprintf("moved {\nfrom = %s\nto = %s\n}", from, to)))
}

// target generates the address of something in a module or below it, for -target or -exclude.
func (g generator) target(m *plainModule) string {
	objects := m.present(thingKind, moduleKind)
	if len(objects) == 0 {
		return "test_thing.absent"
	}
	o := oneOf(g, objects)
	if o.called != nil && g.oneIn(2) {
		return o.address() + o.repetition.firstKey() + "." + g.target(o.called)
	}
	return o.address() + g.sometimes(2, o.repetition.firstKey())
}

// failures generates a pattern for TEST_PROVIDER_FAIL that matches changes to about half of the resources.
func (g generator) failures(c *plainConfig) string {
	patterns := []string{"^none"}
	for i := range c.serial + 1 {
		if g.oneIn(2) {
			patterns = append(patterns, fmt.Sprintf("%st%d-", g.pick(" ", " ", "destroy "), i))
		}
	}
	return strings.Join(patterns, "|")
}
