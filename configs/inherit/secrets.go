package inherit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/block"
	"nigari/configs/internal/traverse"
	"nigari/configs/secrets"
)

// RecordSecrets notes which of the module's expressions are secret values. Call
// it when the module is read, and again when its bases are: until then, any
// value in a call that inherits is suspect.
func (m *Module) RecordSecrets(ledger *secrets.Ledger) {
	ledger.RecordNames(m.Blocks, m.Locals)
	for _, b := range m.Blocks {
		switch b.Type {
		case "variable": // In an override file it may name no variable, or an inherited one.
			if v := m.Variables[b.Labels[0]]; v == nil || v.Base != nil || v.Secret() {
				ledger.Record(verdictOn(v), block.ValuesIn(b.Body)...)
			}
		case "module":
			m.recordCall(ledger, b)
		}
	}
	for _, expr := range m.Locals {
		if len(m.Calls) > 0 && CallsSensitive(expr) {
			ledger.Record(secrets.Secret, expr)
		}
	}
	// What a wrapper makes secret is so in the layers below it, too.
	for _, v := range m.Variables {
		if v.Secret() && v.Base != nil && !v.Base.Secret() {
			ledger.Record(secrets.Secret, m.valuesOf(v)...)
			for ; v.Base != nil; v = v.Base {
				ledger.Record(secrets.Secret, v.Call.Base.valuesOf(v.Base)...)
			}
		}
	}
}

func (m *Module) recordCall(ledger *secrets.Ledger, b *hcl.Block) {
	var c *Call
	if i := slices.IndexFunc(m.Calls, func(c *Call) bool { return c.Name == b.Labels[0] }); i >= 0 {
		c = m.Calls[i]
	}
	ledger.Record(secrets.Suspect, block.ValuesInArguments(b.Body)...)
	loaded := c != nil && c.Base != nil && (c.Base.resolved || len(c.Base.Calls) == 0)
	for name, exprs := range block.Values(b.Body) {
		for _, expr := range exprs {
			switch {
			case !loaded:
				ledger.Record(secrets.Suspect, expr)
			case cmp.Or(c.RefinedVariables[name], c.RefinedVariables[c.inBase(name)], unrefined).Sensitive.Value:
				ledger.Record(secrets.Secret, m.WithLocals(expr)...)
			default:
				c.Base.recordArgument(ledger, m, name, expr)
			}
		}
	}
	if c != nil && !loaded {
		for _, argument := range c.Arguments {
			ledger.Record(secrets.Suspect, argument.Expr)
		}
	}
}

// RecordArguments notes which arguments, in a call of the resolved module, are
// secret values. caller may be nil.
func (m *Module) RecordArguments(ledger *secrets.Ledger, caller *Module, call hcl.Body) {
	arguments, _ := call.JustAttributes()
	for name, argument := range arguments {
		if _, forwarded := argument.Expr.(*Forward); !forwarded {
			m.recordArgument(ledger, caller, name, argument.Expr)
		}
	}
}

// RecordForEach notes that a call's for_each, which may be nil, holds secrets if the
// argument of a secret variable reads each.value. name is "" for from.
func (m *Module) RecordForEach(ledger *secrets.Ledger, caller *Module, forEach hcl.Expression, name string, argument hcl.Expression) {
	if forEach != nil && m.mayBeSecret(name) && slices.ContainsFunc(argument.Variables(), func(read hcl.Traversal) bool {
		return read.RootName() == "each" && traverse.NameAfter("each", read) != "key"
	}) {
		ledger.Record(secrets.Secret, caller.WithLocals(forEach)...)
	}
}

// RecordFrom is RecordArguments for the from of an arguments block. An object that
// is written out is judged attribute by attribute, and anything else as a whole.
func (m *Module) RecordFrom(ledger *secrets.Ledger, caller *Module, from hcl.Expression) {
	items, notList := hcl.ExprList(from)
	attributes, notObject := hcl.ExprMap(from)
	if notList.HasErrors() && notObject.HasErrors() {
		m.recordArgument(ledger, caller, "", from)
		return
	}
	ledger.Record(secrets.Public, from)
	for _, item := range items {
		m.RecordFrom(ledger, caller, item)
	}
	for _, attr := range attributes {
		name := ""
		if key, diags := attr.Key.Value(nil); !diags.HasErrors() && key.Type() == cty.String && key.IsKnown() && !key.IsNull() {
			name = key.AsString()
		}
		m.recordArgument(ledger, caller, name, attr.Value)
	}
}

func (m *Module) recordArgument(ledger *secrets.Ledger, caller *Module, name string, expr hcl.Expression) {
	switch {
	case !m.mayBeSecret(name) && !CallsSensitive(expr):
		ledger.Record(secrets.Public, expr)
	case caller == nil:
		ledger.Record(secrets.Secret, expr)
	default:
		ledger.Record(secrets.Secret, caller.WithLocals(expr)...)
	}
}

// mayBeSecret reports whether a value under this name may be a secret. A name
// that the module lacks may be that of any of its variables, misspelt.
func (m *Module) mayBeSecret(name string) bool {
	if v := m.variable(name); v != nil {
		return v.Secret()
	}
	if w := m.withheld(name); w != nil {
		return w.Variable.Secret()
	}
	for _, v := range m.Variables {
		if v.Secret() {
			return true
		}
	}
	return slices.ContainsFunc(m.Withheld, func(w *Withheld) bool { return w.Variable.Secret() })
}

// valuesOf returns the expressions with which the module gives one of its
// variables a value, or changes it.
func (m *Module) valuesOf(v *Variable) []hcl.Expression {
	var exprs []hcl.Expression
	if v.Base == nil {
		for _, b := range m.Blocks {
			if b.Type == "variable" && b.Labels[0] == v.Name {
				exprs = append(exprs, block.ValuesIn(b.Body)...)
			}
		}
		return exprs
	}
	for _, d := range v.Refinement.Defaults() {
		exprs = append(exprs, d.Expr)
	}
	if argument := v.Call.Arguments[v.Base.Name]; argument != nil {
		exprs = append(exprs, argument.Expr)
	}
	return m.WithLocals(exprs...)
}

// RecordRoot notes which names a root module takes secret values under, for
// .tfvars and test files.
func (m *Module) RecordRoot(ledger *secrets.Ledger) {
	verdicts := map[string]secrets.Verdict{}
	for _, w := range m.Withheld {
		for _, name := range append([]string{w.Name}, w.Previous...) {
			verdicts[name] = max(verdicts[name], verdictOn(w.Variable))
		}
	}
	for _, byName := range []map[string]*Variable{m.byOtherName, m.Variables} {
		for name, v := range byName {
			verdicts[name] = verdictOn(v)
		}
	}
	ledger.RecordRoot(verdicts, m.resolved || len(m.Calls) == 0)
}

func verdictOn(v *Variable) secrets.Verdict {
	switch {
	case v == nil:
		return secrets.Suspect
	case v.Secret():
		return secrets.Secret
	}
	return secrets.Public
}

// CallsSensitive reports whether an expression may hold a secret as a literal.
func CallsSensitive(expr hcl.Expression) bool {
	return slices.ContainsFunc(block.Wrapped{Expression: expr}.Functions(), func(name hcl.Traversal) bool {
		return strings.TrimPrefix(name.RootName(), "core::") == "sensitive"
	})
}

// HideSecrets marks the diagnostics that would show a line with one of the
// module's secrets. It is for programs that keep no ledger.
func (m *Module) HideSecrets(diags hcl.Diagnostics) hcl.Diagnostics {
	var ledger secrets.Ledger
	m.RecordSecrets(&ledger)
	for _, c := range m.Calls {
		for _, v := range c.inherited {
			if v.Secret() {
				ledger.Record(secrets.Secret, m.valuesOf(v)...)
			}
		}
	}
	for _, diag := range diags {
		if diag.Subject != nil && ledger.SharesLine(*diag.Subject) {
			secrets.HideLine(diag)
		}
	}
	return diags
}
