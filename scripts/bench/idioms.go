//go:build unix

package main

import (
	"fmt"
	"os/exec"
	"strings"
)

// idiomRows are those of common idioms whose cost on stock grows with the square of their size.
func idiomRows(nigari, stock string) []row {
	var rows []row
	beside := func(title string, w workload) {
		rows = append(rows, row{title, "stock", subject{nigari, w}, subject{stock, w}})
		if terraform, err := exec.LookPath("terraform"); err == nil {
			rows = append(rows, row{title, "Terraform", subject{nigari, w}, subject{terraform, w}})
		}
	}
	tenfold := func(title, small string, size int, w func(int) workload) {
		rows = append(rows, row{title, "Nigari at " + small, subject{nigari, w(size)}, subject{nigari, w(size / 10)}})
	}

	beside("`plan`, 500 instances that each read `other[each.key]`", byKey.workload(planNew, 500))
	for _, i := range []idiom{byKey, byIndex, ofDataSource, ofModule, dependsOn} {
		for _, p := range []phase{planNew, applyNew, planAgain, destroyAll} {
			tenfold(p.title+", 5,000 instances that each "+i.title, "500", 5000, func(n int) workload { return i.workload(p, n) })
		}
	}
	beside("`plan`, 500 module instances", moduleInstances.workload(planNew, 500))
	tenfold("`plan`, 20,000 module instances", "2,000", 20_000, func(n int) workload { return moduleInstances.workload(planNew, n) })
	beside("`distinct()` of 500 objects", distinctObjects.workload(planNew, 500))
	tenfold("`distinct()` of 5,000 objects", "500", 5000, func(n int) workload { return distinctObjects.workload(planNew, n) })
	for _, i := range []idiom{containsInFor, lookupInFor} {
		beside(i.title+" in a `for` over 2,000 elements", i.workload(planNew, 2000))
		tenfold(i.title+" in a `for` over 5,000 elements", "500", 5000, func(n int) workload { return i.workload(planNew, n) })
	}
	tenfold("`plan`, 1,200 outputs of a base with `for_each`", "120", 1200, keyedOutputs)
	return rows
}

// keyedOutputs is countedOutputs for a base with for_each.
func keyedOutputs(count int) workload {
	return workload{name: fmt.Sprint("keyed-outputs-", count), command: "plan", files: func() map[string]string {
		files := countedOutputs(count).files()
		files["inner/main.tf"] = strings.Replace(files["inner/main.tf"], "count = 10", "for_each = { for i in range(10) : i => i }", 1)
		return files
	}}
}

// phase is a command, and whether the configuration has been applied before it.
type phase struct {
	title, command string
	applied        bool
}

var (
	planNew    = phase{"`plan`", "plan", false}
	applyNew   = phase{"`apply`", "apply", false}
	planAgain  = phase{"`plan` with no change", "plan", true}
	destroyAll = phase{"`destroy`", "destroy -auto-approve", true}
)

// idiom is a root module whose size is that of the list local.ids.
type idiom struct {
	name, title, text string
}

func (i idiom) workload(p phase, size int) workload {
	name := fmt.Sprint(i.name, "-", size, "-", strings.Fields(p.command)[0], map[bool]string{true: "-applied"}[p.applied])
	return workload{name: name, command: p.command, applied: p.applied, files: func() map[string]string {
		return map[string]string{
			"main.tf":       "locals { ids = split(\"\\n\", trimspace(file(\"ids\"))) }\n" + i.text + "\n",
			"ids":           each(size, "u%[1]d"),
			"inner/main.tf": "variable \"name\" {}\noutput \"name\" { value = var.name }\noutput \"upper\" { value = upper(var.name) }\n",
			"remote.json":   `{"version": 4, "terraform_version": "1.0.0", "serial": 1, "lineage": "bench", "outputs": {}, "resources": []}`,
		}
	}}
}

const people = `resource "terraform_data" "person" {
  for_each = toset(local.ids)
  input    = each.key
}
`

const moduleCall = `module "m" {
  source   = "./inner"
  for_each = toset(local.ids)
  name     = each.key
}
`

// badges declares a resource with an instance for each of local.ids.
func badges(argument string) string {
	return "resource \"terraform_data\" \"badge\" {\n  for_each = toset(local.ids)\n  " + argument + "\n}"
}

var (
	byKey   = idiom{"key", "read `other[each.key]`", people + badges("input = terraform_data.person[each.key].input")}
	byIndex = idiom{"index", "read `other[count.index]`", `resource "terraform_data" "person" {
		  count = length(local.ids)
		  input = local.ids[count.index]
		}
		resource "terraform_data" "badge" {
		  count = length(local.ids)
		  input = terraform_data.person[count.index].output
		}`}
	ofDataSource = idiom{"data", "read `data.other[each.key]`", `data "terraform_remote_state" "person" {
		  for_each = toset(local.ids)
		  backend  = "local"
		  config   = { path = "remote.json" }
		  defaults = { name = each.key }
		}
		` + badges("input = data.terraform_remote_state.person[each.key].outputs.name")}
	ofModule  = idiom{"module", "read `module.m[each.key]`", moduleCall + badges("input = module.m[each.key].name")}
	dependsOn = idiom{"depends", "depend on as many", people + badges("depends_on = [terraform_data.person]")}

	moduleInstances = idiom{"modules", "", moduleCall + `output "all" { value = sha1(join("", [for m in module.m : m.upper])) }`}
	distinctObjects = idiom{"distinct", "", `output "n" { value = length(distinct([for id in local.ids : { name = id, size = 1 }])) }`}
	containsInFor   = idiom{"contains", "`contains()`", `locals { others = [for id in local.ids : "${id}0"] }
		output "n" { value = length([for id in local.ids : id if contains(local.others, id)]) }`}
	lookupInFor = idiom{"lookup", "`lookup()`", `locals { others = { for id in local.ids : "${id}0" => { name = id } } }
		output "n" { value = length([for id in local.ids : lookup(local.others, id, null)]) }`}
)
