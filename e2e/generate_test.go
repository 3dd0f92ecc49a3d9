package e2e

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// generator writes random variables, and values for them.
type generator struct {
	*rand.Rand
}

// shape is a type constraint, with a way to make values of it.
type shape struct {
	constraint string
	value      func(leaf func(literal string) string) string
}

func literally(literal string) string { return literal }

func (g generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g generator) pick(choices ...string) string { return oneOf(g, choices) }

func oneOf[T any](g generator, choices []T) T { return choices[g.IntN(len(choices))] }

// sometimes returns the text one time in n, and else nothing.
func (g generator) sometimes(n int, text string) string {
	if g.oneIn(n) {
		return text
	}
	return ""
}

func (g generator) shape(depth int) shape {
	primitive := func(constraint string, values ...string) shape {
		return shape{constraint, func(leaf func(string) string) string { return leaf(g.pick(values...)) }}
	}
	kind := g.IntN(8)
	if depth == 0 {
		kind = g.IntN(3)
	}
	switch kind {
	case 0:
		return primitive("string", `"a"`, `"bad"`, `""`, "7")
	case 1:
		return primitive("number", "0", "1.5", `"3"`)
	case 2:
		return primitive("bool", "true", "false")
	case 3:
		return g.collection(g.pick("list", "set"), "[%s]", "%[2]s", g.shape(depth-1))
	case 4:
		return g.collection("map", "{%s}", "k%d = %s", g.shape(depth-1))
	case 5:
		return shape{"any", g.shape(depth - 1).value}
	}
	return g.object(depth)
}

func (g generator) collection(kind, brackets, item string, element shape) shape {
	return shape{kind + "(" + element.constraint + ")", func(leaf func(string) string) string {
		var items []string
		for i := range g.IntN(3) {
			items = append(items, fmt.Sprintf(item, i, element.value(leaf)))
		}
		return fmt.Sprintf(brackets, strings.Join(items, ", "))
	}}
}

func (g generator) object(depth int) shape {
	required, optional, filled := g.shape(depth-1), g.shape(depth-1), g.shape(depth-1)
	constraint := fmt.Sprintf("object({ r = %s, o = optional(%s), d = optional(%s, %s) })",
		required.constraint, optional.constraint, filled.constraint, filled.value(literally))
	return shape{constraint, func(leaf func(string) string) string {
		attrs := "r = " + required.value(leaf)
		if g.oneIn(2) {
			attrs += ", o = " + g.pick(optional.value(leaf), "null")
		}
		if g.oneIn(2) {
			attrs += ", d = " + g.pick(filled.value(leaf), "null")
		}
		return "{ " + attrs + " }"
	}}
}

// variable returns the blocks of a base for one variable, and the argument of
// its caller, which is empty if unset. A faulty argument is likely to be refused.
// A literal one can stand in a .tfvars file.
func (g generator) variable(name string, faulty, literal bool) (blocks, argument string) {
	s := g.shape(2)
	nullable, required, sensitive := !g.oneIn(3), g.oneIn(3), g.oneIn(4)
	settings := fmt.Sprintf("  type = %s\n  nullable = %t\n  sensitive = %t\n", s.constraint, nullable, sensitive)
	switch {
	case required:
	case nullable && g.oneIn(4):
		settings += "  default = null\n"
	default:
		settings += "  default = " + s.value(literally) + "\n"
	}
	if g.oneIn(2) || faulty {
		condition := fmt.Sprintf("length(jsonencode(var.%s)) > 0", name)
		if faulty {
			condition = fmt.Sprintf("length(jsonencode(var.%s)) %% 2 > 0", name)
		}
		settings += fmt.Sprintf("  validation {\n    condition = %s\n    error_message = \"Rule of %s.\"\n  }\n", condition, name)
	}
	blocks = fmt.Sprintf("variable %[1]q {\n%[2]s}\nresource \"terraform_data\" %[1]q { input = var.%[1]s }\n"+
		"output %[1]q {\n  value = var.%[1]s\n  sensitive = %[3]t\n}\n", name, settings, sensitive)

	leaf := func(text string) string {
		if literal || !g.oneIn(4) {
			return text
		}
		return g.pick("sensitive("+text+")", "(terraform_data.later.id == \"\" ? "+text+" : "+text+")")
	}
	switch {
	case faulty:
		argument = g.pick("", "null", "[[[{}]]]", s.value(leaf), s.value(leaf))
	case !required && g.oneIn(3):
	case (nullable || !required) && g.oneIn(4):
		argument = "null"
	case !literal && g.oneIn(5):
		argument = "(terraform_data.later.id == \"\" ? null : " + s.value(literally) + ")"
	default:
		argument = s.value(leaf)
	}
	if argument != "" {
		argument = name + " = " + argument + "\n"
	}
	return blocks, argument
}
