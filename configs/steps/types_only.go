package steps

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"nigari/configs/block"
)

// typesOnly returns an expression that has the errors of expr that hold for any
// values: what it reads is unknown, and functions check their arguments' types
// but do not run.
func typesOnly(expr hcl.Expression) hcl.Expression {
	return valueless{block.Wrapped{Expression: expr}}
}

type valueless struct {
	block.Wrapped
}

func (e valueless) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	unknowns := ctx.NewChild()
	unknowns.Variables, unknowns.Functions = map[string]cty.Value{}, map[string]function.Function{}
	for name, val := range ctx.Variables {
		unknowns.Variables[name] = withoutValue(val)
	}
	for name, f := range ctx.Functions {
		unknowns.Functions[name] = withoutRunning(f)
	}
	return e.Expression.Value(unknowns)
}

// withoutValue keeps the attributes of an object, so that a misspelt one is still
// found. The length of a tuple is a matter of its value, and is forgotten.
func withoutValue(val cty.Value) cty.Value {
	if val == cty.NilVal {
		return val
	}
	val, marks := val.Unmark()
	switch ty := val.Type(); {
	case ty.IsTupleType():
		val = cty.DynamicVal
	case ty.IsObjectType() && val.IsKnown() && !val.IsNull():
		attrs := val.AsValueMap()
		for name, attr := range attrs {
			attrs[name] = withoutValue(attr)
		}
		val = cty.ObjectVal(attrs)
	default:
		val = cty.UnknownVal(ty)
	}
	return val.WithMarks(marks)
}

func withoutRunning(f function.Function) function.Function {
	params, rest := f.Params(), f.VarParam()
	for i := range params {
		params[i].AllowNull = true
	}
	if rest != nil {
		rest.AllowNull = true
	}
	return function.New(&function.Spec{
		Params: params, VarParam: rest,
		Type: func(args []cty.Value) (cty.Type, error) {
			types := make([]cty.Type, len(args))
			for i, arg := range args {
				types[i] = withoutValue(arg).Type()
			}
			if ty, err := f.ReturnType(types); err == nil {
				return ty, nil
			}
			return cty.DynamicPseudoType, nil
		},
		Impl: func(_ []cty.Value, ty cty.Type) (cty.Value, error) { return cty.UnknownVal(ty), nil },
	})
}
