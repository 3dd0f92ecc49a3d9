package contents

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/inherit"
	"nigari/configs/internal/traverse"
)

// secrecy says how much of an expression stays out of a fingerprint. A hash of a
// short secret would give it away to anyone who can try all the candidates.
type secrecy int

const (
	public secrecy = iota

	// suspected hides the strings. It is for what only looks like a secret.
	suspected

	// secret hides everything but the names that the expression reads.
	secret
)

// secretEndings end the names of the arguments that usually hold a secret.
var secretEndings = []string{
	"password", "passwd", "passphrase", "secret", "token", "credential", "credentials", "connection_string", "plaintext",
	"secret_string", "secret_binary", "secret_data", "secret_value", "_wo", "_pw", "_pwd", "_pass", "apikey",
	"private_key", "private_key_pem", "private_key_openssh", "secret_key", "access_key", "api_key", "account_key", "shared_key", "license_key",
}

// looksSecret goes by a name, since only a provider's schema could tell for sure, and no provider is installed.
func looksSecret(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(secretEndings, func(ending string) bool {
		return strings.HasSuffix(name, ending) || name == strings.TrimPrefix(ending, "_")
	})
}

// findSecrets marks the secret expressions in a module, and all that their values come from.
func (r *Reader) findSecrets(s *site) {
	scan := func(name string, expr hclsyntax.Expression) {
		if looksSecret(name) {
			r.mark(s, expr, suspected)
		}
		visit(expr, func(node hclsyntax.Node) {
			switch e := node.(type) {
			case *hclsyntax.ObjectConsExpr:
				for _, item := range e.Items {
					if key, _ := constantKey(item); looksSecret(key) {
						r.mark(s, item.ValueExpr, suspected)
					}
				}
			case *hclsyntax.FunctionCallExpr:
				if strings.TrimPrefix(e.Name, "core::") == "sensitive" {
					r.mark(s, e, secret)
				}
			}
		})
	}
	for name, expr := range s.Locals {
		if scan(name, toNative(expr)); r.ledger.Touches(expr.Range()) {
			r.mark(s, toNative(expr), secret)
		}
	}
	for _, b := range s.bodies {
		scan("", b.object(hcl.Range{}))
	}
	for name, o := range s.Outputs {
		if value := s.bodies["output."+name]["value"]; value != nil && looksSecret(name) {
			r.mark(s, value, suspected)
		}
		if o.Sensitive || o.Ephemeral {
			r.mark(s, s.outputValue(o), secret)
		}
	}
	for _, v := range s.Variables {
		if s.IsSecret(v) {
			r.markVariable(s, v, secret)
		} else if looksSecret(v.Name) {
			r.markVariable(s, v, suspected)
		}
	}
}

// placed is an expression in one module. The calls of a folder share its ranges.
type placed struct {
	at  *site
	rng hcl.Range
}

func (r *Reader) mark(s *site, expr hclsyntax.Expression, level secrecy) {
	if expr == nil || r.secrets[placed{s, expr.Range()}] >= level {
		return
	}
	r.secrets[placed{s, expr.Range()}] = level
	for _, reference := range references(expr) {
		for _, d := range s.definitions(reference) {
			r.mark(d.at, d.expr, level)
		}
		switch root := reference.RootName(); root {
		case "var":
			r.markVariable(s, s.Variables[traverse.NameAfter(root, reference)], level)
		case "terraform_data": // Its output is its input.
			r.mark(s, s.bodies[root+"."+traverse.NameAfter(root, reference)]["input"], level)
		case "each":
			if traverse.NameAfter(root, reference) != "key" {
				r.mark(s, s.forEachAround(expr.Range()), level)
			}
		}
	}
}

func (r *Reader) markVariable(s *site, v *inherit.Variable, level secrecy) {
	if v == nil || r.secretVariables[v] >= level {
		return
	}
	r.secretVariables[v] = level
	for _, step := range v.Layer().Own() {
		if step.Default != nil && step.Default.Expr != nil {
			r.mark(s, toNative(step.Default.Expr), level)
		}
	}
	if v.Base != nil {
		r.markVariable(s.children[v.Call.Name], v.Base, level)
	}
	for _, child := range s.children {
		// A hand-written transforming argument is hidden as a whole, as it would be if its variable were inherited.
		argument := s.bodies[child.call.String()][v.Name]
		if argument != nil && slices.ContainsFunc(references(argument), func(read hcl.Traversal) bool { return traverse.NameAfter("var", read) == v.Name }) {
			r.mark(s, argument, level)
		}
	}
	f := s.feedOf(v.Name)
	r.mark(s.caller, f.argument, level)
	r.markVariable(s.caller, f.inherited, level)
}

// forEachAround returns the for_each of the block that holds a range, or nil.
func (s *site) forEachAround(rng hcl.Range) hclsyntax.Expression {
	for _, b := range s.bodies {
		if b["for_each"] != nil {
			for _, expr := range b {
				if expr.Range().Overlaps(rng) {
					return b["for_each"]
				}
			}
		}
	}
	return nil
}

// namesSecret reports whether a reference is to a secret variable or local, or to an attribute such as self.password.
func (r *Reader) namesSecret(s *site, reference hcl.Traversal) bool {
	if len(reference) < 2 {
		return false
	}
	if local := s.Locals[traverse.NameAfter("local", reference)]; local != nil && r.secrets[placed{s, local.Range()}] == secret {
		return true
	}
	v := s.Variables[traverse.NameAfter("var", reference)]
	return v != nil && s.IsSecret(v) || looksSecret(traverse.Name(reference[len(reference)-1]))
}

// holdsLiteral reports whether an expression has any text of its own that could be a secret.
func holdsLiteral(expr hclsyntax.Expression) bool {
	found := false
	visit(expr, func(node hclsyntax.Node) {
		switch e := node.(type) {
		case *hclsyntax.LiteralValueExpr:
			found = found || !e.Val.IsNull() && !e.Val.RawEquals(cty.StringVal(""))
		case *hclsyntax.ObjectConsExpr:
			found = found || len(e.Items) > 0
		}
	})
	return found
}
