package collapse

import (
	"strconv"
	"strings"
	"testing"

	"nigari/configs/internal/source"
	"nigari/configs/internal/treetest"
)

func TestPropose(t *testing.T) {
	const both = "[var.defaults, each.value]"
	for _, c := range []struct{ argument, base, from, stays string }{
		{argument: `try(each.value.x, var.defaults.x, 1)`, base: "default = 1", from: both},
		{argument: `try(each.value["x"], try(var.defaults.x, []))`, base: "type = set(string);default = []", from: both},
		{argument: `lookup(each.value, "x", lookup(var.defaults, "x", null))`, base: "default = 1;nullable = false", from: both},
		{argument: `try(each.value.x, var.defaults.x)`, from: both},
		{argument: `try(each.value.x, var.defaults.x)`, base: "default = 1", stays: "it has no fallback, and the base has a default"},
		{argument: `try(each.value.x, var.defaults.x, null)`, stays: "it has a fallback, and the base has no default"},
		{argument: `try(each.value.x, var.defaults.x, each.key)`, stays: "its fallback is not a constant"},
		{argument: `try(each.value.x, var.defaults.x, null)`, base: "default = 1", stays: "its fallback is null, and the base's default is 1"},
		{argument: `try(each.value.x, var.defaults.x, "hunter2")`, base: "default = 1;sensitive = true", stays: "its fallback is not the base's default"},
		{argument: `try(var.other.x, 1)`, base: "default = 1", stays: "it reads other objects"},
		{argument: `try(each.value.other_name, 1)`, base: "default = 1", stays: "it does not just pick the attribute of its own name"},
		{argument: `upper(lookup(var.defaults, "x", "a"))`, stays: "it does not just pick the attribute of its own name"},
		{argument: `each.key`},
	} {
		const usual = "try(each.value.%, var.defaults.%)"
		y, z := strings.ReplaceAll(usual, "%", "y"), strings.ReplaceAll(usual, "%", "z")
		for name, text := range map[string]string{
			"main.tf": lines(`module "b" {;source = "./base";x = ` + c.argument + ";y = " + y + ";z = " + z + ";}"),
			"main.tf.json": `{"module": {"b": {"source": "./base", "x": ` + strconv.Quote("${"+c.argument+"}") +
				`, "y": "${` + y + `}", "z": "${` + z + `}"}}}`,
		} {
			files := treetest.Files{name: text, "base/main.tf": lines(`variable "y" {};variable "z" {};variable "x" {;` + c.base + ";}")}
			p := propose(source.Index(files.Must(t)).Called["b"])
			from, stays := "", strings.TrimPrefix(strings.Join(p.staying, ""), "x  ")
			if p.replaced[0] == "x" {
				from = p.from
			}
			if from != c.from || stays != c.stays {
				t.Errorf("%s in %s: replaced by %q, stays for %q", c.argument, name, from, stays)
			}
		}
	}
}
