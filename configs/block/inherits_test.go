package block

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/report"
	"nigari/experiments"
)

// call parses the body of a module block, in native or JSON syntax.
func call(t *testing.T, source string) hcl.Body {
	t.Helper()
	parse := hclparse.NewParser().ParseHCL
	if strings.HasPrefix(source, "{") {
		parse = hclparse.NewParser().ParseJSON
	}
	file, diags := parse([]byte(source), "w.tf")
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return file.Body
}

func decoded(t *testing.T, source string) *Inherits {
	t.Helper()
	b, _, diags := Decode(call(t, source))
	if len(diags) > 0 {
		t.Fatal(diags)
	}
	return b
}

// inherits puts its content on line 2, and variable on line 3.
func inherits(content string) string { return "inherits {\n" + content + "\n}" }
func variable(content string) string { return inherits("variable \"v\" {\n" + content + "\n}") }

func jsonVariable(content string) string {
	return `{"inherits": {"variable": {"v": {` + content + `}}}}`
}

func expectDiagnostics(t *testing.T, name, want string, diags hcl.Diagnostics) {
	t.Helper()
	var lines []string
	for _, diag := range diags {
		lines = append(lines, fmt.Sprintf("%s: %s: %s", report.Place(*diag.Subject), diag.Summary, diag.Detail))
	}
	if got := strings.Join(lines, "\n"); got != want {
		t.Errorf("%s:\n got %s\nwant %s", name, got, want)
	}
}

func TestDecodeDiagnostics(t *testing.T) {
	const (
		constant = " argument is read before any value is known, so it cannot refer to anything or call a function. Write the value out."
		legal    = " starts with a letter or underscore, and holds only letters, digits, underscores and dashes."
		instance = `Default cannot depend on the instance: One default serves every instance of the call, so it cannot read %q. Set the variable with an argument of the module block instead, which may read both %[1]q and the variable.`
	)
	for source, want := range map[string]string{
		`name = "no block"`:        ``,
		`inherit {}`:               `w.tf:1: Unsupported block type: Blocks of type "inherit" are not expected here. Did you mean "inherits"?`,
		"inherits {}\ninherits {}": `w.tf:2: Duplicate inherits block: This module block already has an inherits block at w.tf:1. Combine the two.`,

		inherits(`variabels = []`):                     `w.tf:2: Unsupported argument: An argument named "variabels" is not expected here. Did you mean "variables"?`,
		inherits(`prefix = var.p`):                     `w.tf:2: Constant required: The prefix` + constant,
		inherits(`prefix = null`):                      `w.tf:2: Unsuitable value type: The prefix argument needs a string here.`,
		inherits(`prefix = "1_"`):                      `w.tf:2: Invalid prefix: No name that starts with "1_" is a legal variable name. A prefix` + legal,
		inherits(`outputs = "*"`):                      `w.tf:2: Constant required: The outputs argument is read before any value is known. Write it as a list of quoted names or patterns, such as ["name", "subnet_*"].`,
		inherits(`variables = [name]`):                 `w.tf:2: Constant required: The names in variables are strings. Write "name", with the quotes.`,
		inherits(`except_outputs = [[]]`):              `w.tf:2: Unsuitable value type: The except_outputs argument needs a string here.`,
		inherits("output \"v\" {}\noutput \"v\" {}"):   `w.tf:3: Duplicate nested block: The output "v" is already refined at w.tf:2. Combine the two blocks.`,
		inherits("output \"v\" {}\nvariable \"v\" {}"): ``,
		inherits(`output "v" { value = 1 }`):           `w.tf:2: Argument cannot be refined: An inherited output keeps the base's "value" argument. Remove this one or, to have your own, declare a top-level output of the same name.`,
		inherits(`output "v" { name = "" }`):           `w.tf:2: Invalid name: "" is not a legal output name. A name` + legal,

		variable(`ephemeral = true`):              `w.tf:3: Argument cannot be refined: An inherited variable keeps the base's "ephemeral" argument. Remove this one or, to have your own, declare a top-level variable and pass it to the base.`,
		variable(`default = each.key`):            `w.tf:3: ` + fmt.Sprintf(instance, "each"),
		variable(`element_default = count.index`): `w.tf:3: ` + fmt.Sprintf(instance, "count"),
		variable(`required = var.strict`):         `w.tf:3: Constant required: The required` + constant,
		variable(`nullable = "no"`):               `w.tf:3: Unsuitable value type: The nullable argument needs a bool here.`,
		variable(`merge = null`):                  `w.tf:3: Unsuitable value type: The merge argument needs a bool here.`,
		variable(`name = "a b"`):                  `w.tf:3: Invalid name: "a b" is not a legal variable name. A name` + legal,
		variable(`type = strng`):                  `w.tf:3: Invalid type specification: The keyword "strng" is not a valid type specification.`,
		variable(`deprecated = " "`):              "w.tf:3: Invalid `deprecated` value: The \"deprecated\" argument must not be empty. Say what to use instead.",
		variable("required = true\ndefault = 1"):  `w.tf:3: Required variable has a default: This makes callers give a value, and the default at w.tf:4 lets them omit it. Remove one of the two.`,
		variable("required = false\ndefault = 1"): ``,

		`{"inherits": {"variables": ["name"]}}`:        ``,
		`{"inherits": {"prefix": "${var.p}"}}`:         `w.tf:1: Constant required: The prefix` + constant,
		jsonVariable(`"defaullt": 1`):                  `w.tf:1: Extraneous JSON object property: No argument or block type is named "defaullt". Did you mean "default"?`,
		jsonVariable(`"default": "${each.key}"`):       `w.tf:1: ` + fmt.Sprintf(instance, "each"),
		jsonVariable(`"description": "${is.text}"`):    ``,
		jsonVariable(`"type": "strng"`):                `w.tf:1: Invalid type specification: The keyword "strng" is not a valid type specification.`,
		jsonVariable(`"required": true, "default": 1`): `w.tf:1: Required variable has a default: This makes callers give a value, and the default at w.tf:1 lets them omit it. Remove one of the two.`,
	} {
		_, _, diags := Decode(call(t, source))
		expectDiagnostics(t, source, want, diags)
	}
}

func TestKindsOfDefault(t *testing.T) {
	type kind struct{ Null, Computed, Super, SuperBesideResource bool }
	for source, want := range map[string]kind{
		variable(``):                                     {},
		variable(`default = { a = 1 + 1 }`):              {},
		variable(`default = [for super in [1] : super]`): {},
		variable(`default = null`):                       {Null: true},
		variable(`default = var.a`):                      {Computed: true},
		variable(`default = upper("a")`):                 {Computed: true},
		variable(`default = true ? 1 : var.a`):           {Computed: true},
		variable(`default = super`):                      {Computed: true, Super: true, SuperBesideResource: true},
		variable(`default = super.name`):                 {Computed: true, Super: true},
		jsonVariable(`"default": "super"`):               {},
		jsonVariable(`"default": "$${super}"`):           {},
		jsonVariable(`"default": null`):                  {Null: true},
		jsonVariable(`"default": ["${super}"]`):          {Computed: true, Super: true, SuperBesideResource: true},
	} {
		b := decoded(t, source)
		d := b.RefinedVariables["v"].Default
		got := kind{Null: d.IsNull(), Computed: d.IsComputed(), Super: d.UsesSuper()}
		b.YieldSuper()
		if got.SuperBesideResource = d.UsesSuper(); got != want {
			t.Errorf("%s: got %+v", source, got)
		}
	}
}

func TestWithSuperHidesTheName(t *testing.T) {
	expr := decoded(t, variable(`default = super + other`)).RefinedVariables["v"].Default.WithSuper(cty.NumberIntVal(2))
	if reads := expr.Variables(); len(reads) != 1 || reads[0].RootName() != "other" {
		t.Errorf("it reads %v", reads)
	}
	if val, diags := expr.Value(&hcl.EvalContext{Variables: map[string]cty.Value{"other": cty.NumberIntVal(3)}}); !val.RawEquals(cty.NumberIntVal(5)) {
		t.Errorf("got %#v, %s", val, diags)
	}
}

func TestTypes(t *testing.T) {
	for source, want := range map[string]cty.Type{
		variable(`type = list`):                cty.List(cty.DynamicPseudoType),
		variable(`type = map`):                 cty.Map(cty.DynamicPseudoType),
		variable(`type = set(string)`):         cty.Set(cty.String),
		jsonVariable(`"type": "list(number)"`): cty.List(cty.Number),
	} {
		if got := decoded(t, source).RefinedVariables["v"].Type.Constraint; !got.Equals(want) {
			t.Errorf("%s: got %#v", source, got)
		}
	}
}

func TestNameReplacesThePrefix(t *testing.T) {
	for _, source := range []string{
		inherits("prefix = \"p_\"\nvariable \"a\" { name = \"x\" }\noutput \"b\" { name = \"y\" }"),
		`{"inherits": {"prefix": "p_", "variable": {"a": {"name": "x"}}, "output": {"b": {"name": "y"}}}}`,
	} {
		b := decoded(t, source)
		if diff := cmp.Diff([]string{"x", "p_b", "p_a", "y"}, []string{b.VariableName("a"), b.VariableName("b"), b.OutputName("a"), b.OutputName("b")}); diff != "" {
			t.Errorf("%s:\n%s", source, diff)
		}
	}
}

func TestPatternsThatMatchNothing(t *testing.T) {
	nothing := func(pattern, hint string) string {
		return fmt.Sprintf("w.tf:2: Name matches nothing in the base: %q matches no variable of module.m, which is called at w.tf:1.%s Correct it or remove it.", pattern, hint)
	}
	for content, want := range map[string]string{
		`variables = ["*", "subnet_*"]`:             ``,
		`variables = ["namme"]`:                     nothing("namme", ` Did you mean "name"?`),
		`except_variables = ["subent_*"]`:           nothing("subent_*", ` Did you mean "subnet_*"?`),
		`variables = ["unrelated"]`:                 nothing("unrelated", ``),
		"variables = [\"p_name\"]\nprefix = \"p_\"": nothing("p_name", ` Names here are the base's, without the prefix. Did you mean "name"?`),
	} {
		b := decoded(t, inherits(content))
		expectDiagnostics(t, content, want, b.Variables.Check(b, "module.m", []string{"name", "subnet_ids"}))
	}
}

func TestWithoutTheFlag(t *testing.T) {
	off := "w.tf:1: Experiment not enabled: The inherits block is an experiment, which this module has not opted in to. " + experiments.ModuleInherits.HowToEnable()
	expectDiagnostics(t, "block", off, Refuse(call(t, `inherits {}`)))
	expectDiagnostics(t, "argument", "", Refuse(call(t, `inherits = {}`)))
	expectDiagnostics(t, "JSON, which may be an argument", "", Refuse(call(t, `{"inherits": {}}`)))
	expectDiagnostics(t, "JSON, once it cannot be", off, RefuseArgument(call(t, `{"inherits": {}}`), false))
	expectDiagnostics(t, "argument, with the flag", `w.tf:1: Unsupported argument: inherits is a block, not an argument. Write "inherits {" without the equals sign.`,
		RefuseArgument(call(t, `inherits = {}`), true))
}

func TestValues(t *testing.T) {
	for source, want := range map[string][]string{
		variable("default = 1\nelement_default = 2\nmerge = true\ndescription = \"d\""): {`v: 1`, `v: 2`},
		variable(`defaullt = "x"`):                       {`v: "x"`},
		variable(`sensitive = "x"`):                      {`v: "x"`},
		variable("default {\nkey = \"x\"\n}"):            {`v: "x"`},
		inherits("prefix = \"p\"\npassword = \"x\""):     {`: "x"`},
		inherits(`variabble "v" { default = "x" }`):      {`: "x"`},
		jsonVariable(`"default": "x", "required": true`): {`v: "x"`},
		`{"inherits": {"variabble": {"v": "x"}}}`:        {`: {"v": "x"}`},
	} {
		var got []string
		for label, exprs := range Values(call(t, source)) {
			for _, expr := range exprs {
				got = append(got, fmt.Sprintf("%s: %s", label, expr.Range().SliceBytes([]byte(source))))
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", source, got)
		}
	}
}
