package template

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// tryOnce is hcl's try, kept from evaluating each argument twice. That would
// double the renders at each level of calls that nest inside try.
var tryOnce = function.New(&function.Spec{
	VarParam: tryfunc.TryFunc.VarParam(),
	Type:     function.StaticReturnType(cty.DynamicPseudoType),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		once := make([]cty.Value, len(args))
		for i, arg := range args {
			closure := *customdecode.ExpressionClosureFromVal(arg)
			closure.Expression = &remembered{Expression: closure.Expression}
			once[i] = customdecode.ExpressionClosureVal(&closure)
		}
		return tryfunc.TryFunc.Call(once)
	},
})

type remembered struct {
	hcl.Expression
	done  bool
	val   cty.Value
	diags hcl.Diagnostics
}

func (e *remembered) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if !e.done {
		e.val, e.diags = e.Expression.Value(ctx)
		e.done = true
	}
	return e.val, e.diags
}
