// SPDX-License-Identifier: MPL-2.0

package jsonplan

import (
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/opentofu/opentofu/internal/plans"
)

// marshalEffectiveVariables replaces the given values of a root wrapper's refined
// variables by those that the plan used, unless an earlier step failed with err.
// As in planned_values, what is not known is left out.
func (p *Plan) marshalEffectiveVariables(plan *plans.Plan, err error) error {
	if err != nil {
		return err
	}
	for name, encoded := range plan.EffectiveVariables {
		val, err := encoded.Decode(cty.DynamicPseudoType)
		if err != nil {
			return err
		}
		if p.Variables == nil {
			p.Variables = Variables{}
		}
		p.Variables[name] = &Variable{}
		if val = omitUnknowns(val); val != cty.NilVal {
			if p.Variables[name].Value, err = ctyjson.Marshal(val, val.Type()); err != nil {
				return err
			}
		}
	}
	return nil
}
