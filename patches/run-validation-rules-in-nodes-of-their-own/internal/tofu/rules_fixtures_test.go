// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	nigari "nigari/experiments"

	"github.com/google/go-cmp/cmp"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/experiments"
	"github.com/opentofu/opentofu/internal/plans"
	"github.com/opentofu/opentofu/internal/plugins"
	"github.com/opentofu/opentofu/internal/providers"
	"github.com/opentofu/opentofu/internal/states"
)

// TestRuleNodesOnUpstreamFixtures plans each of upstream's fixtures that has a
// validation rule, with and without the flag.
func TestRuleNodesOnUpstreamFixtures(t *testing.T) {
	var fixtures []string
	err := filepath.WalkDir(fixtureDir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".tf" {
			return err
		}
		source, err := os.ReadFile(path)
		if strings.Contains(string(source), "validation {") {
			fixtures = append(fixtures, strings.Split(filepath.ToSlash(filepath.Clean(path)), "/")[1])
		}
		return err
	})
	if err != nil || len(fixtures) == 0 {
		t.Fatalf("found %d fixtures: %v", len(fixtures), err)
	}
	for _, fixture := range slices.Compact(fixtures) {
		t.Run(fixture, func(t *testing.T) {
			want := ruleOutcomes(t, testModule(t, fixture))
			config := testModule(t, fixture)
			config.DeepEach(func(c *configs.Config) {
				c.Module.ActiveExperiments = experiments.NewSet(experiments.Experiment(nigari.VariableValidationCrossref))
			})
			if diff := cmp.Diff(want, ruleOutcomes(t, config)); diff != "" || len(want) == 0 {
				t.Errorf("%d outcomes, which differ with the flag:\n%s", len(want), diff)
			}
		})
	}
}

// ruleOutcomes lists the diagnostics, without what follows their message, and the check results.
func ruleOutcomes(t *testing.T, config *configs.Config) []string {
	ctx := testContext2(t, &ContextOpts{Plugins: plugins.NewLibrary(map[addrs.Provider]providers.Factory{
		addrs.NewDefaultProvider("test"): testProviderFuncFixed(testProvider("test")),
	}, nil)})
	diags := ctx.Validate(t.Context(), config)
	plan, planDiags := ctx.Plan(t.Context(), config, states.NewState(), SimplePlanOpts(plans.NormalMode, testInputValuesUnset(config.Module.Variables)))
	var outcomes []string
	for _, diag := range diags.Append(planDiags) {
		message, _, _ := strings.Cut(diag.Description().Detail, "\n")
		outcomes = append(outcomes, fmt.Sprint(diag.Description().Summary, message, diag.Source().Subject))
	}
	if plan != nil && plan.Checks != nil {
		for _, result := range plan.Checks.ConfigResults.Elements() {
			outcomes = append(outcomes, fmt.Sprint(result.Key, result.Value.Status, result.Value.ObjectResults.Len()))
		}
	}
	slices.Sort(outcomes)
	return outcomes
}
