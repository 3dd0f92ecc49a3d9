// SPDX-License-Identifier: MPL-2.0

package command

import (
	"nigari/configs/tree"

	"github.com/hashicorp/hcl/v2"

	"github.com/opentofu/opentofu/internal/command/flags"
	"github.com/opentofu/opentofu/internal/tofu"
)

// inputs collects the root module's values as a plan does, and leaves them unevaluated.
func (c *TreeCommand) inputs(options []tree.VariableOption) (tree.Inputs, hcl.Diagnostics) {
	for _, option := range options {
		c.variableArgs = append(c.variableArgs, flags.RawFlag{Name: option.Name, Value: option.Value})
	}
	values, diags := c.collectVariableValues()
	workspace, err := c.Workspace(c.CommandContext())
	inputs := tree.Inputs{Variables: map[string]tree.Input{}, Workspace: workspace}
	for name, value := range values {
		switch value := value.(type) {
		case unparsedVariableValueExpression:
			inputs.Variables[name] = tree.Input{Expr: value.expr}
		case unparsedVariableValueString:
			inputs.Variables[name] = tree.Input{Text: value.str, FromEnvironment: value.sourceType == tofu.ValueFromEnvVar}
		}
	}
	return inputs, diags.Append(err).ToHCL()
}
