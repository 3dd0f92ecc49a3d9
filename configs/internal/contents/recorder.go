package contents

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/inherit"
	"nigari/configs/internal/traverse"
	"nigari/configs/steps"
	"nigari/internal/sorted"
)

// recorder fills in the record of one module.
type recorder struct {
	*Reader
	at *site
	*Module
}

func (r *Reader) module(s *site, values evaluators) *Module {
	m := recorder{r, s, &Module{Resources: map[string]Instances{}, Fingerprints: map[string]fingerprint{}, CRLF: map[string]int{}}}
	r.record.Modules[s.address] = m.Module
	r.addRequirements(s)
	for name, expr := range s.Locals {
		m.add("local."+name, func(p *printer) {
			if r.secretConditions[placed{s, expr.Range()}] {
				p.least = suspected
			}
			p.expr(toNative(expr))
		})
	}
	for _, name := range sorted.Keys(s.bodies) {
		if kind, _, _ := strings.Cut(name, "."); s.hasResource(name) {
			m.Resources[name] = m.instances(s.bodies[name], values)
			m.block(name)
		} else if kind != "module" && kind != "output" {
			m.block(name)
		}
	}
	for _, b := range s.Blocks {
		if b.Type == "moved" || b.Type == "removed" || b.Type == "import" {
			m.refactoring(b)
		}
	}
	for _, name := range sorted.Keys(s.Outputs) {
		m.output(s.Outputs[name])
	}
	for _, name := range sorted.Keys(s.Variables) {
		if s.caller != nil && s.feedOf(name).inherited == nil {
			m.variable(s.Variables[name])
		}
	}
	for _, name := range sorted.Keys(s.children) {
		child := s.children[name]
		m.call(child)
		called := r.module(child, values.below(name))
		called.Source, called.Version = withoutCredentials(child.Source), child.Version
		called.Instances = m.instances(s.bodies[child.call.String()], values)
		m.policies(child)
	}
	return m.Module
}

var userInfo = regexp.MustCompile(`//[^/]*@`)

// withoutCredentials drops the parts of a source address that can hold a password or
// a token: what comes before the host, and all of the query that names no version.
func withoutCredentials(address string) string {
	address, query, _ := strings.Cut(address, "?")
	kept := slices.DeleteFunc(strings.Split(query, "&"), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return !slices.Contains([]string{"ref", "tag", "digest"}, name)
	})
	return strings.TrimSuffix(userInfo.ReplaceAllString(address, "//")+"?"+strings.Join(kept, "&"), "?")
}

func (m recorder) add(name string, print func(*printer)) {
	p := m.printer(m.at, shallow)
	print(p)
	m.Fingerprints[name] = p.fingerprint()
	if p.crlf > 0 {
		m.CRLF[name] = p.crlf
	}
	m.noteGaps(name, p.gaps)
}

func (m recorder) noteGaps(name string, found gaps) {
	if part := (Part{m.at.address, name}); found != (gaps{}) {
		m.gaps[part] = gaps{m.gaps[part].secret || found.secret, m.gaps[part].files || found.files}
	}
}

func (m recorder) addBody(name string, b body) {
	m.add(name, func(p *printer) { p.expr(b.object(hcl.Range{})) })
}

// block records a resource, a data source, an ephemeral resource, a check or a provider configuration.
func (m recorder) block(name string) {
	b := m.at.bodies[name]
	lifecycle := b.lifecycle()
	m.conditions(name, lifecycle, "precondition", "postcondition")
	if protect := lifecycle["prevent_destroy"]; protect != nil {
		if val, _ := protect.Value(nil); !val.RawEquals(cty.False) {
			m.guard(name, "prevent_destroy", m.at, protect)
		}
	}
	if destroy := lifecycle["destroy"]; destroy != nil {
		if val, _ := destroy.Value(nil); val.RawEquals(cty.False) {
			m.flags(name, map[string]bool{"destroy = false": true})
			delete(lifecycle, "destroy")
		}
	}
	if b = b.without("lifecycle"); strings.HasPrefix(name, "check.") {
		m.conditions(name, b, "assert")
		delete(b, "assert")
	}
	if rest := lifecycle.without("precondition", "postcondition", "prevent_destroy"); len(rest) > 0 {
		b["lifecycle"] = rest.object(hcl.Range{})
	}
	m.addBody(name, b)
}

// refactoring records a moved, removed or import block under the address that it is about.
func (m recorder) refactoring(b *hcl.Block) {
	name := b.Type + " " + addressIn(b, "from").String()
	if to := bodyOf(b)["to"]; b.Type == "import" && to != nil { // Its address may have a computed key.
		name = "import " + m.shown(to, gaps{})
	}
	earlier := m.Fingerprints[name] // Several import blocks can have the same text in to.
	m.add(name, func(p *printer) {
		if p.write(earlier.hash()); b.Type == "moved" {
			p.write(addressIn(b, "to").String())
		} else {
			p.expr(bodyOf(b).without("from").object(hcl.Range{}))
		}
	})
}

func (m recorder) output(o *inherit.Output) {
	name := "output." + o.Name
	b := body{"value": m.at.outputValue(o)}
	if declared := m.at.bodies[name]; o.Base == nil {
		m.conditions(name, declared, "precondition")
		if declared["depends_on"] != nil {
			b["depends_on"] = declared["depends_on"]
		}
	}
	m.addBody(name, b)
	if m.at.caller != nil { // The top module's are in its interface.
		m.flags(name, map[string]bool{"sensitive": o.Sensitive, "ephemeral": o.Ephemeral})
	}
}

// outputValue returns an inherited output's value as it would be written by hand.
func (s *site) outputValue(o *inherit.Output) hclsyntax.Expression {
	if o.Base == nil {
		return s.bodies["output."+o.Name]["value"]
	}
	format := "module.%s.%s"
	if o.Call.Counted {
		format = "module.%s[*].%s"
	} else if o.Call.Repeated {
		format = "{ for key, each in module.%s : key => each.%s }"
	}
	expr, _ := hclsyntax.ParseExpression(fmt.Appendf(nil, format, o.Call.Name, o.Base.Name), "output."+o.Name, hcl.InitialPos)
	return expr
}

// defaultsSuffix ends the name of the part that holds a variable's defaults.
const defaultsSuffix = " default"

// variable records a variable of a called module, with all the layers that it is inherited from.
func (m recorder) variable(v *inherit.Variable) {
	name := "var." + v.Name
	m.add(name, func(p *printer) { p.declaration(v) })
	m.flags(name, map[string]bool{"sensitive": v.Sensitive, "ephemeral": v.Ephemeral, "nullable = false": !v.Nullable})
	if m.traced[Part{m.at.address, name}] {
		return
	}
	if replaced := v.Base == nil && v.Nullable && m.at.call.Arguments[v.Name] != nil; !replaced {
		m.add(name+defaultsSuffix, func(p *printer) { p.defaults(v) })
	}
	for at, step := range m.at.layers(v) {
		if step.Kind == steps.Rule {
			m.guard(name, "rule", at, toNative(step.Rule.Condition))
		}
	}
}

// call records what a call gives to each variable. It records nothing for one that
// gets the variable of its own name, by inheritance or by hand.
func (m recorder) call(callee *site) {
	c := callee.call
	settings := body{}
	for _, name := range []string{byCount, byForEach, "depends_on", "providers", "lifecycle"} {
		if expr := m.at.bodies[c.String()][name]; expr != nil {
			settings[name] = expr
		}
	}
	m.addBody(c.String(), settings)
	for _, name := range sorted.Keys(callee.Variables) {
		part, f := c.String()+"."+name, callee.feedOf(name)
		switch earlier := m.recordedName(callee, name); {
		case c.Arguments[name] == nil && c.From != nil: // The interface has the arguments block.
		case f.argument != nil:
			if reference := referenceIn(f.argument); len(reference) != 2 || m.recordedName(m.at, traverse.NameAfter("var", reference)) != earlier {
				m.add(part, func(p *printer) { p.expr(f.argument) })
			}
			if len(m.at.Reads(f.argument)) == 0 {
				m.Fixed = append(m.Fixed, part)
			}
		case f.inherited == nil:
			m.Fingerprints[part] = "unset"
		case m.recordedName(m.at, f.inherited.Name) != earlier:
			m.add(part, func(p *printer) {
				p.reference(hcl.Traversal{hcl.TraverseRoot{Name: "var"}, hcl.TraverseAttr{Name: f.inherited.Name}})
			})
		}
	}
}
