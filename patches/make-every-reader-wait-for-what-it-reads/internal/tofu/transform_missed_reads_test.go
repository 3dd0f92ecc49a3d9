// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs/configschema"
	"github.com/opentofu/opentofu/internal/dag"
	"github.com/opentofu/opentofu/internal/plans"
	"github.com/opentofu/opentofu/internal/plugins"
	"github.com/opentofu/opentofu/internal/providers"
	"github.com/opentofu/opentofu/internal/states"
)

func TestAnImportWaitsForWhatItsIdentityReads(t *testing.T) {
	config := testModuleInline(t, map[string]string{
		"main.tf": `
locals { name = "a" }
module "m" {
  source   = "./m"
  for_each = toset(["a"])
}
resource "test_object" "first" {}
resource "test_object" "imported" {}
import {
  to       = test_object.imported
  identity = { name = local.name, id = module.m.a.id, other = test_object.first.test_string }
}`,
		"m/main.tf": `output "id" { value = "id" }`,
	})
	provider := simpleMockProvider()
	schema := provider.GetProviderSchemaResponse.ResourceTypes["test_object"]
	schema.IdentitySchema = &configschema.Object{Attributes: map[string]*configschema.Attribute{"name": {Type: cty.String}}}
	provider.GetProviderSchemaResponse.ResourceTypes["test_object"] = schema
	c := testContext2(t, &ContextOpts{Plugins: plugins.NewLibrary(map[addrs.Provider]providers.Factory{
		addrs.NewDefaultProvider("test"): testProviderFuncFixed(provider),
	}, nil)})

	opts := &PlanOpts{Mode: plans.NormalMode, ImportTargets: c.findImportTargets(config)}
	g, _, diags := c.planGraph(forWalk(t.Context()), config, states.NewState(), opts, ProviderFunctionMapping{})
	assertNoErrors(t, diags)
	all := g.Vertices()
	waitedFor, err := g.Ancestors(all[slices.IndexFunc(all, func(v dag.Vertex) bool { return objectName(v) == "test_object.imported" })])
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, v := range waitedFor {
		names = append(names, objectName(v))
	}
	for _, want := range []string{"local.name", "module.m.output.id", "test_object.first"} {
		if !slices.Contains(names, want) {
			t.Errorf("it does not wait for %s, but for %s", want, strings.Join(names, ", "))
		}
	}
}

func TestAnInheritedOutputOfABaseWithForEachWaitsForNoOther(t *testing.T) {
	config := testModuleInline(t, map[string]string{
		"main.tf": `
terraform { experiments = [module_inherits] }
module "base" {
  source   = "./m"
  for_each = toset(["a"])
  inherits {}
}`,
		"m/main.tf": `
output "one" { value = 1 }
output "two" { value = 2 }`,
	})
	c := testContext2(t, &ContextOpts{})
	g, _, diags := c.planGraph(forWalk(t.Context()), config, states.NewState(), DefaultPlanOpts, ProviderFunctionMapping{})
	assertNoErrors(t, diags)
	all := g.Vertices()
	var names []string
	for _, v := range g.DownEdges(all[slices.IndexFunc(all, func(v dag.Vertex) bool { return objectName(v) == "output.one" })]) {
		names = append(names, objectName(v))
	}
	if !slices.Equal(names, []string{"module.base.output.one"}) {
		t.Errorf("it waits for %s", strings.Join(names, ", "))
	}
}
