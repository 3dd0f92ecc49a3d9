package source

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/internal/treetest"
	"nigari/configs/secrets"
)

const base = `variable "x" { default = 1 }
variable "key" {
  default   = ""
  sensitive = true
}
output "id" { value = 1 }
`

// calling returns a module that calls base. A semicolon stands for a line break.
func calling(t *testing.T, arguments, rest string) *Module {
	t.Helper()
	text := strings.ReplaceAll(`module "b" {;source = "./base";`+arguments+";};"+rest+";", ";", "\n")
	return Index(treetest.Files{"main.tf": text, "base/main.tf": base}.Must(t))
}

func TestCarried(t *testing.T) {
	for _, c := range []struct {
		argument, name string
		transformed    bool
	}{
		{`var.y`, "y", false},
		{`("${var.y}")`, "y", false},
		{`var.y.z`, "", false},
		{`"a${var.y}"`, "", false},
		{`[var.x]`, "x", true},
		{`local.outer`, "x", true},
		{`local.loop`, "", false},
	} {
		m := calling(t, "x = "+c.argument, "locals {;outer = local.inner;inner = var.x;loop = local.loop;}")
		if name, transformed := m.Carried(m.Called["b"].Arguments["x"]); name != c.name || transformed != c.transformed {
			t.Errorf("%s: got %q, %t", c.argument, name, transformed)
		}
	}
}

func TestBareInJSON(t *testing.T) {
	for text, want := range map[string]bool{`"${var.y}"`: true, `"a${var.y}"`: false, `["${var.y}"]`: false, `"var.y"`: false} {
		m := Index(treetest.Files{"main.tf.json": `{"locals": {"a": ` + text + `}}`}.Must(t))
		if got := Bare(m.Locals["a"]) != nil; got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}

func TestSecrets(t *testing.T) {
	const v = `variable "v" { default = "hunter2" }`
	for name, c := range map[string]struct {
		arguments, rest string
		secret          bool
	}{
		"handed to a public variable": {"x = var.v", v, false},
		"handed to a secret variable": {"key = var.v", v, true},
		"through a local":             {"key = local.l", v + ";locals { l = var.v }", true},
		"through for_each":            {"for_each = var.v;key = each.value", v, true},
		"only the key of for_each":    {"for_each = var.v;key = each.key", v, false},
		"marked in the call":          {"x = sensitive(var.v)", v, true},
		"a public attribute of from":  {"arguments { from = [{ x = var.v }] }", v, false},
		"a secret attribute of from":  {"arguments { from = [{ key = var.v }] }", v, true},
		"all of from":                 {"arguments { from = var.v }", v, true},
		"in a computed default":       {`inherits {;variable "key" { default = var.v };}`, v, true},
		"the default of an attribute": {"key = var.v", `variable "v" { type = object({ a = optional(string, "hunter2") }) }`, true},
	} {
		m := calling(t, c.arguments, c.rest)
		var ledger secrets.Ledger
		m.RecordSecrets(&ledger)
		text := m.Files[0].Bytes
		blanked := ledger.Blank(text, hcl.Range{Filename: "main.tf", End: hcl.Pos{Byte: len(text)}}, hcl.Range{})
		hidden := blanked != nil && !strings.Contains(blanked.Code, "hunter2")
		if got := m.IsSecret(m.Variables["v"]); got != c.secret || hidden != c.secret {
			t.Errorf("%s: secret is %t, and hidden is %t", name, got, hidden)
		}
	}
}

func TestCheckReferences(t *testing.T) {
	const declared = `variable "size" {};resource "t" "r" {};data "t" "d" {};locals { l = 1 };`
	for expression, want := range map[string]string{
		`[var.size, local.l, t.r.id, data.t.d.id, module.b.id, path.module]`: "",
		`try(module.b.gone, 1)`: "",
		`var.siez`:              `This module has no variable "siez". Did you mean "size"? Correct the name, or declare the variable.`,
		`local.absent`:          `This module has no local "absent". Correct the name, or declare the local.`,
		`module.absent.id`:      `This module has no call "absent". Correct the name, or declare the call.`,
		`data.other.absent.id`:  `This module has no data block "other.absent". Correct the name, or declare the data block.`,
		`upper(module.b.gone)`:  `module.b has no output "gone". Correct the name, or remove this reference.`,
		`each.key`:              "Only the arguments of a block with for_each can read each. Add for_each, or remove this reference.",
		`word`:                  "word names nothing in this module. Write var.word for a variable, local.word for a local, or quotes for a string.",
	} {
		got := ""
		for _, diag := range calling(t, "", declared+`output "o" { value = `+expression+" }").CheckReferences() {
			got += diag.Detail
		}
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", expression, got, want)
		}
	}
}

func TestOneLine(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  a = 1 # one\n  b = [\n2,\n]\n}": "{ a = 1, b = [2] }",
		"{\nfor k in x :\nk => 1\n}":          "{ for k in x : k => 1 }",
		"f(\r\n1, /* c */ 2)":                 "f(1, 2)",
	} {
		if got := OneLine(text); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestNormal(t *testing.T) {
	for other, same := range map[string]bool{
		"var.b>local.a # why": true,
		"var.b > local.b":     false,
		"var.a > local.a":     false,
		"var.b >= local.a":    false,
	} {
		if got := Normal("var.a > local.a", "a") == Normal(other, "b"); got != same {
			t.Errorf("%s: got %t", other, got)
		}
	}
}

func TestShorten(t *testing.T) {
	for _, c := range [][4]string{
		{"short", "texts", "short", "texts"},
		{"äbcdefghijkl", "Äbcdefghijkl", "äbcdefgh…", "Äbcdefgh…"},
		{"0123456789-a-0123456789", "0123456789-b-0123456789", "…89-a-01…", "…89-b-01…"},
	} {
		if a, b := Shorten(c[0], c[1], 9); a != c[2] || b != c[3] {
			t.Errorf("%q: got %q, %q", c[:2], a, b)
		}
	}
}

func TestPrintable(t *testing.T) {
	if got := Printable("a\x1b[2J\tb\r\n"); got != "a\ufffd[2J\tb\n" {
		t.Errorf("got %q", got)
	}
}
