// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"nigari/configs/steps"

	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/lang/marks"
	"github.com/opentofu/opentofu/internal/plans"
)

// effectiveVariables returns, after a plan's walk, the values that it used for
// the root variables that a wrapper refines. They are for showing alone: an apply
// starts again from what the user gave.
func (c *Context) effectiveVariables(root *configs.Module, given InputValues) map[string]plans.DynamicValue {
	var values map[string]plans.DynamicValue
	for name, cfg := range root.Variables {
		if cfg.Inherited == nil || cfg.Ephemeral || !cfg.Inherited.Layer().IsRefined() {
			continue
		}
		var in steps.Input
		if given[name] != nil {
			in.Value = given[name].Value
		}
		val := cfg.Inherited.Layer().Reported(in, func(calls []steps.Call, name string) cty.Value {
			module := addrs.RootModuleInstance
			for _, call := range calls {
				module = module.Child(call.Name, addrs.NoKey)
			}
			return slotOf[chainValues](c.store).get(module.InputVariable(name)).effective
		})
		encoded, err := plans.NewDynamicValue(withoutUndeclaredSecrets(val, cfg), cty.DynamicPseudoType)
		if err == nil {
			if values == nil {
				values = map[string]plans.DynamicValue{}
			}
			values[name] = encoded
		}
	}
	return values
}

// withoutUndeclaredSecrets unmarks a value. A reader of the plan's JSON can tell
// a sensitive variable by its declaration, but not a secret that a default has
// read into another one, so that part becomes unknown.
func withoutUndeclaredSecrets(val cty.Value, cfg *configs.Variable) cty.Value {
	val, marked := val.UnmarkDeepWithPaths()
	val, _ = cty.Transform(val, func(path cty.Path, part cty.Value) (cty.Value, error) {
		for _, m := range marked {
			if _, sensitive := m.Marks[marks.Sensitive]; sensitive && !cfg.Sensitive && m.Path.Equals(path) {
				return cty.UnknownVal(part.Type()), nil
			}
		}
		return part, nil
	})
	return val
}
