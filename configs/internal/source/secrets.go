package source

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/inherit"
	"nigari/configs/secrets"
)

// Hidden stands in for whatever may hold a secret.
const Hidden = "(sensitive)"

// RecordSecrets notes the secret values in a module and in all below it. Unlike
// the ledger of diagnostics, it also covers the modules that have no flags.
func (m *Module) RecordSecrets(ledger *secrets.Ledger) {
	m.Module.RecordSecrets(ledger)
	record := func(attr *hcl.Attribute, secret bool) {
		if attr != nil && (secret || inherit.CallsSensitive(attr.Expr)) {
			ledger.Record(secrets.Secret, m.WithLocals(attr.Expr)...)
		}
	}
	for _, expr := range m.Locals {
		record(&hcl.Attribute{Expr: expr}, false)
	}
	for name, o := range m.Outputs {
		record(m.Attributes("output", name)["value"], o.Sensitive || o.Ephemeral)
	}
	for name, v := range m.Variables {
		switch declared := m.Attributes("variable", name)["type"]; {
		case !v.Secret():
		case declared != nil:
			ledger.Record(secrets.Secret, optionalDefaults(declared.Expr)...)
		case v.Base != nil && v.Refinement.Type != nil:
			ledger.Record(secrets.Secret, optionalDefaults(v.Refinement.Type.Expr)...)
		}
	}
	for _, c := range m.Called {
		for name, argument := range c.Arguments {
			record(argument, c.Callee.Variables[name].Secret())
		}
		c.Callee.RecordSecrets(ledger)
	}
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
