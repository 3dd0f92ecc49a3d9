package lang

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

const secret = "secret"

func parse(t *testing.T, source string) hcl.Expression {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(source), "test.tf", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return expr
}

func constraint(t *testing.T, source string) cty.Type {
	t.Helper()
	ty, _, diags := typeexpr.TypeConstraintWithDefaults(parse(t, source))
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return ty
}

// testContext has names for unknown values, and secret() to mark a value.
func testContext() *hcl.EvalContext {
	return &hcl.EvalContext{
		Variables: map[string]cty.Value{
			"dynamic":     cty.DynamicVal,
			"string":      cty.UnknownVal(cty.String),
			"some_string": cty.UnknownVal(cty.String).RefineNotNull(),
			"list":        cty.UnknownVal(cty.List(cty.String)),
			"map":         cty.UnknownVal(cty.Map(cty.String)),
			"some_map":    cty.UnknownVal(cty.Map(cty.String)).RefineNotNull(),
			"object":      cty.UnknownVal(cty.Object(map[string]cty.Type{"a": cty.String, "z": cty.String})),
		},
		Functions: map[string]function.Function{
			"toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
			"secret": function.New(&function.Spec{
				Params: []function.Parameter{{Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true, AllowMarked: true}},
				Type:   func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil },
				Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return args[0].Mark(secret), nil },
			}),
		},
	}
}

func value(t *testing.T, source string) cty.Value {
	t.Helper()
	val, diags := parse(t, source).Value(testContext())
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return val
}
