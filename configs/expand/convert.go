package expand

import (
	"slices"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/expand/term"
)

// converter is the call of a generated module that converts a value, and does nothing else. HCL has no
// function that converts to an object type or fills in optional() defaults, but a variable block does both.
type converter struct {
	name     string
	of       *variable
	ty       cty.Type
	defaults *typeexpr.Defaults
	value    string
}

// reference returns the output with the result.
func (c *converter) reference() string { return "module." + c.name + ".value" }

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
	c := &converter{of: v, ty: ty, defaults: defaults, value: t.Text}
	if lazy {
		c.value = term.Succeeds(t.Text) + " ? " + t.Operand() + " : null"
	}
	u := v.u
	if i := slices.IndexFunc(u.converters, func(other *converter) bool { return other.of == v && other.value == c.value }); i >= 0 {
		c = u.converters[i]
	} else {
		c.name, u.converters = u.claim("module", v.Name+"_typed"), append(u.converters, c)
	}
	if lazy {
		return term.Expression("["+c.reference()+", "+t.Text+"][0]", term.Shape{})
	}
	return term.Reference(c.reference(), term.Shape{})
}

// converterBlocks returns the calls of the converters, and writes the modules that they call.
func (u *unit) converterBlocks() []string {
	var blocks []string
	for _, c := range u.converters {
		in := settings{"description = " + term.Quote("The value to convert."), "type = " + term.TypeConstraint(c.ty, c.defaults)}
		out := settings{"description = " + term.Quote("The value, with its type and that type's defaults."), "value = var.value"}
		in.flags(c.of.Sensitive, c.of.Ephemeral, "")
		out.flags(c.of.Sensitive, c.of.Ephemeral, "")
		source := u.writeModule("inherited_types", c.name, []string{block(`variable "value"`, in...), block(`output "value"`, out...)})
		blocks = append(blocks, commented([]string{comment("Gives " + c.of.Name + " its type, which only a variable block can do.")},
			block("module "+term.Quote(c.name), "source = "+term.Quote(source), "value = "+c.value)))
	}
	return blocks
}
