//go:build unix

package main

import (
	"fmt"
	"strings"
)

// placeDefaults lays each disk of each of count node groups over the defaults of two at blocks.
func placeDefaults(count int) workload {
	return workload{name: fmt.Sprint("at-", count), command: "plan", files: func() map[string]string {
		groups := each(count, `    g%[1]d = { disks = { root = { size = %[1]d }, data = { encrypted = false } } }`)
		return map[string]string{
			"main.tf": "module \"m\" {\n  source = \"./inner\"\n  groups = {\n" + groups + "  }\n}\n" +
				"output \"count\" { value = module.m.count }\n",
			"inner/main.tf": strings.Replace(wrapper(inherits), "  inherits {}", `  inherits {
				  variable "groups" {
				    at "*.disks.*" { default = { encrypted = true } }
				    at "*.disks.root.key" { default = lower("ROOT") }
				  }
				}`, 1),
			"inner/inner/main.tf": `variable "groups" {
				  type = map(object({
				    disks = map(object({ size = optional(number, 8), encrypted = optional(bool, false), key = optional(string) }))
				  }))
				}
				output "count" { value = length(var.groups) }
				`,
		}
	}}
}
