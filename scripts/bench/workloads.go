//go:build unix

package main

import (
	"fmt"
	"strings"
)

// workload is a configuration, and the command that is measured on it.
type workload struct {
	name    string
	command string
	files   func() map[string]string
	mirror  string // the folder that holds its providers, if it needs any
	applied bool   // whether it is applied before the command runs
	cached  bool   // whether the provider cache is on, and filled by an earlier run of the command
}

const (
	variables = 240
	outputs   = 120
)

// each joins format, with its %[1]d filled in, for every number below count.
func each(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

func declarations() string {
	return each(variables, "variable \"v%[1]d\" {\n  type = string\n  default = \"default %[1]d\"\n}")
}

// The kinds of layer between the root and the base.
const (
	inherits = "inherits"
	byHand   = "hand-written"
)

func wrapper(kind string) string {
	if kind == inherits {
		return "terraform { experiments = [module_inherits] }\nmodule \"base\" {\n  source = \"./inner\"\n  inherits {}\n}\n"
	}
	return declarations() + "module \"base\" {\n  source = \"./inner\"\n" + each(variables, "  v%[1]d = var.v%[1]d") + "}\n" +
		each(outputs, "output \"o%[1]d\" { value = module.base.o%[1]d }")
}

// modules calls a wide base through layers, and reads one output of each instance.
func modules(command string, instances int, layers ...string) workload {
	return workload{name: fmt.Sprint(command, instances, layers), command: command, files: func() map[string]string {
		files := map[string]string{"main.tf": fmt.Sprintf(`module "m" {
			  source   = "./inner"
			  for_each = toset([for i in range(%d) : tostring(i)])
			  v0       = each.key
			}
			output "all" { value = { for key, m in module.m : key => m.o0 } }
			`, instances)}
		dir := "inner/"
		for _, kind := range layers {
			files[dir+"main.tf"], dir = wrapper(kind), dir+"inner/"
		}
		files[dir+"main.tf"] = declarations() + "resource \"terraform_data\" \"this\" { input = var.v0 }\n" +
			each(outputs, "output \"o%[1]d\" { value = var.v%[1]d }")
		return files
	}}
}

// renders calls a function count times on a template of size bytes.
func renders(function string, count, size int, line string) workload {
	return workload{name: fmt.Sprint(function, count, size), command: "plan", files: func() map[string]string {
		return map[string]string{
			"text": strings.Repeat(line, size/len(line)),
			"main.tf": fmt.Sprintf(`terraform { experiments = [template_function] }
				locals { text = file("text") }
				output "all" { value = sha1(join("", [for i in range(%d) : sha1(%s(local.text, { n = tostring(i) }))])) }
				`, count, function),
		}
	}}
}

// rules has variables whose rules each read the one before. Stock ignores the flag.
func rules(count int) workload {
	return workload{name: fmt.Sprint("rules", count), command: "plan", files: func() map[string]string {
		text := "terraform { experiments = [variable_validation_crossref] }\nvariable \"v0\" { default = 0 }\n"
		for i := 1; i < count; i++ {
			text += fmt.Sprintf("variable \"v%[1]d\" {\n  default = %[1]d\n  validation {\n    condition = var.v%[1]d > var.v%[2]d\n    error_message = \"Too small.\"\n  }\n}\n", i, i-1)
		}
		return map[string]string{"main.tf": text}
	}}
}
