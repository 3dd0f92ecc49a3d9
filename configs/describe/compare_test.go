package describe

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"nigari/configs/internal/treetest"
)

func TestDiff(t *testing.T) {
	const x, y = `variable "x" { default = 1 }`, "\nvariable \"y\" { default = 2 }"
	const breaks, plan, none = "Can break a caller (1)\n  ", "Can change a plan (1)\n  ", "The interface has not changed.\n"
	const weakens = "Weakens a safeguard (1)\n  "
	plain, typed := wrapper("", ""), func(ty string) []string { return []string{`variable "x" { type = ` + ty + ` }`} }
	for _, c := range []struct {
		name          string
		before, after []string
		want          string
	}{
		{"fixed", []string{plain, x}, []string{wrapper("x = 2", ""), x}, breaks + "var.x  now fixed: 2\n"},
		{"left out", []string{plain, x}, []string{wrapper("", "variables = []"), x}, breaks + "var.x  now left out: 1\n"},
		{"no longer fixed", []string{wrapper("x = 2", ""), x}, []string{plain, x}, weakens + "var.x  no longer fixed: was 2; callers can now set it (default: 1)\n"},
		{"fixed in place of left out", []string{wrapper("", "variables = []"), x}, []string{wrapper("x = 2", ""), x}, plan + "var.x  now fixed: 1 -> 2\n"},
		{"required", []string{plain, x}, []string{wrapper("", `variable "x" { required = true }`), x}, breaks + "var.x  now required\n"},
		{"nullable", []string{plain, x}, []string{wrapper("", `variable "x" { nullable = false }`), x}, breaks + "var.x  no longer nullable\n"},
		{"a transforming argument", []string{plain, x}, []string{wrapper("x = var.x + 1", ""), x}, plan + "var.x  transforming argument added: var.x + 1\n"},
		{"a local", []string{"locals { n = 1 }\n" + wrapper("x = var.x + local.n", ""), x}, []string{"locals { n = 2 }\n" + wrapper("x = var.x + local.n", ""), x}, plan + "var.x  local.n: 1 -> 2\n"},
		{"super", []string{wrapper("", `variable "x" { default = super + 1 }`), x}, []string{wrapper("", `variable "x" { default = super + 1 }`), `variable "x" { default = 5 }`}, plan + "var.x  super: 1 -> 5\n"},
		{"a default that is replaced", []string{wrapper("", `variable "x" { default = 3 }`), x}, []string{wrapper("", `variable "x" { default = 3 }`), `variable "x" { default = 5 }`}, none},
		{"layout", []string{wrapper("x = { a = var.x, b = [1, 2] }", ""), x}, []string{wrapper("x = {\na=var.x # why\nb = [\n1,\n2,\n]\n}", ""), x}, none},
		{"space in a string", []string{wrapper(`x = "a b${var.x}"`, ""), x}, []string{wrapper(`x = "a  b${var.x}"`, ""), x}, plan + `var.x  transforming argument: "a b${var.x}" -> "a  b${var.x}"` + "\n"},
		{"one more layer", []string{plain, x}, []string{plain, plain, x}, none},
		{"two names swapped", []string{plain, `variable "x" {}` + "\n" + `variable "y" {}`}, []string{wrapper("", "variable \"x\" { name = \"y\" }\nvariable \"y\" { name = \"x\" }"), `variable "x" {}` + "\n" + `variable "y" {}`},
			"Can change a plan (2)\n  var.x  name in the base: x -> y\n  var.y  name in the base: y -> x\n"},
		{"copies give way to inherits", []string{x + "\nmodule \"m\" {\nx = var.x\ny = 3\n}", ruled("default = 1", "var.x > 0") + y}, []string{wrapper("y = 3", ""), ruled("default = 1", "var.x > 0") + y},
			none + "\nNot compared\n  What the call module.m fixes or leaves out, since only one of the two\n    inherits through it.\n"},
		{"a rule", []string{ruled("", "var.x > 0")}, []string{ruled("", "var.x > 1")}, weakens + "var.x  rule: var.x > 0 -> var.x > 1\n"},
		{"a new spelling", []string{`output "vpc_id" {}`}, []string{`output "vpc_ids" {}`},
			breaks + "output.vpc_id  removed, and perhaps renamed to vpc_ids\n\nNewly offered (1)\n  output.vpc_ids  added\n"},
		{"a new name", []string{`variable "cluster_name" { description = "Its name." }`}, []string{`variable "name" { description = "Its name." }`},
			"Can break a caller (2)\n  var.cluster_name  removed, and perhaps renamed to name\n  var.name  new and required: any\n"},
		{"an attribute", typed("object({ a = optional(string) })"), typed("object({ a = string })"), breaks + "var.x  now requiring attribute .a\n"},
		{"a kind of collection", typed("list(string)"), typed("set(string)"), breaks + "var.x  type: list(string) -> set(string)\n"},
		{"a long value", []string{`variable "x" { default = "` + strings.Repeat("é", 90) + `1" }`}, []string{`variable "x" { default = "` + strings.Repeat("é", 90) + `2" }`},
			plan + "var.x  default:\n      …" + strings.Repeat("é", 32) + `1" -> …` + strings.Repeat("é", 32) + "2\"\n"},
		{"an output's shape", []string{plain, `output "o" {}`}, []string{wrapper("count = 1", ""), `output "o" {}`}, breaks + "output.o  shape: the base's value -> a list of the base's value\n\n" + plan + "this module  edited module.m\n"},
	} {
		file := filepath.Join(t.TempDir(), "before.json")
		before, _ := execute(chain(t, c.before...), "-json")
		// As an editor on Windows would save it.
		if err := os.WriteFile(file, []byte("\ufeff"+strings.ReplaceAll(before, "\n", "\r\n")), 0o644); err != nil {
			t.Fatal(err)
		}
		got, status := execute(chain(t, c.after...), "-diff="+file)
		if diff := cmp.Diff(c.want, got); diff != "" || (status == 0) != strings.HasPrefix(c.want, none) || status == 1 {
			t.Errorf("%s: status %d\n%s", c.name, status, diff)
		}
	}
}

func TestForeignFiles(t *testing.T) {
	const lacks = `it lacks one of "format_version", "variables", "fixed" and "outputs"`
	withType := func(text string) string {
		return `{"format_version": "1.1", "variables": {"x": {"type": "` + text + `"}}, "fixed": {}, "outputs": {}}`
	}
	for text, want := range map[string]string{
		"":              "it is empty",
		"\xff\xfe{\x00": "it is saved as UTF-16, as by > in Windows PowerShell. Save it as UTF-8",
		"## Variables":  "it is not JSON",
		`{"format_version": "1.2", "variables": {}, "fixed": {}, "outputs": {}, "modules": {}}`:                             "one of its fields has the wrong type",
		`{"format_version": "1.2", "variables": {}, "fixed": {}, "outputs": {}, "modules": {"": {"resources": {"x": {}}}}}`: "one of its fields has the wrong type",
		"[]":                         lacks,
		strings.Repeat("[", 100_000): errTooDeep.Error(),
		withType(strings.Repeat("list(", 501) + "any" + strings.Repeat(")", 501)):                errTooDeep.Error(),
		withType(strings.Repeat("!", 30_000) + "any"):                                            errTooDeep.Error(),
		withType(`\"` + strings.Repeat("%{if a}", 30_000)):                                       errTooDeep.Error(),
		`{"format_version": "1.1", "changes": []}`:                                               lacks,
		`{"format_version": "2.0", "variables": {}, "fixed": {}, "outputs": {}}`:                 `its format_version is "2.0", and this release reads 1.x`,
		`{"format_version": "1.0", "variables": {"x": null}, "fixed": {}, "outputs": {}}`:        "one of its fields has the wrong type",
		`{"format_version": "1.0", "variables": {"x": {"type": 1}}, "fixed": {}, "outputs": {}}`: "one of its fields has the wrong type",
	} {
		if _, err := parse([]byte(text)); err == nil || err.Error() != want {
			t.Errorf("%.100q: got %v, want %s", text, err, want)
		}
	}
}

// TestEveryKindOfStepIsCompared fails for a new kind until it has an example, and -diff lists that example's change.
func TestEveryKindOfStepIsCompared(t *testing.T) {
	for _, example := range treetest.Examples(t) {
		base := "variable \"x\" {\ntype = " + example.BaseType + "\ndefault = " + example.BaseDefault + "\n}"
		file := filepath.Join(t.TempDir(), "before.json")
		before, _ := execute(chain(t, wrapper("", ""), base), "-json")
		if err := os.WriteFile(file, []byte(before), 0o644); err != nil {
			t.Fatal(err)
		}
		after := wrapper(example.Argument, "variable \"x\" {\n"+example.Nested+"\n}")
		if got, status := execute(chain(t, after, base), "-diff="+file); status != 2 || !strings.Contains(got, "  var.x  ") {
			t.Errorf("%s%s is not listed. See valueEffects.\n%s", example.Nested, example.Argument, got)
		}
	}
}

func TestTwoCallsWithholdOneName(t *testing.T) {
	a, b := &withheld{Module: "module.a"}, &withheld{Module: "module.b"}
	paired := pairWithheld([]map[string]*withheld{{"x": b}}, []map[string]*withheld{{"x": a}, {"x": b}})
	if len(paired.before) != 1 || paired.before["module.b.x"] != b || paired.after["module.b.x"] != b || paired.after["x"] != a {
		t.Errorf("got %v and %v", paired.before, paired.after)
	}
}
