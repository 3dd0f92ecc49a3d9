package contents

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/inherit"
	"nigari/configs/internal/traverse"
)

// A string that a condition compares with a secret may be a secret too, as in self.password != "changeme".
// This file finds the conditions that read a secret as an attribute of self.

// ReadsSecret reports whether a module's postcondition reads what may hold a secret, in any of its resources.
func (r *Reader) ReadsSecret(module string, condition hcl.Expression) bool {
	return r.secretConditions[placed{r.sites[module], condition.Range()}]
}

// findSecretConditions looks at the postconditions in the resource blocks of a module's call.
// All the resources of a block share a postcondition's text, so a secret in one of them hides it for all.
func (r *Reader) findSecretConditions(callee *site) {
	if callee.call == nil || callee.call.Inherits == nil {
		return
	}
	for _, b := range callee.call.Inherits.Resources {
		for _, match := range b.Matches {
			for _, rule := range b.Postconditions {
				r.noteSecretCondition(callee.moduleOf(match), match.Name, placed{callee.caller, rule.Condition.Range()}, toNative(rule.Condition))
			}
		}
	}
}

// noteSecretCondition records whether a condition, which is written at a place, reads a secret.
// Its self is a resource in the module s.
func (r *Reader) noteSecretCondition(s *site, resource string, place placed, condition hclsyntax.Expression) {
	search := secretSearch{r, map[placed]bool{}, map[*inherit.Variable]bool{}}
	if slices.ContainsFunc(condition.Variables(), func(read hcl.Traversal) bool {
		return r.namesSecret(place.at, read) || read.RootName() == "self" && search.attribute(s, resource, read[1:])
	}) {
		// In JSON syntax the parsed condition has another range than the string that holds it.
		r.secretConditions[place] = true
		for _, expr := range place.at.WithLocals(condition) {
			r.secretConditions[placed{place.at, expr.Range()}] = true
		}
	}
}

// secretSearch follows values to where they come from, and visits each expression and variable once.
type secretSearch struct {
	*Reader
	expressions map[placed]bool
	variables   map[*inherit.Variable]bool
}

// attribute reports whether what a resource's block gives to the attribute at a path may hold a secret.
func (q secretSearch) attribute(s *site, resource string, path hcl.Traversal) bool {
	if slices.ContainsFunc(path, func(step hcl.Traverser) bool { return looksSecret(traverse.Name(step)) }) {
		return true
	}
	b := s.bodies[resource]
	if len(path) == 0 {
		return slices.ContainsFunc(slices.Collect(maps.Values(b)), func(expr hclsyntax.Expression) bool { return q.expr(s, expr) })
	}
	name := traverse.Name(path[0])
	if name == "output" && strings.HasPrefix(resource, "terraform_data.") {
		name = "input"
	}
	expr := b[name]
	for _, step := range path[1:] {
		part := itemOf(expr, traverse.Name(step))
		if part == nil {
			break
		}
		expr = part
	}
	return q.expr(s, expr)
}

// itemOf returns the value at a key of an object whose keys are all written out, or nil.
func itemOf(expr hclsyntax.Expression, name string) (found hclsyntax.Expression) {
	if object, ok := unwrap(expr).(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			if key, constant := constantKey(item); !constant {
				return nil
			} else if key == name {
				found = item.ValueExpr
			}
		}
	}
	return found
}

func (q secretSearch) expr(s *site, expr hclsyntax.Expression) bool {
	if expr == nil || q.expressions[placed{s, expr.Range()}] {
		return false
	}
	q.expressions[placed{s, expr.Range()}] = true
	if q.secrets[placed{s, expr.Range()}] != public || inherit.CallsSensitive(expr) {
		return true
	}
	return slices.ContainsFunc(references(expr), func(read hcl.Traversal) bool {
		return q.namesSecret(s, read) || q.variable(s, s.Variables[traverse.NameAfter("var", read)]) ||
			read.RootName() == "each" && traverse.NameAfter("each", read) != "key" && q.expr(s, s.forEachAround(expr.Range())) ||
			slices.ContainsFunc(s.definitions(read), func(d definition) bool { return q.expr(d.at, d.expr) })
	})
}

func (q secretSearch) variable(s *site, v *inherit.Variable) bool {
	if v == nil || q.variables[v] {
		return false
	}
	q.variables[v] = true
	f := s.feedOf(v.Name)
	return q.secretVariables[v] != public || q.expr(s.caller, f.argument) || q.variable(s.caller, f.inherited)
}
