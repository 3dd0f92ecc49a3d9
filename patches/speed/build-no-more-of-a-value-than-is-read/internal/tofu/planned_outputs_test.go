// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/states"
)

// plannedOutputs plans a configuration on an empty state, and returns the root module's outputs.
func plannedOutputs(t *testing.T, config *configs.Config) map[string]cty.Value {
	t.Helper()
	plan, diags := testContext2(t, &ContextOpts{}).Plan(t.Context(), config, states.NewState(), DefaultPlanOpts)
	assertNoErrors(t, diags)
	outputs := map[string]cty.Value{}
	for _, encoded := range plan.Changes.RootOutputValues() {
		change, err := encoded.Decode()
		if err != nil {
			t.Fatal(err)
		}
		outputs[change.Addr.OutputValue.Name] = change.After
	}
	return outputs
}
