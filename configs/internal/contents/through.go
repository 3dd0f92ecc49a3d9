package contents

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/inherit"
	"nigari/configs/internal/literal"
	"nigari/configs/internal/source"
	"nigari/configs/internal/traverse"
)

// Source is an expression, in a module that is called, that a value comes from.
type Source struct {
	// Name starts at the module that reads the value: module.naming.name for an
	// output, and module.naming.local.suffix or module.naming.var.suffix behind that.
	Name  string
	Text  string // on one line, and hidden if it is a secret
	Part  Part
	Range hcl.Range
}

// Through follows an expression of a module through the outputs of its calls, and
// returns what it finds there, by name. The module's own locals and variables are not listed.
func (r *Reader) Through(module string, expr hcl.Expression) []Source {
	w := walk{Reader: r, start: r.sites[module], seen: map[Part]bool{}}
	w.expr(w.start, toNative(expr), false)
	slices.SortFunc(w.found, func(a, b Source) int { return strings.Compare(a.Name, b.Name) })
	return w.found
}

// SecretFingerprint returns a hash of an expression with the locals and outputs that it reads.
// The hash is the same whatever the module calls the variable that the expression is about.
func (r *Reader) SecretFingerprint(module string, expr hcl.Expression, variable string) string {
	p := r.printer(r.sites[module], throughLocals)
	p.subject = variable
	p.expr(toNative(expr))
	return hashOf(p.text)
}

type walk struct {
	*Reader
	start *site
	seen  map[Part]bool
	found []Source
}

// expr takes whether the walk has been through an output.
func (w *walk) expr(s *site, expr hclsyntax.Expression, behindOutput bool) {
	for _, reference := range references(expr) {
		for _, d := range s.definitions(reference) {
			name := join(w.relative(d.at), strings.TrimPrefix(d.name, "output."))
			w.add(name, d, behindOutput || d.at != w.start)
		}
		if v := s.Variables[traverse.NameAfter("var", reference)]; v != nil {
			w.variable(s, v)
		}
	}
}

func (w *walk) relative(s *site) string {
	return strings.TrimPrefix(s.address[len(w.start.address):], ".")
}

func (w *walk) add(name string, d definition, listed bool) {
	part := Part{d.at.address, d.name}
	if w.seen[part] {
		return
	}
	w.seen[part] = true
	p := w.printer(d.at, shallow)
	p.expr(d.expr)
	text := w.shown(d.expr, p.gaps)
	if listed {
		w.found = append(w.found, Source{name, text, part, d.expr.Range()})
	}
	if text != source.Hidden {
		w.expr(d.at, d.expr, listed)
	}
}

func (w *walk) variable(s *site, v *inherit.Variable) {
	if s == w.start {
		return
	}
	name, f := join(w.relative(s), "var."+v.Name), s.feedOf(v.Name)
	switch nearest := v.Layer().NearestDefault(); {
	case f.argument != nil:
		w.add(name, definition{s.caller, s.call.String() + "." + v.Name, f.argument}, true)
	case f.inherited != nil:
		w.variable(s.caller, f.inherited)
	case nearest == nil:
	case nearest.Default.IsComputed():
		for at, step := range s.layers(v) {
			if step.Default == nearest.Default {
				w.add(name, definition{at, "var." + step.Layer.Name + defaultsSuffix, toNative(step.Default.Expr)}, true)
			}
		}
	case !w.seen[Part{s.address, "var." + v.Name}]:
		w.seen[Part{s.address, "var." + v.Name}] = true
		text := source.Hidden
		if w.secretVariables[v] == public {
			text = literal.Line.Value(v.Default)
		}
		w.found = append(w.found, Source{name, text, Part{s.address, "var." + v.Name + defaultsSuffix}, v.DeclRange})
	}
}
