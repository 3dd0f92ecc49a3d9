// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"testing"
)

func TestACopiedOutputIsTheBasesOwn(t *testing.T) {
	outputs := plannedOutputs(t, testModuleInline(t, map[string]string{
		"main.tf": `
module "wrapper" { source = "./wrapper" }
module "base" { source = "./base" }
output "wrapped" { value = { for name, value in module.wrapper : name => [nonsensitive(value), issensitive(value)] } }
output "direct" { value = { for name, value in module.base : name => [nonsensitive(value), issensitive(value)] } }`,
		"wrapper/main.tf": `
terraform { experiments = [module_inherits] }
module "b" {
  source = "../base"
  inherits {}
}`,
		"base/main.tf": `
output "plain" { value = { a = toset([1]) } }
output "null" { value = tostring(null) }
output "unknown" { value = [timestamp()] }
output "secret" {
  value     = "s"
  sensitive = true
}`,
	}))
	if outputs["direct"].LengthInt() != 4 || !outputs["wrapped"].RawEquals(outputs["direct"]) {
		t.Errorf("got %#v", outputs)
	}
}
