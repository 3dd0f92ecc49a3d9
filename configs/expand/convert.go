package expand

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/expand/term"
)

// helpersFolder holds a module's helpers.
const helpersFolder = "inherited_types"

// helper is a module that converts a value, and does nothing else. HCL has no
// function that converts to an object type or fills in optional() defaults.
type helper struct {
	name, typeText, value string
	of                    *variable
}

// convert returns a term as a variable block with the given type would make it.
// If lazy is set, the term's errors wait until the result is read.
func (v *variable) convert(ty cty.Type, defaults *typeexpr.Defaults, t term.Term, lazy bool) term.Term {
	if t.IsConstant() {
		if val, err := converted(t.Constant, ty, defaults); err == nil {
			t.Constant = val
		}
		return term.Expression(term.Typed(t.Constant), term.Shape{})
	}
	if result, ok := v.writer.Convert(ty, t); ok {
		return result
	}
	h := &helper{typeText: term.TypeConstraint(ty, defaults), value: t.Text, of: v}
	if lazy {
		h.value = term.Succeeds(t.Text) + " ? " + t.Operand() + " : null"
	}
	u := v.u
	if i := slices.IndexFunc(u.helpers, func(other *helper) bool { return other.of == v && other.value == h.value }); i >= 0 {
		h = u.helpers[i]
	} else {
		h.name, u.helpers = u.claim("module", v.Name+"_typed"), append(u.helpers, h)
	}
	if lazy {
		return term.Expression("[module."+h.name+".value, "+t.Text+"][0]", term.Shape{})
	}
	return term.Reference("module."+h.name+".value", term.Shape{})
}

// explain returns a comment for each of the roundabout forms that generated text uses.
func explain(text string) []string {
	var comments []string
	for _, form := range [][2]string{
		{" ? 1 : 0]", "[a, b][c ? 1 : 0] is c ? b : a, without mixing the types or the sensitivity of a and b."},
		{"nonsensitive(sensitive(", "nonsensitive(sensitive(c)) keeps a test of a secret from making the result secret."},
		{"can(length([", "can(length([x])) is can(x), but known even while x is not."},
		{"true ? ", "true ? x : y is x with the type of y."},
	} {
		if strings.Contains(text, form[0]) {
			comments = append(comments, comment(form[1]))
		}
	}
	return comments
}

// valueBlocks returns the generated locals and the calls of the helpers, and writes those.
func (u *unit) valueBlocks() []string {
	var blocks, lines []string
	for _, local := range u.locals {
		lines = append(lines, "\n"+local.Name+" = "+local.Value)
	}
	if len(lines) > 0 {
		blocks = append(blocks, commented(explain(strings.Join(lines, "\n")), block("locals", lines...)))
	}
	for _, h := range u.helpers {
		in := settings{"description = " + term.Quote("The value to convert."), "type = " + h.typeText}
		out := settings{"description = " + term.Quote("The value, with its type and that type's defaults."), "value = var.value"}
		in.flags(h.of.Sensitive, h.of.Ephemeral, "")
		out.flags(h.of.Sensitive, h.of.Ephemeral, "")
		dir := u.writeModule(helpersFolder, h.name, []string{block(`variable "value"`, in...), block(`output "value"`, out...)})
		blocks = append(blocks, commented([]string{comment("Gives " + h.of.Name + " its type, which only a variable block can do.")},
			block("module "+term.Quote(h.name), "source = "+term.Quote(dir), "value = "+h.value)))
	}
	return blocks
}
