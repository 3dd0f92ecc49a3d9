// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestOneOutputIsThatOfTheWholeModule(t *testing.T) {
	outputs := plannedOutputs(t, testModuleInline(t, map[string]string{
		"main.tf": `
module "each" {
  source   = "./m"
  for_each = toset(["a", "b"])
  text     = each.key
}
module "counted" {
  source = "./m"
  count  = 2
  text   = module.each["b"].late
}
output "single" { value = [module.each["a"].early, module.each["b"].late, module.counted[1].late, try(module.each["c"].late, "none")] }
output "whole" { value = [[module.each][0].a.early, [module.each][0].b.late, [module.counted][0][1].late, "none"] }`,
		"m/main.tf": `
variable "text" {}
locals { late = "${var.text}!" }
output "early" { value = "constant" }
output "late" { value = local.late }`,
	}))
	want := cty.TupleVal([]cty.Value{cty.StringVal("constant"), cty.StringVal("b!"), cty.StringVal("b!!"), cty.StringVal("none")})
	if !outputs["single"].RawEquals(want) || !outputs["whole"].RawEquals(want) {
		t.Errorf("got %#v", outputs)
	}
}
