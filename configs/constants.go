package configs

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// hclString and hclBool are constant arguments, with where they were written.
type hclString struct {
	value string
	rng   hcl.Range
}

type hclBool struct {
	value bool
	set   bool
	rng   hcl.Range
}

// constant evaluates an argument that may not refer to anything. It returns
// cty.NilVal with the error.
func constant(name string, expr hcl.Expression, ty cty.Type) (cty.Value, hcl.Diagnostics) {
	val, diags := expr.Value(&hcl.EvalContext{})
	if diags.HasErrors() {
		return cty.NilVal, hcl.Diagnostics{failure(expr.Range(), "Constant required", fmt.Sprintf(
			"The %s argument is read before any value is known, so it cannot refer to anything or call a function. Write the value out.", name))}
	}
	val, err := convert.Convert(val, ty)
	if err != nil || val.IsNull() {
		return cty.NilVal, hcl.Diagnostics{failure(expr.Range(), "Unsuitable value type", fmt.Sprintf(
			"The %s argument needs a %s here.", name, ty.FriendlyName()))}
	}
	return val, nil
}

func decodeString(name string, expr hcl.Expression) (hclString, hcl.Diagnostics) {
	val, diags := constant(name, expr, cty.String)
	if diags.HasErrors() {
		return hclString{}, diags
	}
	return hclString{val.AsString(), expr.Range()}, nil
}

// decodeBool accepts a nil attribute, as not set.
func decodeBool(attr *hcl.Attribute) (hclBool, hcl.Diagnostics) {
	if attr == nil {
		return hclBool{}, nil
	}
	val, diags := constant(attr.Name, attr.Expr, cty.Bool)
	if diags.HasErrors() {
		// It may be the variable's value, as in sensitive = "text".
		return hclBool{}, linesOf(attr.Range).hide(diags)
	}
	return hclBool{val.True(), true, attr.Range}, nil
}
