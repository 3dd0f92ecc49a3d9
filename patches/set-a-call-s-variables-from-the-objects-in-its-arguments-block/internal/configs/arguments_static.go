// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"context"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// staticVariables is the call's Variables, with those that its arguments block sets.
func (m *Module) staticVariables(ctx context.Context, mc *ModuleCall) StaticModuleVariables {
	if mc.Arguments == nil || m.StaticEvaluator == nil {
		return mc.Variables
	}
	written, _ := mc.Config.JustAttributes()
	return func(v *Variable) (cty.Value, hcl.Diagnostics) {
		if written[v.Name] == nil {
			ident := StaticIdentifier{Module: m.StaticEvaluator.call.addr.Child(mc.Name), Subject: "var." + v.Name, DeclRange: mc.Arguments.From.Range()}
			if val, set, diags := mc.Arguments.Static(v.Name, v.ConstraintType, ident.Module.String(), staticCaller{ctx, m, ident}); set {
				return val, diags
			}
		}
		return mc.Variables(v)
	}
}

// staticCaller implements nigari/configs/arguments.StaticScope.
type staticCaller struct {
	ctx    context.Context
	module *Module
	ident  StaticIdentifier
}

func (c staticCaller) Local(name string) hcl.Expression {
	if local := c.module.Locals[name]; local != nil {
		return local.Expr
	}
	return nil
}

func (c staticCaller) Read(reference hcl.Traversal, insist bool) (cty.Value, hcl.Diagnostics) {
	if !insist {
		defer c.module.viewRootVariables(withoutPrompts)()
	}
	return c.module.StaticEvaluator.Evaluate(c.ctx, &hclsyntax.ScopeTraversalExpr{Traversal: reference, SrcRange: reference.SourceRange()}, c.ident)
}

func (c staticCaller) Functions() *hcl.EvalContext {
	functions, _ := c.module.StaticEvaluator.EvalContext(c.ctx, c.ident, nil) // Without references, nothing can fail.
	return functions
}
