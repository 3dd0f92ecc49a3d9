package known

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"nigari/configs/internal/literal"
	"nigari/configs/internal/source"
	"nigari/configs/internal/treetest"
	"nigari/configs/secrets"
	"nigari/configs/tree"
)

// received returns var.x in each instance of the call "b", or of the call "b" in that, and so on.
// In the files, a semicolon stands for a line break.
func received(t *testing.T, files treetest.Files, inputs map[string]tree.Input) string {
	for name, text := range files {
		files[name] = strings.ReplaceAll(text, ";", "\n") + "\n"
	}
	m := source.Index(files.Must(t))
	var ledger secrets.Ledger
	m.RecordSecrets(&ledger)
	functions := map[string]function.Function{
		"merge": stdlib.MergeFunc, "upper": stdlib.UpperFunc, "lookup": stdlib.LookupFunc, "try": tryfunc.TryFunc,
	}
	var found []string
	var visit func(*Instance)
	visit = func(i *Instance) {
		if i.Module.Called["b"] != nil {
			for _, below := range i.Instances("b") {
				visit(below)
			}
			return
		}
		x := i.Variable("x")
		for _, leaf := range x.Leaves() {
			found = append(found, leafText(leaf))
		}
		for _, gap := range x.Gaps() {
			found = append(found, gap.Text)
		}
	}
	visit(Root(m, tree.Inputs{Variables: inputs, Workspace: "default"}, functions, &ledger))
	return strings.Join(found, " | ")
}

// leafText is such as "a.b=1 main:3".
func leafText(leaf Leaf) string {
	var keys []string
	for _, step := range leaf.Path {
		key, _ := keyText(step.(cty.IndexStep).Key)
		keys = append(keys, key)
	}
	text := "?"
	if leaf.Value.ContainsMarked() {
		text = "secret"
	} else if leaf.Value.IsWhollyKnown() {
		text = literal.Line.Value(leaf.Value)
	}
	file, _, _ := strings.Cut(strings.Split(leaf.Place.Range.Filename, "/")[0], ".")
	place := fmt.Sprintf("%s:%d", file, leaf.Place.Range.Start.Line)
	if leaf.Place.Outside != "" {
		place = leaf.Place.Outside
	}
	return strings.Join(keys, ".") + "=" + text + " " + place
}

func TestCallersArguments(t *testing.T) {
	// The arguments start at line 3 of main.tf.
	for name, c := range map[string]struct{ arguments, other, want string }{
		"unset":      {"", "", `=1 base:1`},
		"an object":  {"x = {;a = 1;b = { c = 2 };}", "", "a=1 main:4 | b.c=2 main:5"},
		"merge":      {"x = merge(local.l, { b = 3 })", "locals { l = {;a = 1;b = 2;} }", "a=1 other:2 | b=3 main:3"},
		"merge, ...": {"x = merge(local.l...)", "locals { l = [;{ a = 1, b = 1 },;{ b = 2 },;] }", "a=1 other:2 | b=2 other:3"},
		"an index":   {`x = local.l[terraform.workspace]`, "locals { l = {;dev = { a = 1 };default = { a = 2 };} }", "a=2 other:3"},
		"a branch":   {`x = false ? { a = 1 } : local.l`, "locals { l = { a = 2 } }", "a=2 other:1"},
		"for":        {`x = { for k, v in local.l : k => upper(v) }`, `locals { l = { a = "v" } }`, `a="V" other:1`},
		"try":        {`x = try(local.l.no, lookup(local.l, "m", {}))`, "locals { l = {;m = { a = 1 };} }", "a=1 other:2"},
		"an output": {"x = module.n.tags", `module "n" {;source = "./naming";team = "web";}`,
			`Name="web-1" naming:3 | Team="web" naming:4`},
		"an output of an instance": {`x = module.n[1].name`, `module "n" {;source = "./naming";count = 2;team = count.index;}`, `="1-1" naming:6`},
		"an output that is fed back": {`x = module.n.name`, `module "n" {;source = "./naming";team = module.n.fixed;}`,
			`="f-1" naming:6`},
		"for_each": {"for_each = local.l;x = each.value", "locals { l = {;p = { a = 1 };q = { a = 2 };} }", "a=1 other:2 | a=2 other:3"},
		"disabled": {"lifecycle { enabled = false }", "", ""},
		"arguments": {"arguments { from = [local.l, { x = { b = 2 } }] }", "locals { l = { x = { a = 1 } } }",
			"b=2 main:3"},
		"a null in arguments": {"arguments { from = [{ x = 2 }, { x = null }] }", "", "=1 base:1"},

		"a resource": {"x = { a = 1, b = t.r.id }", "", "a=1 main:3 | b=? main:3 | t.r needs a provider or state"},
		"the known part of a local": {"x = [local.l.a, var.v]", `variable "v" {};locals { l = { a = 1, b = t.r.id } }`,
			"0=1 other:2 | 1=? other:1 | var.v has no value; give it one with -var or -var-file"},
		"a provider's function": {"x = try(provider::p::f(1), 2)", "", "=? main:3 | provider::p::f() needs a plan"},
		"an unknown for_each":   {"for_each = data.t.d.all;x = { a = 1, b = each.key }", "", "a=1 main:4 | b=? main:4 | data.t.d needs a provider or state"},
		"an error":              {"x = upper([])", "", `=? main:3 | the error "Invalid function argument", which "tofu plan" explains`},
		"a cycle":               {"x = local.l", "locals { l = [local.l] }", "0=? other:1 | local.l needs itself"},

		"a sensitive part":    {"x = { a = 1, b = var.v }", `variable "v" {;default = 2;sensitive = true;}`, "a=1 main:3 | b=secret main:3"},
		"what feeds a secret": {"key = local.l;x = upper(local.l)", `locals { l = "hunter2" }`, "=secret main:4"},
		"a part of a secret":  {`key = "${local.l.pw}-2";x = local.l.pw`, `locals { l = { pw = "hunter2" } }`, "=secret other:1"},
		"beside a secret": {"key = local.l.pw;x = local.l", `locals { l = { name = "db", pw = "hunter2" } }`,
			`name="db" other:1 | pw=secret other:1`},
	} {
		t.Run(name, func(t *testing.T) {
			got := received(t, treetest.Files{
				"main.tf": `module "b" {;source = "./base";` + c.arguments + ";}", "other.tf": c.other,
				"base/main.tf": `variable "x" { default = 1 };variable "key" {;default = "";sensitive = true;}`,
				"naming/main.tf": `variable "team" {};output "tags" { value = {;Name = local.name;Team = var.team;} };` +
					`locals { name = "${var.team}-1" };output "name" { value = local.name };output "fixed" { value = "f" }`,
			}, nil)
			if got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestWrappers(t *testing.T) {
	const object = "type = object({;a = optional(number, 7);b = optional(number, 7);});default = {}"
	// A wrapper's argument is in its line 3, and its nested block starts at line 6.
	for name, c := range map[string]struct{ given, argument, outer, inner, base, want string }{
		"a default is replaced": {given: "x = { a = 1 }", outer: "default = { b = 7 }", base: object, want: "a=1 main:3 | b=7 base:4"},
		"merges": {given: "x = { a = 1 }", outer: "merge = true;default = { a = 2, b = 2 }", inner: "merge = true",
			base: "default = { b = 3, c = 3 }", want: "a=1 main:3 | b=2 outer:7 | c=3 base:2"},
		"a null attribute": {given: "x = { a = null }", inner: "merge = true;default = { a = 2 }", base: object, want: "a=2 inner:7 | b=7 base:4"},
		"a transforming argument": {given: "x = { a = 1, b = 1 }", argument: "x = merge(var.x, { b = 2 })",
			inner: "merge = true;default = { c = path.module }", want: `a=1 main:3 | b=2 outer:3 | c="inner" inner:7`},
		"super":                        {outer: "default = merge(super, { b = 2 })", inner: `default = { a = upper("a"), b = 3 }`, want: `a="A" inner:6 | b=2 outer:6`},
		"element_default":              {given: "x = { k = { a = 1 } }", outer: "element_default = { a = 2, b = 2 }", want: "k.a=1 main:3 | k.b=2 outer:6"},
		"a narrower type":              {given: "x = {}", outer: "type = object({ a = optional(number, 2) })", want: "a=2 outer:6"},
		"made sensitive":               {given: "x = { a = 1 }", outer: "sensitive = true", want: "=secret main:3"},
		"a default that is not needed": {given: "x = 1", outer: "default = t.r.id", want: "=1 main:3"},
		"a default that is not known":  {outer: "default = t.r.id", want: "=? outer:6 | t.r needs a provider or state"},
	} {
		t.Run(name, func(t *testing.T) {
			wrapper := func(source, argument, nested string) string {
				return `module "b" {;source = "../` + source + `";` + argument + `;inherits {;variable "x" {;` + nested + ";};};}"
			}
			got := received(t, treetest.Files{
				"main.tf":       `module "b" {;source = "./outer";` + c.given + ";}",
				"outer/main.tf": wrapper("inner", c.argument, c.outer), "inner/main.tf": wrapper("base", "", c.inner),
				"base/main.tf": `variable "x" {;` + c.base + ";}",
			}, nil)
			if got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestRootInputs(t *testing.T) {
	for _, c := range []struct {
		declared string
		input    tree.Input
		want     string
	}{
		{"", tree.Input{Text: "{ a = 1 }"}, `="{ a = 1 }" -var`},
		{"type = any", tree.Input{Text: "{ a = 1 }", FromEnvironment: true}, "a=1 TF_VAR_x"},
		{"type = number", tree.Input{Text: "2"}, "=2 -var"},
		{"type = any", tree.Input{Text: "hunter2"}, "=? main:1 | the value of var.x in -var is not a constant in HCL syntax"},
		{"type = number", tree.Input{Text: "hunter2"}, `=? -var | var.x gets no value that suits it, which "tofu plan" explains`},
	} {
		got := received(t, treetest.Files{"main.tf": `variable "x" { ` + c.declared + " }"}, map[string]tree.Input{"x": c.input})
		if got != c.want {
			t.Errorf("%s, %q: got %s", c.declared, c.input.Text, got)
		}
	}
}

func TestJSONSyntax(t *testing.T) {
	got := received(t, treetest.Files{
		"main.tf.json": `{"locals": {"l": {;"a": "${upper(\"v\")}";}},;"module": {"b": {"source": "./base",;"x": "${merge(local.l, {b = 2})}"}}}`,
		"base/main.tf": `variable "x" {}`,
	}, nil)
	if want := `a="V" main:2 | b=2 main:5`; got != want {
		t.Errorf("got %s", got)
	}
}

// BenchmarkInstances has each instance of one call read its namesake in another.
// Ten times the instances should cost about ten times as much.
func BenchmarkInstances(b *testing.B) {
	for _, n := range []int{300, 3000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			loaded, diags := treetest.Files{
				"main.tf": fmt.Sprintf("module \"a\" {\nsource = \"./m\"\ncount = %d\nx = count.index\n}\n"+
					"module \"b\" {\nsource = \"./m\"\ncount = %[1]d\nx = { k = module.a[count.index].x }\n}\n", n),
				"m/main.tf": "variable \"x\" {}\noutput \"x\" { value = var.x }\n",
			}.Load(nil)
			if diags.HasErrors() {
				b.Fatal(diags)
			}
			for b.Loop() {
				for _, i := range Root(source.Index(loaded), tree.Inputs{}, map[string]function.Function{}, &secrets.Ledger{}).Instances("b") {
					i.Variable("x").Leaves()
					i.Variable("x").RootVariables()
				}
			}
		})
	}
}
