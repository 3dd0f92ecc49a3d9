// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/states"
)

func TestAnOutputReadByKeyIsWaitedFor(t *testing.T) {
	config := testModuleInline(t, map[string]string{
		"main.tf": `
module "m" { source = "./m" }
output "o" { value = try(module.m["net"].id, "too early") }`,
		"m/main.tf": `
locals {
  a = "inner"
  b = local.a
  c = local.b
}
output "id"  { value = "top" }
output "net" { value = { id = local.c } }`,
	})
	for range 20 {
		plan, diags := testContext2(t, &ContextOpts{}).Plan(t.Context(), config, states.NewState(), DefaultPlanOpts)
		assertNoErrors(t, diags)
		change, err := plan.Changes.OutputValue(addrs.RootModuleInstance.OutputValue("o")).Decode()
		if err != nil {
			t.Fatal(err)
		}
		if !change.After.RawEquals(cty.StringVal("inner")) {
			t.Fatalf("got %#v", change.After)
		}
	}
}
