// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/plans"
	"github.com/opentofu/opentofu/internal/states"
)

func TestWhatAWrapperOnlyPassesOnHasNoNode(t *testing.T) {
	wrapper := func(source string) string {
		return "terraform { experiments = [module_inherits] }\nmodule \"b\" {\nsource = \"" + source + "\"\ninherits {}\n}"
	}
	config := testModuleInline(t, map[string]string{
		"main.tf": `
module "w" {
  source   = "./outer"
  for_each = toset(["a", "b"])
  set      = each.key
}
module "plain" {
  source = "./base"
  count  = 2
}
output "o" { value = "${module.w["b"].read} ${module.plain[1].read}" }`,
		"outer/main.tf": wrapper("../inner"),
		"inner/main.tf": wrapper("../base"),
		"base/main.tf": `
variable "set" { default = "unset" }
variable "idle" { default = "default" }
output "read" { value = "${var.set}/${var.idle}" }
output "unread" { value = 1 }`,
	})
	if got := plannedOutputs(t, config)["o"]; !got.RawEquals(cty.StringVal("b/default unset/default")) {
		t.Errorf("got %#v", got)
	}

	g, _, diags := testContext2(t, &ContextOpts{}).planGraph(forWalk(t.Context()), config, states.NewState(), &PlanOpts{Mode: plans.NormalMode}, nil)
	assertNoErrors(t, diags)
	var names []string
	for _, v := range g.Vertices() {
		names = append(names, objectName(v))
	}
	for name, want := range map[string]bool{
		"module.w.var.set": true, "module.w.module.b.var.set": false, "module.w.module.b.module.b.var.set": true,
		"module.w.var.idle": false, "module.w.module.b.module.b.var.idle": false, "module.plain.var.idle": true,
		"module.w.output.read": true, "module.w.output.unread": false,
	} {
		if slices.Contains(names, name) != want {
			t.Errorf("a node for %s is wanted: %t. The graph has %s", name, want, strings.Join(names, ", "))
		}
	}
}
