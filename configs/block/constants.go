package block

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"nigari/configs/report"
)

// Constant is an argument that refers to nothing, with where it was written.
type Constant[T string | bool] struct {
	Value T
	Range hcl.Range
}

// IsSet reports whether the argument was written.
func (c Constant[T]) IsSet() bool {
	return c.Range.Filename != ""
}

// constant evaluates an argument that may not refer to anything. It returns
// cty.NilVal with the error.
func constant(name string, expr hcl.Expression, ty cty.Type) (cty.Value, hcl.Diagnostics) {
	val, diags := expr.Value(&hcl.EvalContext{})
	if diags.HasErrors() {
		return cty.NilVal, hcl.Diagnostics{report.Error(expr.Range(), "Constant required", fmt.Sprintf(
			"The %s argument is read before any value is known, so it cannot refer to anything or call a function. Write the value out.", name))}
	}
	val, err := convert.Convert(val, ty)
	if err != nil || val.IsNull() {
		return cty.NilVal, hcl.Diagnostics{report.Error(expr.Range(), "Unsuitable value type", fmt.Sprintf(
			"The %s argument needs a %s here.", name, ty.FriendlyName()))}
	}
	return val, nil
}

func decodeString(name string, expr hcl.Expression) (Constant[string], hcl.Diagnostics) {
	val, diags := constant(name, expr, cty.String)
	if diags.HasErrors() {
		return Constant[string]{}, diags
	}
	return Constant[string]{val.AsString(), expr.Range()}, nil
}

// decodeBool accepts a nil attribute, as not set.
func decodeBool(attr *hcl.Attribute) (Constant[bool], hcl.Diagnostics) {
	if attr == nil {
		return Constant[bool]{}, nil
	}
	val, diags := constant(attr.Name, attr.Expr, cty.Bool)
	if diags.HasErrors() {
		return Constant[bool]{}, diags
	}
	return Constant[bool]{val.True(), attr.Range}, nil
}

// decodeText reads prose as a top-level block does: in JSON syntax, literally.
// It accepts a nil attribute, as not set.
func decodeText(attr *hcl.Attribute) (Constant[string], hcl.Diagnostics) {
	if attr == nil {
		return Constant[string]{}, nil
	}
	expr := attr.Expr
	if val, diags := expr.Value(nil); !diags.HasErrors() {
		expr = hcl.StaticExpr(val, expr.Range())
	}
	return decodeString(attr.Name, expr)
}
