package source

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/block"
	"nigari/configs/inherit"
	"nigari/configs/internal/traverse"
	"nigari/configs/secrets"
)

// Hidden stands in for whatever may hold a secret.
const Hidden = "(sensitive)"

// IsSecret reports whether a variable is sensitive or ephemeral, or feeds one that
// is. With password = var.pw in a call, the default of var.pw is the password.
func (m *Module) IsSecret(v *inherit.Variable) bool {
	return v.Secret() || m.feeds[v.Name] || (v.Base != nil && m.Called[v.Call.Name].Callee.IsSecret(v.Base))
}

// findSecrets fills feeds. The modules below must have theirs already.
func (m *Module) findSecrets() {
	for _, v := range m.Variables {
		if m.IsSecret(v) {
			m.feed(v)
		}
	}
	for _, c := range m.Called {
		m.feedFrom(m.secretArguments(c))
	}
}

// feed notes that a variable goes into a secret, and so does all that its value is made from.
func (m *Module) feed(v *inherit.Variable) {
	if m.feeds[v.Name] {
		return
	}
	if m.feeds[v.Name] = true; v.Base != nil {
		m.Called[v.Call.Name].Callee.feed(v.Base)
		m.feedFrom(v.Refinement.Computed())
	}
}

func (m *Module) feedFrom(exprs []hcl.Expression) {
	for _, name := range m.Reads(exprs...) {
		if v := m.Variables[name]; v != nil {
			m.feed(v)
		}
	}
}

// secretArguments returns the expressions with which a call gives secret values.
func (m *Module) secretArguments(c *Call) []hcl.Expression {
	var found []hcl.Expression
	for name, argument := range c.Arguments {
		if c.Callee.IsSecret(c.Callee.Variables[name]) || inherit.CallsSensitive(argument.Expr) {
			found = append(found, argument.Expr)
		}
	}
	if c.From != nil {
		found = append(found, c.Callee.secretParts(c.From)...)
	}
	isEachValue := func(t hcl.Traversal) bool { return traverse.NameAfter("each", t) == "value" }
	if c.ForEach != nil && slices.ContainsFunc(found, func(e hcl.Expression) bool { return slices.ContainsFunc(e.Variables(), isEachValue) }) {
		found = append(found, c.ForEach.Expr)
	}
	return found
}

// secretParts returns the secret parts of the from argument in a call of m. An object that
// is written out is judged attribute by attribute, and anything else as a whole.
func (m *Module) secretParts(from hcl.Expression) []hcl.Expression {
	var found []hcl.Expression
	judge := func(name string, expr hcl.Expression) {
		if m.mayBeSecret(name) || inherit.CallsSensitive(expr) {
			found = append(found, expr)
		}
	}
	items, notList := hcl.ExprList(from)
	attributes, notObject := hcl.ExprMap(from)
	if notList.HasErrors() && notObject.HasErrors() {
		judge("", from)
	}
	for _, item := range items {
		found = append(found, m.secretParts(item)...)
	}
	for _, attr := range attributes {
		key, _ := attr.Key.Value(nil)
		judge(traverse.Name(hcl.TraverseIndex{Key: key}), attr.Value)
	}
	return found
}

// mayBeSecret reports whether a value under a name may be secret. A name that is
// no variable's may be a misspelling of any.
func (m *Module) mayBeSecret(name string) bool {
	if v := m.Variables[name]; v != nil {
		return m.IsSecret(v)
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(m.Variables)), m.IsSecret)
}

// RecordSecrets notes the secret values in a module and in all below it. Unlike
// the ledger of diagnostics, it also covers the modules that have no flags.
func (m *Module) RecordSecrets(ledger *secrets.Ledger) {
	m.Module.RecordSecrets(ledger)
	record := func(exprs ...hcl.Expression) { ledger.Record(secrets.Secret, m.WithLocals(exprs...)...) }
	for _, expr := range m.Locals {
		if inherit.CallsSensitive(expr) {
			record(expr)
		}
	}
	for name, o := range m.Outputs {
		if value := m.Attributes("output", name)["value"]; value != nil && (o.Sensitive || o.Ephemeral || inherit.CallsSensitive(value.Expr)) {
			record(value.Expr)
		}
	}
	for _, v := range m.Variables {
		if m.IsSecret(v) {
			record(m.valuesOf(v)...)
		}
	}
	for _, c := range m.Called {
		if c.From != nil {
			c.Callee.RecordFrom(ledger, m.Module.Module, c.From) // Without this, all of from counts as secret.
		}
		record(m.secretArguments(c)...)
		c.Callee.RecordSecrets(ledger)
	}
}

// valuesOf returns the defaults that the module itself writes for a variable.
func (m *Module) valuesOf(v *inherit.Variable) []hcl.Expression {
	var found []hcl.Expression
	if v.Base == nil {
		for _, b := range m.Declarations("variable", v.Name) {
			found = append(found, block.ValuesIn(b.Body)...)
		}
		if declared := m.Attributes("variable", v.Name)["type"]; declared != nil {
			found = append(found, optionalDefaults(declared.Expr)...)
		}
		return found
	}
	for _, d := range v.Refinement.Defaults() {
		found = append(found, d.Expr)
	}
	if v.Refinement.Type != nil {
		found = append(found, optionalDefaults(v.Refinement.Type.Expr)...)
	}
	return found
}

// optionalDefaults returns the second argument of each optional() in a type.
func optionalDefaults(ty hcl.Expression) []hcl.Expression {
	var found []hcl.Expression
	if native, ok := ty.(hclsyntax.Expression); ok {
		_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && call.Name == "optional" && len(call.Args) == 2 {
				found = append(found, call.Args[1])
			}
			return nil
		})
	}
	return found
}
