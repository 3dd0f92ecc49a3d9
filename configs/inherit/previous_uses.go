package inherit

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/block"
	"nigari/configs/report"
)

// This file handles the places in a call that may use a previous name: arguments, labels of nested blocks and patterns.

// BindArguments returns the body of a call of the resolved module, with each argument under its variable's Name.
func (m *Module) BindArguments(body hcl.Body) (hcl.Body, hcl.Diagnostics) {
	if len(m.withPrevious) == 0 {
		return body, nil
	}
	var diags hcl.Diagnostics
	arguments, _ := body.JustAttributes() // Native syntax complains of any block, but still answers.
	for _, v := range m.withPrevious {
		var moreDiags hcl.Diagnostics
		body, moreDiags = m.bindArgument(v, body, arguments)
		diags = diags.Extend(moreDiags)
	}
	return body, diags
}

// bindArgument does that for one variable, and also moves its argument in arguments, which are the body's.
func (m *Module) bindArgument(v *Variable, body hcl.Body, arguments hcl.Attributes) (hcl.Body, hcl.Diagnostics) {
	var diags hcl.Diagnostics
	var first *hcl.Attribute
	var moved hcl.BodySchema
	for _, name := range v.Names() {
		attr := arguments[name]
		switch {
		case attr == nil:
			continue
		case first == nil:
			first, v.GivenAs = attr, name
			m.warn(v.PreviousNameWarning(name, attr.NameRange))
		default:
			diags = diags.Append(v.SetTwice(name, attr.NameRange, first.Name, "at "+report.Place(first.Range)))
		}
		if name != v.Name {
			moved.Attributes = append(moved.Attributes, hcl.AttributeSchema{Name: name})
			delete(arguments, name)
		}
	}
	if len(moved.Attributes) == 0 {
		return body, diags
	}
	bound := *first
	bound.Name, arguments[v.Name] = v.Name, &bound
	_, rest, _ := body.PartialContent(&moved)
	return block.WithAttributes(rest, hcl.Attributes{v.Name: &bound}), diags
}

// PreviousNameWarning is for a place that sets the variable under a name. It is nil unless that is a previous name.
func (v *Variable) PreviousNameWarning(name string, set hcl.Range) *hcl.Diagnostic {
	return v.names().warning(name, set)
}

// SetTwice is the error for a place that sets the variable under a name, when it is set under another too.
// where says where that is, as in "at main.tf:3".
func (v *Variable) SetTwice(name string, set hcl.Range, other, where string) *hcl.Diagnostic {
	return report.Error(set, "Variable is set under two names", fmt.Sprintf(
		"%q and %q are names of one variable, and %[2]q is set too, %s. Set the variable once, as %q.",
		name, other, where, v.CurrentName()))
}

// labelled are the nested blocks of one kind, by their labels.
type labelled[T any] struct {
	blocks  map[string]T
	placeOf func(T) hcl.Range
}

// gather moves the block that has any of the names of one of the base's variables or outputs, to the label key.
func (l labelled[T]) gather(base *Module, n names, key string) hcl.Diagnostics {
	var diags hcl.Diagnostics
	var found []T
	for _, name := range n.all() {
		nested, ok := l.blocks[name]
		if !ok {
			continue
		}
		delete(l.blocks, name)
		if found = append(found, nested); len(found) == 1 {
			base.warn(n.warning(name, l.placeOf(nested)))
			continue
		}
		diags = diags.Append(report.Error(l.placeOf(nested), "Duplicate nested block", fmt.Sprintf(
			"%q is a previous name of the %s %q, which is already refined at %s. Combine the two blocks.",
			name, n.noun, n.current, report.Place(l.placeOf(found[0])))))
	}
	if len(found) > 0 {
		l.blocks[key] = found[0]
	}
	return diags
}

// warnOfPatterns lets a selection choose one of the module's variables or outputs, which it knows as key,
// by any of its names. It warns of each pattern that matches only a previous name.
func (m *Module) warnOfPatterns(s *block.Selection, n names, key string) {
	if len(n.previous) == 0 {
		return
	}
	s.AddNames(key, n.all())
	current := s.Matching(n.current)
	for _, p := range n.previous {
		for _, pattern := range s.Matching(p.Name) {
			if !slices.Contains(current, pattern) {
				m.warn(n.warning(p.Name, pattern))
			}
		}
	}
}

// warn keeps a warning, which may be nil, for [Module.PreviousNameWarnings].
func (m *Module) warn(diag *hcl.Diagnostic) {
	if diag != nil {
		m.warnings = m.warnings.Append(diag)
	}
}

// PreviousNameWarnings returns a warning for each previous name that the module's call uses, and
// for each that the module reads as var.name. [Caller.PreviousOutputWarnings] covers outputs.
func (m *Module) PreviousNameWarnings() hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, diag := range m.warnings {
		diags = diags.Append(m.AsDeprecation(diag))
	}
	return diags
}

// AsDeprecation returns a warning about one of the module's previous names, in the form that OpenTofu's -deprecation option can filter.
func (m *Module) AsDeprecation(warning *hcl.Diagnostic) *hcl.Diagnostic {
	if m.MarkDeprecation == nil {
		return warning
	}
	return m.MarkDeprecation(*warning)
}

// Named is an argument that stands for an attribute of an arguments block, whose name may be a previous one.
type Named struct {
	hcl.Expression
	Name string
}
