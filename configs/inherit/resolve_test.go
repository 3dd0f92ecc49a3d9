package inherit

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/report"
)

func testBase() *Module {
	m := &Module{Variables: map[string]*Variable{}, Outputs: map[string]*Output{}}
	for i, v := range []*Variable{
		{Name: "name", Type: cty.String},
		{Name: "subnet_a", Type: cty.String, Default: cty.StringVal("a"), Nullable: true},
		{Name: "each", Type: cty.Object(map[string]cty.Type{"a": cty.String, "b": cty.String}), Default: cty.NullVal(cty.DynamicPseudoType), Nullable: true},
		{Name: "key", Type: cty.Map(cty.String), Default: cty.MapValEmpty(cty.String), Sensitive: true},
	} {
		v.DeclRange = hcl.Range{Filename: "base.tf", Start: hcl.Pos{Line: i + 1}}
		m.Variables[v.Name] = v
	}
	m.Outputs["id"] = &Output{Name: "id", Sensitive: true, DeclRange: hcl.Range{Filename: "base.tf", Start: hcl.Pos{Line: 9}}}
	return m
}

// wrap resolves a wrapper with a call of testBase for each body, in HCL or JSON.
func wrap(t *testing.T, bodies ...string) (*Module, hcl.Diagnostics) {
	t.Helper()
	m := &Module{Variables: map[string]*Variable{}, Outputs: map[string]*Output{}}
	var diags hcl.Diagnostics
	for i, body := range bodies {
		name, parse := string(rune('a'+i)), hclparse.NewParser().ParseHCL
		if strings.HasPrefix(body, "{") {
			parse = hclparse.NewParser().ParseJSON
		}
		file, parseDiags := parse([]byte(body), name+".tf")
		if parseDiags.HasErrors() {
			t.Fatal(parseDiags)
		}
		c, moreDiags := DecodeCall(name, file.Body)
		c.Base = testBase()
		m.Calls, diags = append(m.Calls, c), diags.Extend(moreDiags)
	}
	if diags = diags.Extend(m.CheckCycles()); diags.HasErrors() {
		return m, diags
	}
	return m, m.Resolve(false, []string{"for_each"})
}

func inherits(content string) string {
	return "inherits {\n" + content + "\n}"
}

func TestDiagnostics(t *testing.T) {
	for _, c := range []struct{ body, want string }{
		{"inherits {}\ninherits {}", `a.tf:2: Duplicate inherits block: This module block already has an inherits block at a.tf:1. Combine the two.`},
		{inherits("output \"id\" {}\noutput \"id\" {}"), `a.tf:3: Duplicate nested block: The output "id" is already refined at a.tf:2. Combine the two blocks.`},
		{inherits(`variables = var.x`), `a.tf:2: Constant required: The variables argument is read before any value is known. Write it as a list of quoted names or patterns, such as ["name", "subnet_*"].`},
		{inherits(`outputs = [id]`), `a.tf:2: Constant required: The names in outputs are strings. Write "id", with the quotes.`},
		{inherits(`outputs = [null]`), `a.tf:2: Unsuitable value type: The outputs argument needs a string here.`},
		{inherits(`prefix = lower("A")`), `a.tf:2: Constant required: The prefix argument is read before any value is known, so it cannot refer to anything or call a function. Write the value out.`},
		{`{"inherits": {"prefix": "${var.x}"}}`, `a.tf:1: Constant required: The prefix argument is read before any value is known, so it cannot refer to anything or call a function. Write the value out.`},
		{inherits(`prefix = "1."`), `a.tf:2: Invalid prefix: No name that starts with "1." is a legal variable name. A prefix starts with a letter or underscore, and holds only letters, digits, underscores and dashes.`},
		{inherits(`prefix = "for_"`), `a.tf:2: Invalid prefix: With this prefix the variable "each", declared at base.tf:3, would be named "for_each", which is reserved inside module blocks. Choose another prefix, or add "each" to except_variables.`},
		{inherits(`except_variables = ["subnt_*"]`), `a.tf:2: Name matches nothing in the base: "subnt_*" matches no variable of module.a, which is called at a.tf:1. Did you mean "subnet_*"? Correct it or remove it.`},
		{`{"inherits": {"prefix": "x_", "outputs": ["x_id"]}}`, `a.tf:1: Name matches nothing in the base: "x_id" matches no output of module.a, which is called at a.tf:1. Names here are the base's, without the prefix. Did you mean "id"? Correct it or remove it.`},
		{inherits(`variables = []`), `a.tf:1: Required variable neither inherited nor set: module.a requires the variable "name", declared at base.tf:1, and this leaves it out. Set it in the module block, or add "name" to variables.`},
		{inherits(`except_variables = ["n*"]`), `a.tf:2: Required variable neither inherited nor set: module.a requires the variable "name", declared at base.tf:1, and this leaves it out. Set it in the module block, or change "n*" in except_variables.`},
		{inherits(`variable "nam" {}`), `a.tf:2: Nested block for a variable that is not inherited: module.a, which is called at a.tf:1, has no variable "nam". Did you mean "name"? Correct the name or remove this block.` +
			` If the base has renamed it, also add previous_names = ["nam"], so that your callers can keep that name.`},
		{"name = 1\n" + inherits(`variable "name" {}`), `a.tf:3: Nested block for a variable that is not inherited: The variable "name" is fixed by the argument at a.tf:1. Remove this block, or remove that argument to inherit the variable.`},
		{inherits("except_variables = [\"key\"]\nvariable \"key\" {}"), `a.tf:3: Nested block for a variable that is not inherited: The variable "key" is left out at a.tf:2. Remove this block, or change "key" in except_variables.`},
		{inherits("outputs = []\noutput \"id\" {}"), `a.tf:3: Nested block for an output that is not inherited: The output "id" is left out at a.tf:1. Remove this block, or add "id" to outputs.`},
		{inherits(`variable "name" { const = true }`), `a.tf:2: Argument cannot be refined: An inherited variable keeps the base's "const" argument. Remove this one or, to have your own, declare a top-level variable and pass it to the base.`},
		{inherits(`output "id" { sensitive = false }`), `a.tf:2: Cannot remove sensitivity: This name, declared at base.tf:9, is sensitive in the base, and a wrapper cannot expose it. Remove this argument.`},
		{inherits(`variable "name" { deprecated = " " }`), "a.tf:2: Invalid `deprecated` value: The \"deprecated\" argument must not be empty. Say what to use instead."},
		{inherits(`variable "name" { default = null }`), `a.tf:2: Invalid default value for variable: This default does not suit the variable "name", declared at base.tf:1. Change it to match that declaration. It is null, and the variable has nullable = false.`},
		{inherits(`variable "each" { default = { a = 1 } }`), `a.tf:2: Invalid default value for variable: This default does not suit the variable "each", declared at base.tf:3. Change it to match that declaration. It does not fit the type: attribute "b" is required.`},
		{inherits(`variable "key" { default = { hunter2 = [] } }`), `a.tf:2: Invalid default value for variable: This default does not suit the variable "key", declared at base.tf:4. Change it to match that declaration. It does not fit the type: string required at [*].`},
		{inherits(`variable "name" { merge = true }`), `a.tf:2: Variable cannot be merged: Only maps and objects merge, and the type of "name", declared at base.tf:1, is string. Remove merge: the caller's value then replaces the default.`},
		{inherits(`variable "each" { element_default = {} }`), `a.tf:2: Variable has no elements: element_default is for maps, lists and sets, and the type of "each", declared at base.tf:3, is object. Use default instead.`},
		{inherits(`variable "name" { default = var.name }`), `a.tf:2: Cycle in computed defaults: A default is ordered after all that it reads, even when the caller gives a value, and these need each other: var.name needs var.name (a.tf:2) Remove one of these references, for example by making a default constant.`},
	} {
		_, diags := wrap(t, c.body)
		if diff := cmp.Diff([]string{c.want}, summarize(diags)); diff != "" {
			t.Errorf("%s\n%s", c.body, diff)
		}
	}
}

func summarize(diags hcl.Diagnostics) []string {
	var lines []string
	for _, diag := range diags {
		place := report.Place(*diag.Subject)
		lines = append(lines, fmt.Sprintf("%s: %s: %s", place, diag.Summary, strings.Join(strings.Fields(diag.Detail), " ")))
	}
	return lines
}

func TestWhoProvidesASharedVariable(t *testing.T) {
	const reader = "name = lower(var.name)\n" + "inherits {\nvariables = [\"name\"]\noutputs = []\n}"
	m, diags := wrap(t, reader, "inherits {}")
	if diags.HasErrors() || m.Variables["name"].Call.Name != "b" {
		t.Errorf("a later call that simply inherits it must provide it: %v", diags)
	}
	_, diags = wrap(t, reader, reader)
	if len(diags) != 1 || !strings.Contains(diags[0].Detail, "both read var.name, and nothing else provides it") {
		t.Errorf("two calls that transform it must clash: %v", diags)
	}
}

func TestIncompleteMergedDefaultLeavesVariableRequired(t *testing.T) {
	m, diags := wrap(t, inherits("variable \"each\" {\ndefault = { a = 1 }\nmerge = true\n}"))
	if diags.HasErrors() || !m.Variables["each"].Required() {
		t.Errorf("default is %#v: %v", m.Variables["each"].Default, diags)
	}
}
