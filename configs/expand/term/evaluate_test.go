package term

import (
	"fmt"
	"maps"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"nigari/configs/internal/literal"
)

const secret = "sensitive"

// unary makes a function of one argument that sees nulls, unknowns and marks.
func unary(change func(cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{
			Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowMarked: true, AllowDynamicType: true,
		}},
		Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return change(args[0]) },
	})
}

func to(ty cty.Type) function.Function {
	return unary(func(val cty.Value) (cty.Value, error) { return convert.Convert(val, ty) })
}

// functions are those of OpenTofu that terms call.
var functions = map[string]function.Function{
	"can": tryfunc.CanFunc, "keys": stdlib.KeysFunc, "merge": stdlib.MergeFunc, "zipmap": stdlib.ZipmapFunc,
	"tostring": to(cty.String), "tonumber": to(cty.Number), "tobool": to(cty.Bool),
	"tolist": to(cty.List(cty.DynamicPseudoType)), "toset": to(cty.Set(cty.DynamicPseudoType)), "tomap": to(cty.Map(cty.DynamicPseudoType)),
	"sensitive": unary(func(val cty.Value) (cty.Value, error) { return val.Mark(secret), nil }),
	"nonsensitive": unary(func(val cty.Value) (cty.Value, error) {
		val, _ = val.Unmark()
		return val, nil
	}),
	"length": unary(func(val cty.Value) (cty.Value, error) {
		bare, marks := val.Unmark()
		if bare.IsNull() || !bare.CanIterateElements() {
			return cty.NilVal, fmt.Errorf("a %s has no length", bare.Type().FriendlyName())
		}
		return cty.NumberIntVal(int64(bare.LengthInt())).WithMarks(marks), nil
	}),
}

// module is a Writer with the locals that it has declared.
type module struct {
	Writer
	locals []string
}

func newModule() *module {
	m := &module{}
	m.Local = func(_, text string) string {
		m.locals = append(m.locals, text)
		return fmt.Sprint("local.l", len(m.locals))
	}
	return m
}

// evaluate returns the value of a term. objects are those that it may read besides the locals.
func (m *module) evaluate(t *testing.T, result Term, objects map[string]cty.Value) cty.Value {
	t.Helper()
	ctx := &hcl.EvalContext{Variables: map[string]cty.Value{}, Functions: functions}
	maps.Copy(ctx.Variables, objects)
	locals := map[string]cty.Value{}
	for i, text := range m.locals {
		locals[fmt.Sprint("l", i+1)] = evaluate(t, text, ctx)
		ctx.Variables["local"] = cty.ObjectVal(locals)
	}
	return evaluate(t, result.Text, ctx)
}

func evaluate(t *testing.T, text string, ctx *hcl.EvalContext) cty.Value {
	t.Helper()
	val, diags := parse(t, text).Value(ctx)
	if diags.HasErrors() {
		t.Fatalf("%s\nin %s", diags, text)
	}
	return val
}

func parse(t *testing.T, text string) hclsyntax.Expression {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%s\nin %s", diags, text)
	}
	return expr
}

func valueOf(t *testing.T, text string) cty.Value {
	t.Helper()
	return evaluate(t, text, &hcl.EvalContext{Functions: functions})
}

func typeOf(t *testing.T, text string) (cty.Type, *typeexpr.Defaults) {
	t.Helper()
	ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(parse(t, text))
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return ty, defaults
}

// show writes a value with its marks, and without its type.
func show(val cty.Value) string {
	bare, marks := val.Unmark()
	text := literal.Code.Compose(bare, show)
	if len(marks) > 0 {
		return "sensitive(" + text + ")"
	}
	return text
}
