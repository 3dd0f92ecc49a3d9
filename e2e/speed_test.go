package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// cachedReads goes through what the speed patches cache or index: references
// to one output and to whole modules, unset variables, and instances that come and go.
var cachedReads = map[string]string{
	"main.tf": `
variable "keys" {
  type    = list(string)
  default = ["a", "b"]
}
variable "n" {
  type    = number
  default = 2
}
variable "text" { default = "first" }
module "each" {
  source   = "./outer"
  for_each = toset(var.keys)
  text     = "${var.text} ${each.key}"
  n        = var.n
}
module "reader" {
  source   = "./outer/inner"
  for_each = module.each
  text     = module.each[each.key].later
}
module "single" {
  source = "./outer/inner"
  lifecycle { enabled = var.n > 0 }
}
resource "terraform_data" "one_output" { input = try(module.single.later, "none") }
output "plain" { value = { for key, m in module.each : key => m.plain } }
output "whole" {
  value     = [module.each, module.reader, module.single]
  sensitive = true
}`,
	"outer/main.tf": `
variable "text" {}
variable "n" {}
variable "unset" { default = { a = [1] } }
module "inner" {
  source = "./inner"
  count  = var.n
  text   = "${var.text} ${count.index}"
}
output "plain" { value = [var.unset, module.inner[*].plain] }
output "later" { value = join(",", module.inner[*].later) }
output "secret" {
  value     = module.inner[*].secret
  sensitive = true
}`,
	"outer/inner/main.tf": `
variable "text" { default = "unset" }
variable "typed" {
  type    = object({ size = optional(number, 3) })
  default = {}
}
variable "secret" {
  default   = "hunter2"
  sensitive = true
}
resource "terraform_data" "this" { input = var.text }
output "plain" { value = [var.text, var.typed] }
output "later" { value = terraform_data.this.output }
output "secret" {
  value     = var.secret
  sensitive = true
}`,
}

// TestSpeedPatchesChangeNoPlan plans each step with both binaries from one
// state, applies it, and compares the plans and the outputs.
func TestSpeedPatchesChangeNoPlan(t *testing.T) {
	t.Parallel()
	dir := writeFiles(t, cachedReads)
	must := func(binary string, args ...string) []byte {
		t.Helper()
		out, ok := run(t, binary, dir, args...)
		if !ok {
			t.Fatalf("%s %v failed:\n%s", binary, args, out)
		}
		return out
	}
	must(nigari, "init")
	state := filepath.Join(dir, "terraform.tfstate")
	for _, step := range []string{
		"",
		"-var=text=second -target=module.each[\"a\"]",
		`-var=keys=["b","c"] -var=n=3`,
		"-refresh-only",
		"-var=n=0",
		"-var=text=third -exclude=module.reader",
		"-destroy",
	} {
		var plans, outputs [2]map[string]string
		before, _ := os.ReadFile(state) // There is none at first.
		for i, binary := range []string{stock, nigari} {
			if err := os.WriteFile(state, before, 0o644); err != nil {
				t.Fatal(err)
			}
			must(binary, append([]string{"plan", "-out=plan"}, strings.Fields(step)...)...)
			plans[i] = topLevel(t, must(binary, "show", "-json", "plan"))
			must(binary, "apply", "plan")
			outputs[i] = topLevel(t, must(binary, "output", "-json"))
		}
		if diff := cmp.Diff(plans[0], plans[1]) + cmp.Diff(outputs[0], outputs[1]); diff != "" {
			t.Fatalf("step %q differs from stock:\n%s", step, diff)
		}
	}
}

// topLevel splits a JSON object, without the parts that differ between runs on stock too.
func topLevel(t *testing.T, text []byte) map[string]string {
	var parts map[string]json.RawMessage
	var unordered struct {
		Attributes []json.RawMessage `json:"relevant_attributes"`
	}
	if json.Unmarshal(text, &parts) != nil || json.Unmarshal(text, &unordered) != nil {
		t.Fatalf("not a JSON object: %s", text)
	}
	result := map[string]string{}
	for key, part := range parts {
		result[key] = string(part)
	}
	var attributes []string
	for _, attribute := range unordered.Attributes {
		attributes = append(attributes, string(attribute))
	}
	slices.Sort(attributes)
	result["relevant_attributes"] = strings.Join(attributes, "\n")
	delete(result, "timestamp")
	delete(result, "planned_values") // Nested modules are not sorted. resource_changes has the same values.
	return result
}
