package contents

import (
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/inherit"
	"nigari/configs/steps"
	"nigari/internal/sorted"
)

// A guard can be switched off though its text is the same, by a wrapper's fixed value or by a default.
// This file records what gives values to the variables that a guard reads.

// protection is what is known of the result of a prevent_destroy. The values are part of the JSON.
type protection string

const (
	always protection = "always"
	never  protection = "never"

	// These are for a result that depends on one variable of the top module, and say what its default gives.
	onByDefault  protection = "by default"
	offByDefault protection = "not by default"
)

// isKeptBy reports whether a later guard of the same kind surely holds wherever this one did.
func (g Guard) isKeptBy(now Guard) bool {
	if g.Protects == never || now.Protects == always {
		return true
	}
	return g.Fingerprint == now.Fingerprint && g.Arguments == now.Arguments &&
		(g.Defaults == now.Defaults || g.Protects == offByDefault || now.Protects == onByDefault)
}

// addValues fills in a guard's Arguments, Defaults and Protects. at is the module that has the condition.
func (m recorder) addValues(g *Guard, at *site, condition hclsyntax.Expression, least secrecy) {
	arguments, defaults := m.valuePrinter(at, least), m.valuePrinter(at, least)
	for _, reference := range references(condition) {
		if root := reference.RootName(); root != "var" && root != "local" && root != "module" {
			continue
		}
		read := &hclsyntax.ScopeTraversalExpr{Traversal: reference, SrcRange: reference.SourceRange()}
		p := m.valuePrinter(at, least)
		if val := m.forAll.in(at).value(read); val.IsWhollyKnown() {
			p.value(val)
		} else {
			p.expr(read)
			p.partialDefaults()
			// With a second variable, a caller may set one and leave the other out.
			if val := m.byDefault.in(at).value(read); val.IsWhollyKnown() && len(p.uses.inputs) == 1 {
				defaults.value(val)
			} else {
				defaults.wholeDefaults(p.uses)
			}
		}
		arguments.write(hashOf(p.text))
		arguments.uses.add(p.uses)
		m.noteGaps(g.Of, p.gaps)
	}
	m.noteGaps(g.Of, defaults.gaps)
	if len(arguments.text) > 0 {
		g.Arguments, g.Defaults = hashOf(arguments.text), hashOf(defaults.text)
	}
	if g.Kind == "prevent_destroy" {
		if g.Protects = protectionOf(m.forAll.in(at).value(condition), always, never); g.Protects == "" && len(arguments.uses.inputs) == 1 {
			g.Protects = protectionOf(m.byDefault.in(at).value(condition), onByDefault, offByDefault)
		}
	}
}

func (r *Reader) valuePrinter(at *site, least secrecy) *printer {
	p := r.printer(at, throughVariables)
	p.least = least
	return p
}

func protectionOf(result cty.Value, on, off protection) protection {
	switch {
	case result.RawEquals(cty.True):
		return on
	case result.RawEquals(cty.False):
		return off
	}
	return ""
}

// hashSet gathers the hashes of several texts, so that neither their order nor a repetition counts.
// A variable then has the same fingerprint however many layers hand it down.
type hashSet map[string]bool

// addTo adds what print writes about a variable, in the module at.
func (p *printer) addTo(set hashSet, at *site, v *inherit.Variable, print func(*printer)) {
	inner := p.valuePrinter(at, max(p.least, p.secretVariables[v]))
	if print(inner); len(inner.text) > 0 {
		set[hashOf(inner.text)] = true
	}
	p.uses.add(inner.uses)
	p.gaps = gaps{p.secret || inner.secret, p.files || inner.files}
}

// partialDefaults writes the defaults that also reach a caller who sets the variable, for each variable that the printer has met.
func (p *printer) partialDefaults() {
	set, done := hashSet{}, map[*inherit.Variable]bool{}
	for len(done) < len(p.uses.variables) { // A default may read more variables.
		for v, top := range p.uses.variables {
			if done[v] {
				continue
			}
			done[v] = true
			for at, step := range top.layers(v) {
				isMerged := step.Kind == steps.Default && step.Layer.Find(steps.Merge) != nil
				if (step.Kind == steps.At || step.Kind == steps.ElementDefault || isMerged) && step.Default.Expr != nil {
					p.addTo(set, at, v, func(inner *printer) {
						inner.write(step.Kind.Argument(), step.Path.String())
						inner.expr(toNative(step.Default.Expr))
					})
				}
			}
			for layer := v; layer != nil; layer = layer.Base {
				p.addTo(set, top, v, func(inner *printer) { inner.typeDefaults(layer.TypeDefaults) })
			}
		}
	}
	p.write(sorted.Keys(set)...)
}

// typeDefaults writes the defaults of a type's optional attributes. d may be nil.
func (p *printer) typeDefaults(d *typeexpr.Defaults) {
	if d == nil {
		return
	}
	for _, name := range sorted.Keys(d.DefaultValues) {
		p.write(name)
		p.value(d.DefaultValues[name])
	}
	for _, name := range sorted.Keys(d.Children) {
		p.write(name, "{")
		p.typeDefaults(d.Children[name])
		p.write("}")
	}
}

// wholeDefaults writes what each of the variables is for a caller who sets only what is required.
func (p *printer) wholeDefaults(read uses) {
	set := hashSet{}
	for v, at := range read.variables {
		p.addTo(set, at, v, func(inner *printer) {
			val := p.byDefault.in(at).variable(v)
			if at.caller == nil {
				inner.write(p.recordedName(at, v.Name))
			}
			if val.IsWhollyKnown() {
				inner.value(val)
			} else if at.caller == nil && !v.Required() {
				inner.defaults(v)
			}
		})
	}
	p.write(sorted.Keys(set)...)
}
