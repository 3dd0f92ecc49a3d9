package block_test

import (
	"os"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/block"
	"nigari/configs/inherit"
)

var untyped = inherit.Variable{Name: "v", Type: cty.DynamicPseudoType, Default: cty.EmptyObjectVal, Nullable: true}

// refinements has a row for each argument or block of a nested variable block.
var refinements = map[string]struct {
	example string

	// makesStep is false only for what changes neither the value nor which values are accepted.
	makesStep bool

	// holdsValue is true if the argument can hold a secret, which diagnostics must then blank.
	holdsValue bool

	// base is the variable that the example refines.
	base inherit.Variable
}{
	"default":         {`default = { a = 1 }`, true, true, untyped},
	"element_default": {`element_default = 1`, true, true, untyped},
	"at":              {`at "a.*" { default = 1 }`, true, true, untyped},
	"merge":           {`merge = true`, true, false, untyped},
	"required":        {`required = true`, true, false, untyped},
	"nullable":        {`nullable = false`, true, false, untyped},
	"type":            {`type = map(number)`, true, false, untyped},
	"validation":      {"validation {\ncondition = var.v != null\nerror_message = \"No.\"\n}", true, false, untyped},
	"name":            {`name = "v"`, false, false, untyped},
	"previous_names":  {`previous_names = ["w"]`, false, false, untyped},
	"description":     {`description = "Text."`, false, false, untyped},
	"deprecated":      {`deprecated = "Text."`, false, false, untyped},
	"sensitive":       {`sensitive = true`, false, false, untyped},
}

// TestEveryRefinementIsHandled leads from a new argument in refinementSchema to a new
// steps.Kind. From there, the linter exhaustive and TestEveryKindIsConsideredEverywhere
// name each reader that must handle the kind.
func TestEveryRefinementIsHandled(t *testing.T) {
	manual, err := os.ReadFile("../../docs/refining.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range block.RefinementNames() {
		row, ok := refinements[name]
		if !ok {
			t.Errorf("%s: add a row to refinements in this file", name)
			continue
		}
		v, body := refined(t, row.base, row.example)
		own := v.Layer().Own()
		if made := len(own) == 1 && own[0].Kind.Argument() == name; made != row.makesStep {
			t.Errorf("%s: it makes %d steps. A step needs a field of Refinement that decodeRefinement fills, a Kind with a row in "+
				"configs/steps/kind.go, and a line in Variable.stack in configs/inherit/layer.go. Then run make lint.", name, len(own))
		}
		if blanked := len(block.Values(body)["v"]) > 0; blanked != row.holdsValue {
			t.Errorf("%s: list an argument in switches or settings, in values.go, if and only if it can hold no secret", name)
		}
		if !strings.Contains(string(manual), "| `"+name) && !strings.Contains(string(manual), ", `"+name+"`") {
			t.Errorf("%s: add a row to the table in docs/refining.md", name)
		}
	}
}

// refined returns a wrapper's variable with the given nested block, and the body of the call.
func refined(t *testing.T, base inherit.Variable, nested string) (*inherit.Variable, hcl.Body) {
	t.Helper()
	file, diags := hclsyntax.ParseConfig([]byte("inherits {\nvariable \"v\" {\n"+nested+"\n}\n}\n"), "main.tf", hcl.InitialPos)
	call, moreDiags := inherit.DecodeCall("base", file.Body)
	call.Base = &inherit.Module{Variables: map[string]*inherit.Variable{"v": &base}}
	wrapper := &inherit.Module{Variables: map[string]*inherit.Variable{}, Calls: []*inherit.Call{call}}
	if diags = diags.Extend(moreDiags).Extend(wrapper.Resolve(false, nil)); len(diags) > 0 {
		t.Fatalf("%s: %s", nested, diags)
	}
	return wrapper.Variables["v"], file.Body
}
