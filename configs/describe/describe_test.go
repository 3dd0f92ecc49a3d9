package describe

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestOutput(t *testing.T) {
	const x = `variable "x" { default = "base" }`
	for _, c := range []struct {
		name    string
		modules []string
		args    string
		want    string
	}{
		{"nothing", []string{""}, "", "This module has no variables and no outputs.\n"},
		{"default = null over a computed default is no default", []string{wrapper("", `variable "x" { default = null }`), wrapper("", `variable "x" { default = upper("a") }`), x}, "-no-origins", `Optional variables (1)

  x: any = upper("a")
      refined: default
      refined: default
`},
		{"a transforming argument reads a constant default below it", []string{wrapper("x = upper(var.x)", ""), x}, "-name=x", `Variable x
      type: any
      default: "base"

  In this module
    a.tf:2  transform: x = upper(var.x)

  In module.m
    b.tf:1  declared: x
    b.tf:1  default: "base"
`},
		{"but not a computed one", []string{wrapper("x = [var.x]", ""), wrapper("", `variable "x" { default = upper("a") }`), x}, "-no-origins", `Optional variables (1)

  x: any = upper("a")
      refined: default
      transformed to: [var.x]
      if the result is null: upper("a")
`},
		{"required with merge", []string{wrapper("", "variable \"x\" {\nrequired = true\nmerge = true\n}"), `variable "x" { default = { a = 1 } }`}, "-no-origins", `Required variables (1)

  x: any
      refined: merge, required
      merged over: { a = 1 }
`},
		{"a prefix", []string{wrapper("", `prefix = "p_"`), x}, "-name=p_* -no-origins", `Variable p_x
      type: any
      default: "base"

  In this module
    name below: x

  In module.m
    declared: x
    default: "base"
`},
		{"JSON syntax, forwarded by hand", []string{`{"variable": {"y": {}}, "module": {"m": {"x": "${var.y}"}}}`, ruled("", "var.x != 1")}, "-name=y", `Variable y
      type: any
      required: true

  In this module
    a.tf.json:1  declared: y
    a.tf.json:1  name below for module.m: x

  In module.m
    b.tf:1  declared: x
    b.tf:3  rule: var.x != 1
      message: "No."
`},
		{"a secret's rule in JSON syntax", []string{`{"variable": {"x": {"sensitive": true, "validation": {"condition": "${var.x != \"hunter2\"}", "error_message": "No."}}}}`}, "-no-origins", `Required variables (1)

  x: any
      secret: sensitive
      rule: (sensitive)
      message: "No."
`},
		{"a rule that reads another variable's secret", []string{`variable "y" { sensitive = true }` + "\n" + ruled("", `var.x || var.y != "hunter2"`)}, "-no-origins -name=x", `Variable x
      type: any
      required: true

  In this module
    declared: x
    rule: var.x || var.y != (sensitive)
      message: "No."
`},
		{"text stays text", []string{"variable \"x\" {\ndescription = \"# <b>\\u001b\"\ndefault = \"|\"\n}"}, "-markdown -no-origins -name=x", "## Variable `x`\n\n" +
			"*description:* # &lt;b&gt;\uFFFD<br>*type:* `any`<br>*default:* [see below](#long-1)\n\n" +
			"| Module | Step | Source |\n|---|---|---|\n| this module | declared | `x` |\n| this module | default | [see below](#long-2) |\n\n## Long types and values\n\n" +
			"<a id=\"long-1\"></a>\n`x`, default:\n\n```hcl\n\"|\"\n```\n\n<a id=\"long-2\"></a>\n`x`, default:\n\n```hcl\n\"|\"\n```\n"},

		{"two formats", []string{x}, "-json -markdown", "Invalid arguments: Choose one of -json and -markdown.\n\nFor more help on using this command, run:\n  tofu interface -help\n"},
		{"no file", []string{x}, "-diff=", "Invalid arguments: -diff needs the name of a file that -json wrote, or of a module's folder.\n\nFor more help on using this command, run:\n  tofu interface -help\n"},
		{"a pattern is no regular expression", []string{x}, "-name=.", "No such name: \".\" matches no variable or output of this module, and none that it fixes or leaves out. Did you mean \"x\"? In a pattern, * is any run of characters.\n"},
		{"an undeclared local", []string{"locals { size = 1 }\n" + wrapper("x = local.sise", ""), x}, "", "Reference to undeclared local value: This module has no local \"sise\". Did you mean \"size\"? Correct the name, or declare the local.\n"},
		{"a default reads what is fixed", []string{wrapper("y = 1", `variable "x" { default = var.y }`), x + "\nvariable \"y\" {}"}, "", "Reference to undeclared input variable: This module has no variable \"y\". It is not inherited: the wrapper fixes it at a.tf:2. To read that value here, put it in a local.\n"},
		{"a secret of the wrong type", []string{wrapper("x = { hunter2 = [] }", ""), "variable \"x\" {\ntype = map(string)\nsensitive = true\n}"}, "", "Invalid value for input variable: The value of \"x\" in module.m does not suit the variable \"x\", declared at b.tf:1. No call of this module can work until that argument is changed.\n"},
	} {
		got, _ := execute(chain(t, c.modules...), strings.Fields(c.args)...)
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s:\n%s", c.name, diff)
		}
	}
}

func TestRequired(t *testing.T) {
	null := `variable "x" { default = null }`
	for _, c := range []struct {
		name    string
		modules []string
		want    bool
	}{
		{"a rule through a local", []string{"locals { ok = var.x != null }\n" + ruled("default = null", "local.ok")}, true},
		{"a rule that fails on null", []string{ruled("default = null", `upper(var.x) == "A"`)}, true},
		{"a rule that another variable can satisfy", []string{"variable \"y\" {}\n" + ruled("default = null", `var.y || upper(var.x) == "A"`)}, false},
		{"a rule with an unknown function", []string{ruled("default = null", "provider::a::b(var.x)")}, false},
		{"a rule that reads a file", []string{ruled(`default = "a"`, `file(var.x) == "b"`)}, false},
		{"a local that needs itself", []string{"locals { ok = local.ok && var.x }\n" + ruled("default = true", "local.ok")}, false},
		{"null in a template", []string{wrapper(`x = "${var.x}-${var.y}"`, ""), null + "\nvariable \"y\" {}"}, true},
		{"null handed to a variable that refuses it", []string{null + "\nmodule \"m\" { x = var.x }", `variable "x" { nullable = false }`}, true},
		{"super", []string{wrapper("", `variable "x" { default = upper(super) }`), ruled(`default = "a"`, `var.x == "a"`)}, true},
		{"a call with one instance", []string{wrapper("count = 1", ""), ruled("default = 0", "var.x > 0")}, true},
		{"a call with none", []string{wrapper("for_each = {}", ""), ruled("default = 0", "var.x > 0")}, false},
		{"a call that may be disabled", []string{wrapper("lifecycle { enabled = path.root == \"\" }", ""), ruled("default = 0", "var.x > 0")}, false},
	} {
		text, _ := execute(chain(t, c.modules...), "-json")
		in, err := parse([]byte(text))
		if err != nil || in.Variables["x"].Required != c.want {
			t.Errorf("%s: want required = %t, got %s", c.name, c.want, text)
		}
	}
}

func TestNewNeedsOnlyTheModule(t *testing.T) {
	m := chain(t, wrapper("x = 1", ""), `variable "x" {}`)
	in, err := New(m.Module, m.Sources())
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff("Fixed arguments (1)\n\n  x = 1\n      origin: a.tf:2 (module.m)\n", in.Text(80)); diff != "" {
		t.Error(diff)
	}
}
