//go:build unix

package main

import "fmt"

// expandRow compares writing a catalogue of wrappers out with only loading it.
func expandRow(nigari string) row {
	return row{"`expand`, 50 different wrappers", "Nigari's `get`", subject{nigari, catalogue("expand", 50)}, subject{nigari, catalogue("get", 50)}}
}

// besideRows compare writing a catalogue's twins with only loading it, and with a catalogue of a tenth of the size.
func besideRows(nigari string) []row {
	const command = "expand -beside -recursive -out=" // The empty -out undoes the one that every expand gets.
	beside := func(wrappers int) subject { return subject{nigari, catalogue(command, wrappers)} }
	return []row{
		{"`expand -beside -recursive`, 50 different wrappers", "Nigari's `get`", beside(50), subject{nigari, catalogue("get", 50)}},
		{"`expand -beside -recursive`, 500 different wrappers", "Nigari at 50", beside(500), beside(50)},
	}
}

// catalogue calls wrappers of one base, each of which fixes, computes and checks variables of its own.
func catalogue(command string, wrappers int) workload {
	return workload{name: fmt.Sprint(command, "-catalogue", wrappers), command: command, files: func() map[string]string {
		files := map[string]string{
			"main.tf":      each(wrappers, `module "m%[1]d" { source = "./wrapper%[1]d" }`),
			"base/main.tf": declarations() + each(outputs, "output \"o%[1]d\" { value = var.v%[1]d }"),
		}
		for i := range wrappers {
			files[fmt.Sprintf("wrapper%d/main.tf", i)] = fmt.Sprintf(`terraform { experiments = [module_inherits] }
				module "base" {
				  source = "../base"
				  v%[1]d = "fixed"
				  inherits {
				    variable "v%[2]d" { default = "${var.v%[3]d}-%[4]d" }
				    variable "v%[3]d" {
				      validation {
				        condition     = var.v%[3]d != ""
				        error_message = "It is empty."
				      }
				    }
				  }
				}
				`, i%50, i%50+50, i%50+100, i)
		}
		return files
	}}
}
