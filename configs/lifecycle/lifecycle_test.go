package lifecycle

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/inherit"
)

func TestResolve(t *testing.T) {
	base := &Module{Resources: []string{"t.own"}, Children: map[string]*Module{
		"left": {Inherited: true, Resources: []string{"t.own", "t.both", "t.left"}, Children: map[string]*Module{
			"db": {Resources: []string{"d.this"}},
		}},
		"right": {Inherited: true, Resources: []string{"t.both"}},
		"plain": {Resources: []string{"p.this"}},
	}}
	for labels, want := range map[string]string{
		"t.own":                        "t.own",
		"module.left.t.own":            "module.left.t.own",
		"t.left":                       "module.left.t.left",
		"module.db.d.this":             "module.left.module.db.d.this",
		"module.left.module.db.d.this": "module.left.module.db.d.this",
		"t.both":                       `Two bases below module.b have t.both. Write the whole address: "module.left.t.both" or "module.right.t.both".`,
		"p.this": `module.b, which is called at main.tf:1, has no managed resource p.this. Did you mean "module.plain.p.this"? ` +
			"Correct the address or remove this block.",
		"t.left module.left.t.left": "module.left.t.leftThe block at main.tf:2 names the same resource. Combine the two blocks.",

		"t.*":             "t.own module.left.t.both module.left.t.left module.left.t.own module.right.t.both",
		"module.left.t.*": "module.left.t.both module.left.t.left module.left.t.own",
		"*.this":          "module.left.module.db.d.this module.plain.p.this",
		"module.db.*":     "module.left.module.db.d.this",
		"*d*.*h**s":       "module.left.module.db.d.this module.plain.p.this",
		"t.left t.l*":     "module.left.t.leftmodule.left.t.left",
		"d.*": `module.b, which is called at main.tf:1, has no managed resource that matches "d.*". Did you mean "*d.*"? ` +
			"Correct the pattern or remove this block.",
	} {
		source := "inherits {\n"
		for label := range strings.FieldsSeq(labels) {
			source += `resource "` + label + "\" { required = true }\n"
		}
		file, _ := hclsyntax.ParseConfig([]byte(source+"}"), "main.tf", hcl.InitialPos)
		call, diags := inherit.DecodeCall("b", file.Body)
		resolved, moreDiags := Resolve(call, base)
		var got strings.Builder
		for _, r := range resolved {
			got.WriteString(strings.Trim(fmt.Sprint(r.Matches), "[]"))
		}
		for _, diag := range diags.Extend(moreDiags) {
			got.WriteString(diag.Detail)
		}
		if got.String() != want {
			t.Errorf("%s:\n got %s\nwant %s", labels, &got, want)
		}
	}
}

// A resource below 200 layers has 2^200 labels, which no search could try one by one.
func TestPatternInADeepChain(t *testing.T) {
	m := &Module{Resources: []string{"t.deep"}}
	for range 200 {
		m = &Module{Children: map[string]*Module{"base": m}}
		m.Children["base"].Inherited = true
	}
	if found := m.matches("module.base.t.*"); len(found) != 1 || len(found[0].Calls) != 200 {
		t.Errorf("found %v", found)
	}
	if found := m.matches("*base*base*base*x"); len(found) != 0 {
		t.Errorf("found %v", found)
	}
}
