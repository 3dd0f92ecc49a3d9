// Package arguments sets the variables of a call from the objects in its arguments block:
//
//	arguments { from = [{ size = 1, name = "a" }, { size = 2 }] }   # size = 2, name = "a"
//
// With merge = true, the values of one name are laid over each other by the variable's type, as [nigari/lang.Overlay] does.
//
// from is evaluated once for each instance, by [Call.Spread]. Each variable that
// the call does not write has a [Pick] as its argument, which stands for its part.
package arguments

import (
	"fmt"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/block"
	"nigari/configs/inherit"
	"nigari/configs/report"
	"nigari/internal/sorted"
	"nigari/internal/suggest"
)

// Call is a module block that holds an arguments block.
type Call struct {
	*block.Arguments

	// These are set by Bind.
	callee   *inherit.Module
	written  hcl.Attributes
	required []string // and not written

	// warned holds, as its keys, what [Call.Warn] has reported.
	warned sync.Map
}

// Bind returns the body of the call with a [Pick] for each variable that it does not write.
func (c *Call) Bind(body hcl.Body, callee *inherit.Module) hcl.Body {
	c.callee = callee
	c.written, _ = body.JustAttributes() // Native syntax complains of blocks, even those taken out.
	picks, reads := hcl.Attributes{}, c.From.Variables()
	for _, name := range sorted.Keys(callee.Variables) {
		if c.written[name] != nil {
			continue
		}
		picks[name] = &hcl.Attribute{Name: name, Expr: &Pick{c, name, reads}, Range: c.From.Range(), NameRange: c.DeclRange}
		if callee.Variables[name].Required() {
			c.required = append(c.required, name)
		}
	}
	return block.WithAttributes(body, picks)
}

// Spread turns the value of from into the values of one instance's variables.
// instance is its address. With early set, as in validate, the names need not be known.
func (c *Call) Spread(from cty.Value, instance string, early bool) (Values, hcl.Diagnostics) {
	values, problem := Read(c.Arguments, c.callee, from)
	fail := func(summary, detail string) *hcl.Diagnostic {
		return report.Error(c.From.Range(), summary, detail)
	}
	switch {
	case problem != "":
		return values, hcl.Diagnostics{c.invalid(instance, problem)}
	case values.unsure && !early:
		return values, hcl.Diagnostics{fail("Names of the arguments are not known", fmt.Sprintf(
			"For %s, the attribute names in from are not known until apply, so it is unclear which variables they set. "+
				"Write the object out, so that only its values are unknown, as in { id = aws_vpc.this.id }.", instance))}
	}

	diags := c.checkNames(values, instance, early)
	misspelt := map[string]bool{} // so that one mistake gets one error
	for _, name := range sorted.Keys(values.given) {
		if c.callee.Variables[name] != nil {
			continue
		}
		meant := suggest.Nearest(name, sorted.Keys(c.callee.Variables))
		misspelt[meant] = true
		for _, v := range c.callee.Meant(name) {
			misspelt[v.Name] = true
		}
		switch refusal := c.callee.RefuseValue(name); {
		case refusal != nil:
			diags = diags.Append(fail(refusal.Summary, fmt.Sprintf("%s\n\nThe attribute is among the arguments of %s.", refusal.Detail, instance)))
		case values.given[name].secretName:
			diags = diags.Append(fail("Attribute names no variable", fmt.Sprintf(
				"The arguments of %s have an attribute that is no variable of the module. Its name is not shown, because its whole object is sensitive or ephemeral.%s Correct it or remove it.",
				instance, suggest.Sentence(name, []string{meant}))))
		default:
			diags = diags.Append(fail("Attribute names no variable", fmt.Sprintf(
				"The arguments of %s have the attribute %q, and the module has no such variable.%s Correct it or remove it.", instance, name, suggest.Sentence(name, []string{meant}))))
		}
	}
	for _, name := range c.required {
		if _, set := values.Of(name); !set && !misspelt[name] {
			detail := fmt.Sprintf("The variable %q, declared at %s, is required, and the arguments of %s leave it out or null. "+
				"Give it a value there, or write it in the module block.", c.callee.Variables[name].CurrentName(),
				report.Place(c.callee.Variables[name].DeclRange), instance)
			if values.given[name].wasUndone(early) {
				detail += "\n\nOne object sets it, and a null in a later one undoes that. " +
					"To keep the earlier value, write merge = true in the arguments block."
			}
			diags = diags.Append(fail("Missing required argument", detail))
		}
	}
	return values, diags
}

func (c *Call) invalid(instance, problem string) *hcl.Diagnostic {
	return report.Error(c.From.Range(), "Invalid value for from",
		fmt.Sprintf("For %s, %s. from takes an object or map, or a list of them.", instance, problem))
}

// Pick is the argument of a variable that from may set. It refers to all that from does.
type Pick struct {
	call  *Call
	name  string
	reads []hcl.Traversal
}

// Value is for "tofu show -json", which lists constant arguments. A walk uses [Pick.In].
func (p *Pick) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if len(p.reads) > 0 && ctx == nil {
		return cty.DynamicVal, hcl.Diagnostics{report.Error(p.Range(), "Variables not allowed", "The value of from is not constant.")}
	}
	from, diags := p.call.From.Value(ctx)
	values, _ := Read(p.call.Arguments, p.call.callee, from)
	if val, set := values.Of(p.name); set {
		return val, diags
	}
	return cty.NullVal(cty.DynamicPseudoType), diags
}

func (p *Pick) Variables() []hcl.Traversal { return p.reads }
func (p *Pick) Range() hcl.Range           { return p.call.From.Range() }
func (p *Pick) StartRange() hcl.Range      { return p.call.From.StartRange() }

// In returns the variable's argument in one instance, which is nil if it is not set.
func (p *Pick) In(values Values) hcl.Expression {
	val, set := values.Of(p.name)
	switch attr, named := values.given[p.name]; {
	case !set:
		return nil
	case !named || !val.IsKnown():
		return Possible{hcl.StaticExpr(val, p.Range())}
	case attr.name != "":
		return inherit.Named{Expression: hcl.StaticExpr(val, p.Range()), Name: attr.name}
	}
	return hcl.StaticExpr(val, p.Range())
}

// Possible is an argument that may turn out not to be set. Nobody is told that it is deprecated.
type Possible struct {
	hcl.Expression
}
