// SPDX-License-Identifier: MPL-2.0

package command

import (
	"nigari/configs/steps"

	"github.com/opentofu/opentofu/internal/backend"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/tofu"
)

// originsOf returns a function that says which option, file or prompt gave a root variable its value.
func originsOf(values map[string]backend.UnparsedVariableValue) func(*configs.Variable) steps.Origin {
	return func(v *configs.Variable) steps.Origin {
		if unparsed := values[v.Name]; unparsed != nil {
			if parsed, _ := unparsed.ParseVariableValue(v.ParsingMode); parsed != nil {
				return tofu.InputOrigin(parsed, v)
			}
		}
		return steps.Origin{}
	}
}
