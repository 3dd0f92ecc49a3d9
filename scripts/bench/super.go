//go:build unix

package main

import "fmt"

// superRows compare a chain whose every layer reads super with one a tenth as deep.
func superRows(nigari string) []row {
	var rows []row
	for _, command := range []string{"plan", "validate"} {
		rows = append(rows, row{
			fmt.Sprintf("`%s`, 100 wrappers that each merge `super`", command), "Nigari at 10",
			subject{nigari, superChain(command, 100)}, subject{nigari, superChain(command, 10)},
		})
	}
	return rows
}

// superChain is a root module over a chain of wrappers, each of which builds its default on the one below.
// The calls have a short name, because the names of all calls together must fit in one file name.
func superChain(command string, depth int) workload {
	return workload{name: fmt.Sprint(command, "-super", depth), command: command, files: func() map[string]string {
		files := map[string]string{
			"main.tf": `module "m" { source = "./layer0" }`,
			fmt.Sprintf("layer%d/main.tf", depth): `variable "v" {
				  type    = object({ a = optional(string, "a"), n = optional(number, 1) })
				  default = {}
				}
				output "v" { value = var.v }
				`,
		}
		for i := range depth {
			files[fmt.Sprintf("layer%d/main.tf", i)] = fmt.Sprintf(`terraform { experiments = [module_inherits] }
				module "b" {
				  source = "../layer%d"
				  inherits {
				    variable "v" {
				      default = merge(super, { n = super.n + 1 })
				      merge   = true
				    }
				  }
				}
				`, i+1)
		}
		return files
	}}
}
