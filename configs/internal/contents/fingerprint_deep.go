package contents

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/inherit"
	"nigari/configs/internal/literal"
	"nigari/configs/internal/traverse"
	"nigari/configs/steps"
	"nigari/lang"
)

// followed names the fingerprint of something that a reference leads to.
type followed struct {
	at       *site
	name     string
	depth    depth
	keysOnly bool
	least    secrecy
}

type summary struct {
	hash string
	gaps
	uses uses
}

// nested writes the hash of what print writes in another place. Each is worked out
// once, so that locals which read each other many times cost no more than their text.
func (p *printer) nested(at *site, name string, keysOnly bool, print func(*printer)) {
	key := followed{at, name, p.depth, keysOnly, p.least}
	s, done := p.summaries[key]
	if !done {
		p.summaries[key] = summary{hash: "cycle"}
		inner := p.printer(at, p.depth)
		inner.least = p.least
		print(inner)
		s = summary{hashOf(inner.text), inner.gaps, inner.uses}
		if text := string(inner.text); len(text) == len(s.hash)+1 {
			s.hash = text[:len(s.hash)] // A name that only stands for another adds nothing.
		}
		p.summaries[key] = s
	}
	p.write(s.hash)
	p.uses.add(s.uses)
	p.gaps = gaps{p.secret || s.secret, p.files || s.files}
}

// follow writes what the first two steps of a reference stand for. It reports false if it does not follow those.
func (p *printer) follow(reference hcl.Traversal, keysOnly bool) bool {
	root := reference.RootName()
	name := traverse.NameAfter(root, reference)
	definitions := p.at.definitions(reference)
	for _, d := range definitions {
		p.nested(d.at, d.name, keysOnly, func(inner *printer) { inner.part(d.expr, keysOnly) })
	}
	switch v := p.at.Variables[name]; {
	case len(definitions) > 0 || p.depth != throughVariables:
		return len(definitions) > 0
	case root == "var" && v != nil:
		p.variable(p.at, v, keysOnly)
	case p.at.hasResource(root + "." + name):
		p.nested(p.at, root+"."+name, true, func(inner *printer) { inner.keys(inner.at.bodies[root+"."+name][byForEach]) })
	default:
		return false
	}
	return true
}

func (p *printer) part(expr hclsyntax.Expression, keysOnly bool) {
	if keysOnly {
		p.keys(expr)
	} else {
		p.expr(expr)
	}
}

// variable writes where a variable's value comes from. It leaves out a constant
// default that a caller can replace, whose effect is found by evaluating it.
func (p *printer) variable(at *site, v *inherit.Variable, keysOnly bool) {
	p.nested(at, "var."+v.Name, keysOnly, func(inner *printer) {
		// It does not matter how a value that is the same for all callers gets here.
		if val := p.forAll.in(at).variable(v); !keysOnly && val.IsWhollyKnown() {
			inner.value(val)
			return
		}
		inner.uses.variables[v] = at
		switch f := at.feedOf(v.Name); {
		case at.caller == nil:
			inner.write("input", p.recordedName(at, v.Name))
			if inner.uses.inputs[v.Name] = true; !keysOnly {
				inner.uses.whole[v.Name] = true
			}
		case f.argument != nil:
			inner.nested(at.caller, at.call.String()+"."+v.Name, keysOnly, func(caller *printer) {
				caller.part(f.argument, keysOnly && at.call.Arguments[v.Name] != nil)
				if at.call.Arguments[v.Name] == nil && at.caller.ArgumentBlocks[at.call.Name].Merge.Value {
					caller.write("merge")
				}
				if slices.ContainsFunc(f.argument.Variables(), func(t hcl.Traversal) bool { return t.RootName() == "each" }) {
					caller.expr(at.caller.bodies[at.call.String()][byForEach])
				}
			})
		case f.inherited != nil:
			inner.variable(at.caller, f.inherited, keysOnly)
		default:
			inner.defaults(v)
		}
		if own := v.Layer().Find(steps.Default); own != nil && own.Default.Expr != nil && (own.Default.IsComputed() || v.Layer().Find(steps.Merge) != nil) {
			inner.part(toNative(own.Default.Expr), keysOnly)
		}
		// An at block for one key adds that key, as a merged default does.
		for _, step := range v.Layer().Ats() {
			if len(step.Path) == 1 && step.Path[0] != lang.Every && !v.Type.IsObjectType() {
				inner.write(step.Kind.Argument(), step.Path[0])
			}
		}
	})
}

// keys writes only what decides the keys of a map or set.
func (p *printer) keys(expr hclsyntax.Expression) {
	if expr == nil || p.secrets[placed{p.at, expr.Range()}] != public {
		p.expr(expr)
		return
	}
	switch e := unwrap(expr).(type) {
	case *hclsyntax.ObjectConsExpr:
		p.object(e, func(hclsyntax.Expression) {})
		return
	case *hclsyntax.ConditionalExpr:
		p.node("if", e.Condition)
		p.keys(e.TrueResult)
		p.keys(e.FalseResult)
		return
	case *hclsyntax.ForExpr:
		if e.KeyExpr != nil {
			collection := p.keys
			for _, part := range []hclsyntax.Expression{e.KeyExpr, e.CondExpr} {
				if part != nil && slices.ContainsFunc(part.Variables(), func(t hcl.Traversal) bool { return t.RootName() == e.ValVar }) {
					collection = p.expr
				}
			}
			p.loop(e, collection, nil)
			return
		}
	case *hclsyntax.FunctionCallExpr:
		if !e.ExpandFinal && (e.Name == "merge" || e.Name == "tomap" || e.Name == "toset") {
			for _, argument := range e.Args {
				p.keys(argument)
			}
			return
		}
	case *hclsyntax.ScopeTraversalExpr:
		child := p.at.children[traverse.NameAfter("module", e.Traversal)]
		isOutput := child != nil && len(e.Traversal) == 3 && child.call.Count == nil && child.call.ForEach == nil
		if (isOutput || child == nil && len(e.Traversal) == 2) && p.follow(e.Traversal, true) {
			return
		}
	}
	p.expr(expr)
}

// defaults writes the steps, of all layers, that give a variable a value or a part of one.
func (p *printer) defaults(v *inherit.Variable) {
	top, outer := p.at, p.hiding
	p.hiding = p.secretVariables[v]
	for at, step := range top.layers(v) {
		switch p.at = at; step.Kind {
		case steps.Merge, steps.NotNull, steps.Required:
			p.write(step.Kind.Argument())
		case steps.Default, steps.ElementDefault:
			if p.write(step.Kind.Argument()); step.Default.Expr != nil {
				p.expr(toNative(step.Default.Expr))
			} else {
				p.value(step.Default.Constant)
			}
		case steps.At:
			p.write(step.Kind.Argument(), step.Path.String())
			p.expr(toNative(step.Default.Expr))
		case steps.Narrow, steps.Rule, steps.Transform: // These are recorded as a type, a guard and an argument.
		}
	}
	p.at, p.hiding = top, outer
}

// declaration writes a variable's type in each layer that has one of its own.
func (p *printer) declaration(v *inherit.Variable) {
	p.hiding = p.secretVariables[v]
	for ; v != nil; v = v.Base {
		if v.Base == nil || v.Layer().Find(steps.Narrow) != nil {
			p.write(literal.Line.TypeWith(v.Type, v.TypeDefaults, func(val cty.Value) string {
				p.value(val)
				return "default"
			}))
		}
	}
}
