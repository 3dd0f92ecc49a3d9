package collapse

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"nigari/configs/internal/source"
	"nigari/configs/internal/treetest"
	"nigari/configs/tree"
)

const flagLine = "terraform { experiments = [module_inherits] }\n"

func testHost(files treetest.Files) tree.Host {
	return tree.Host{Load: files.Load, Functions: map[string]function.Function{"upper": stdlib.UpperFunc}, Columns: 200}
}

// collapsed returns the wrapper, and the files as the command would leave them.
func collapsed(t *testing.T, files treetest.Files, args ...string) (*wrapper, treetest.Files) {
	t.Helper()
	must := func(diags hcl.Diagnostics) {
		t.Helper()
		if diags.HasErrors() {
			t.Fatal(diags)
		}
	}
	opts, diags := parseOptions(testHost(files), args)
	must(diags)
	w, diags := choose(source.Index(files.Must(t)), opts)
	must(diags)
	w.compare()
	changed, _, diags := w.rewriteUntilEqual()
	must(diags)
	result := treetest.Files{}
	for name, text := range files {
		result[name] = text
	}
	for _, f := range changed {
		result[f.name] = string(f.bytes())
	}
	return w, result
}

// printed returns what the command prints, followed by its diagnostics.
func printed(t *testing.T, files treetest.Files, args ...string) string {
	t.Chdir(t.TempDir())
	var out strings.Builder
	host := testHost(files)
	host.Stdout = &out
	_, diags := Command.Run(host, args)
	for _, diag := range diags {
		out.WriteString(diag.Summary + ": " + diag.Detail + "\n")
	}
	return out.String()
}

func oneLine(text string) string {
	return strings.Join(strings.Fields(text), " ")
}

// inheritsBody returns what is in the last inherits block of a file that ends with its call.
func inheritsBody(text string) string {
	text = oneLine(text)
	_, body, _ := strings.Cut(text[max(strings.LastIndex(text, "inherits {"), 0):], "inherits {")
	return strings.TrimSpace(strings.TrimSuffix(body, "} }"))
}

func rule(condition string) string {
	return ";validation {;condition = " + condition + `;error_message = "No.";}`
}

// lines lets a table write a line break as a semicolon.
func lines(text string) string {
	return strings.ReplaceAll(text, ";", "\n") + "\n"
}

func TestVariable(t *testing.T) {
	const null = "it accepts null, and the base's has nullable = false; "
	const strict = `default = "x";nullable = false`
	for name, c := range map[string]struct {
		own, base, call, beside string
		option                  string
		nested, kept            string
	}{
		"equal":             {own: "default = 1", base: "default = 1"},
		"equal once typed":  {own: `type = string;default = "1"`, base: "type = string;default = 1"},
		"no description":    {base: `description = "B."`},
		"another default":   {own: "default = 2", base: "default = 1", nested: "default = 2"},
		"required":          {base: "default = 1", nested: "required = true"},
		"refuses null":      {own: strict, base: `default = "x"`, nested: "nullable = false"},
		"sensitive":         {own: "sensitive = true", nested: "sensitive = true"},
		"a narrower type":   {own: "type = list(string)", base: "type = any", nested: "type = list(string)"},
		"the base's rule":   {own: rule("var.x > 0"), base: rule("var.x>0")},
		"a rule of its own": {own: rule("var.x > 1"), nested: `validation { condition = var.x > 1 error_message = "No." }`},
		"a rule and count": {own: rule("var.x"), base: rule("var.x"), call: "count = 1",
			nested: `validation { condition = var.x error_message = "No." }`},

		"own description":         {own: `description = "A."`, base: `description = "B."`, nested: `description = "A."`},
		"the base's description":  {own: `description = "A."`, base: `description = "B."`, option: "-descriptions=base"},
		"the only description":    {own: `description = "A."`, option: "-descriptions=base", nested: `description = "A."`},
		"description and default": {own: `description = "A.";default = 1`, base: `description = "B."`, option: "-descriptions=base", nested: "default = 1"},

		"another type":     {own: "type = string", base: "type = number", kept: "its type is string, and the base's is number"},
		"less secret":      {base: "sensitive = true", kept: "the base's is sensitive and this one is not"},
		"read by a source": {beside: `module "c" { source = var.x }`, kept: "the module source at beside.tf:1 reads it before the base is installed"},
		"a default that the base refuses": {own: "default = 0", base: rule("var.x > 0"),
			kept: "its default breaks a rule of the base, which validate refuses in a nested block"},

		"null, the same default": {own: `default = "x"`, base: strict},
		"null, a null default":   {own: "default = null", base: strict},
		"null, both required":    {base: "nullable = false"},
		"null, with count":       {own: "default = null", base: strict, call: "count = 0"},
		"null, a rule allows it": {own: "default = null" + rule(`var.x != "y"`), base: strict,
			nested: `validation { condition = var.x != "y" error_message = "No." }`},
		"null, a rule refuses it": {own: `default = "x"` + rule(`upper(var.x) != ""`), base: strict,
			kept: null + "the rule at variables.tf:3 would check the base's default in place of the null"},
		"null, a rule refuses the default": {own: "default = null" + rule(`var.x != "x"`), base: strict,
			kept: null + "the rule at variables.tf:3 would check the base's default in place of the null"},
		"null, read elsewhere": {own: "default = null", base: strict, beside: "locals { y = var.x }",
			kept: null + "the expression at beside.tf:1 would no longer see the null"},
		"null, another default": {own: `default = "y"`, base: strict, kept: null + "null gets the base's default, and would get this one's"},
		"null, required":        {base: strict, kept: null + "null gets the base's default, and would be refused"},
		"null, no default below": {own: "default = 1", base: "nullable = false",
			kept: null + "the base refuses null, since it has no default"},
		"null, required with count": {base: "nullable = false", call: "count = 0",
			kept: null + "null would be refused even while the call has no instance"},
		"null, sensitive": {own: "default = null;sensitive = true", base: strict, kept: null + "the base's default would become sensitive"},
	} {
		t.Run(name, func(t *testing.T) {
			w, result := collapsed(t, treetest.Files{
				"main.tf":      lines(`module "b" {;source = "./base";x = var.x;` + c.call + ";}"),
				"variables.tf": lines(`variable "x" {;` + c.own + ";}"),
				"beside.tf":    c.beside,
				"base/main.tf": lines(`variable "x" {;` + c.base + ";}"),
			}, strings.Fields(c.option)...)
			want := ""
			if c.nested != "" {
				want = `variable "x" { ` + c.nested + " }"
			}
			if kept, got := w.copies[0].kept, inheritsBody(result["main.tf"]); kept != c.kept || got != want {
				t.Errorf("kept for %q, with %q\n   want %q, with %q", kept, got, c.kept, want)
			}
			if gone := result["variables.tf"] == ""; gone != (c.kept == "") {
				t.Errorf("the copy is gone: %t", gone)
			}
		})
	}
}

func TestOutput(t *testing.T) {
	for name, c := range map[string]struct{ output, call, want, kept string }{
		"passed on":  {output: `"id" {;value = module.b.id`},
		"count":      {output: `"id" {;value = module.b[*].id`, call: "count = 2"},
		"for_each":   {output: `"id" {;value = { for k, m in module.b : k => m.id }`, call: "for_each = {}"},
		"renamed":    {output: `"key" {;value = module.b.id`, want: `output "id" { name = "key" }`},
		"sensitive":  {output: `"id" {;value = module.b.id;sensitive = true`, want: `output "id" { sensitive = true }`},
		"depends_on": {output: `"id" {;value = module.b.id;depends_on = []`, kept: "it has depends_on"},
		"enabled": {output: `"id" {;value = module.b.id`, call: "lifecycle { enabled = true }",
			kept: "it fails while the call is disabled, where an inherited output is null"},
	} {
		t.Run(name, func(t *testing.T) {
			w, result := collapsed(t, treetest.Files{
				"main.tf":      lines(`module "b" {;source = "./base";` + c.call + ";}"),
				"outputs.tf":   lines("output " + c.output + ";}"),
				"base/main.tf": `output "id" { value = 1 }`,
			})
			if kept, got := w.copies[0].kept, inheritsBody(result["main.tf"]); kept != c.kept || got != c.want {
				t.Errorf("kept for %q, with %q\n   want %q, with %q", kept, got, c.kept, c.want)
			}
		})
	}
}

func TestEitherOrder(t *testing.T) {
	const base = `variable "own" {};variable "tags" { default = 1 };output "id" { value = 1 };output "on" { value = 1 }`
	for name, c := range map[string]struct{ a, b, rest string }{
		"each passes on an output that both have": {rest: `output "id" { value = module.a.id };output "on" { value = module.b.on }`},
		"an output has the name of the other's":   {rest: `output "id" { value = module.a.on };output "on" { value = module.b.id }`},
		"both transform one variable":             {"tags = [var.tags]", "tags = [var.tags, 1]", `variable "tags" { default = 1 }`},
		"one transforms, and one hands on":        {"tags = [var.tags]", "tags = var.tags", `variable "tags" { default = 1 }`},
	} {
		for _, order := range [][]string{{"module.a", "module.b"}, {"module.b", "module.a"}} {
			t.Run(name+", first "+order[0], func(t *testing.T) {
				files := treetest.Files{
					"main.tf":      lines(`module "a" {;source = "./base";own = var.a;` + c.a + `;};module "b" {;source = "./base";own = var.b;` + c.b + ";}"),
					"copies.tf":    lines(`variable "a" {};variable "b" {};` + c.rest),
					"base/main.tf": lines(base),
				}
				for _, call := range order {
					_, files = collapsed(t, files, call)
				}
				if files["copies.tf"] != "" {
					t.Errorf("these are left:\n%s", files["copies.tf"])
				}
			})
		}
	}
}

func TestRewrite(t *testing.T) {
	const base = `# Sizes;variable "a" {};variable "b" { default = 1 };variable "c" { default = 1 };variable "d" { default = 1 }`
	for name, c := range map[string]struct{ before, after string }{
		"a prefix, and the shorter list": {
			`variable "p_a" {};variable "p_b" { default = 1 };variable "p_c" { default = 1 };` +
				`module "m" {;source = "./base";a = var.p_a;b = var.p_b;c = var.p_c;}`,
			flagLine + `;module "m" {;  source = "./base";;  inherits {;    prefix           = "p_";    except_variables = ["d"];  };}`,
		},
		"comments follow a drifted copy, and go with an equal one": {
			`# Copyright us;;# Sizes;;# Why a.;variable "a" {};;# Why b.;variable "b" { default = 2 };;# The call;;` +
				`module "m" {;source = "./base";a = var.a;b = var.b # audited;c = 1;d = 1;}`,
			`# Copyright us;;# The call;;` + flagLine + `;module "m" {;  source = "./base";  c      = 1;  d      = 1;;  inherits {;` +
				`    # Why b.;    # audited;    variable "b" { default = 2 };  };}`,
		},
		"a list of flags and an inherits block are extended": {
			`terraform { experiments = [matrix_function] };variable "b" { default = 2 };module "m" {;source = "./base";b = var.b;inherits {};}`,
			`terraform { experiments = [matrix_function, module_inherits] };module "m" {;  source = "./base";  inherits {;` +
				`    variable "b" { default = 2 };  };}`,
		},
	} {
		for saved, save := range map[string]func(string) string{
			"LF":   lines,
			"CRLF": func(text string) string { return byteOrderMark + strings.ReplaceAll(lines(text), "\n", "\r\n") },
		} {
			t.Run(name+", "+saved, func(t *testing.T) {
				_, result := collapsed(t, treetest.Files{"main.tf": save(c.before), "base/main.tf": lines(base)})
				if diff := cmp.Diff(save(c.after), result["main.tf"]); diff != "" {
					t.Error(diff)
				}
			})
		}
	}
}

func TestPrinted(t *testing.T) {
	const base = `variable "x" {;default = 1;description = "B.";};output "id" { value = 1 }`
	const call = `module "b" {;source = "./base";x = var.x;};`
	for name, c := range map[string]struct{ main, args, want string }{
		"a diff":   {call + `variable "x" { default = 2 }`, "", `-variable "x" { default = 2 }`},
		"a drift":  {call + `variable "x" { default = 2 }`, "", "kept in nested blocks (1) var.x default: 2 (base: 1)"},
		"a secret": {call + `variable "x" {;default = "hunter2";sensitive = true;}`, "", "var.x default: (sensitive) (base: (sensitive))"},
		"a hint":   {call + `variable "x" {;default = 1;description = "A.";}`, "", "With -descriptions=base, 1 nested block with only"},
		"a count":  {call + `variable "x" { description = "A." }`, "-descriptions=base", "The base's text replaces 1 description."},
		"a twin":   {`# Code generated by "tofu expand" from main.nigari.hcl. DO NOT EDIT.;` + call + `variable "x" {}`, "", "because main.tf is generated"},
		"done":     {`module "b" {;source = "./base";inherits {};}`, "", "Nothing to collapse: module.b has an inherits block already"},
		"another call would offer the name": {`module "a" {;source = "./base";inherits {};};module "b" { source = "./base" };` +
			`output "id" { value = module.b.id }`, "", `module.a would offer it too: add "id" to except_outputs in the block at main.tf:3`},

		"no wrapper":     {`module "b" { source = "./base" }`, "", "Module is no wrapper"},
		"two bases":      {call + `variable "x" {};module "c" {;source = "./base";x = var.x;}`, "", "tofu collapse module.c # 1 variable and 0 outputs"},
		"no such call":   {call + `variable "x" {}`, "module.c", "This module has no call module.c. It has: module.b"},
		"a wrong option": {"", "-descriptions=none", `-descriptions takes "own" or "base", not "none".`},
	} {
		t.Run(name, func(t *testing.T) {
			got := printed(t, treetest.Files{"main.tf": lines(c.main), "base/main.tf": lines(base)}, strings.Fields(c.args)...)
			if !strings.Contains(oneLine(got), c.want) || strings.Contains(got, "hunter2") {
				t.Errorf("want %q in:\n%s", c.want, got)
			}
		})
	}
}
