package steps_test

import (
	"fmt"
	"strings"
	"testing"

	"nigari/configs/report"
	"nigari/configs/steps"
)

func TestSuper(t *testing.T) {
	evaluations{
		"the base's": {chain{`default = upper(super)`, text}, results{
			unset: `"BASE" > "BASE"`, `null`: `"BASE" > "BASE"`, `"x"`: `"x" > "x"`,
			`unknown`: `? > ?`, `dynamic`: `? > ?`, `sensitive("s")`: `sensitive("s") > sensitive("s")`,
		}},
		"evaluated in its own layer": {chain{`default = "${super}+${local.here}"`, ``, `default = local.here`, text}, results{
			unset: `"w1+w3" > "w1+w3" > "w1+w3" > "w1+w3"`,
		}},
		"of a super": {chain{`default = "${super}+2"`, `default = "${super}+1"`, text}, results{unset: `"base+1+2" > "base+1+2" > "base+1+2"`}},
		"laid over the merging layers under it": {chain{`default = { seen = super }`, `default = { b = local.here }`, `merge = true; default = { a = 1 }`, ``}, results{
			unset: strings.Repeat(`{a=1,seen={a=1,b="w2"}} > `, 3) + `{a=1,seen={a=1,b="w2"}}`,
		}},
		"without transforming arguments": {chain{`default = super`, `default = local.here; v = "${var.v}!"`, text}, results{unset: `"w1" > "w1" > "w1!"`}},
		"with the type's defaults":       {chain{`default = super`, `default = { a = 5 }`, options}, results{unset: `{a=5,b=2} > {a=5,b=2} > {a=5,b=2}`}},
		"attribute and index":            {chain{`default = { a = super.b, b = super["a"] }`, options}, results{unset: `{a=2,b=1} > {a=2,b=1}`}},
		"null":                           {chain{`default = super == null`, `default = null`}, results{unset: `true > true`}},
		"leaves stay leaves": {chain{`default = super`, `default = { s = sensitive("s"), u = unknown }`, tags}, results{
			unset: `{s=sensitive("s"),u=?} > {s=sensitive("s"),u=?} > {s=sensitive("s"),u=?}`,
		}},
		"of a sensitive variable": {chain{`default = super`, text + `; sensitive = true`}, results{unset: `sensitive("base") > sensitive("base")`}},
		"shows a merge below": {chain{`default = super`, `merge = true; default = { inner = local.here }`, tags}, results{
			`{ a = "x" }`: `{a="x",inner="w1"} > {a="x",inner="w1"} > {a="x",inner="w1"}`,
		}},
		"constant under count": {chain{`count; default = upper(super)`, `default = "inner"`, text}, results{unset: `"INNER" > "INNER" > "INNER"`}},
		"JSON syntax":          {chain{`{"default": "${upper(super)}"}`, `{"default": "${local.here}"}`, text}, results{unset: `"W1" > "W1" > "W1"`}},
	}.check(t)
}

func TestSuperOfADisabledCall(t *testing.T) {
	for below, want := range map[string]string{`default = local.here`: `null`, `default = "inner"`: `"inner"`} {
		got, _, diags := chain{`default = super`, below, text}.layer(t).Evaluate(steps.Input{}, scope{height: 2, disabled: true})
		expect(t, below, want, show(got)+listed(diags))
	}
}

func TestSuperCycle(t *testing.T) {
	expect(t, "error", "w2.tf:3: Cycle in computed defaults: var.v needs the default at w1.tf:3, through super, and that in turn needs var.v.\n\n"+
		"Remove one of these references, for example by writing this default without super.",
		listed(chain{`default = super`, `default = local.here`, text}.layer(t).SuperCycle()))
}

func TestBlind(t *testing.T) {
	const computed = `default = { inner = local.here }`
	for name, c := range map[string]struct {
		chain chain
		want  string
	}{
		"constant below":        {chain{``, `default = {}`, tags}, ""},
		"computed here":         {chain{computed, tags}, ""},
		"replaced here":         {chain{`default = {}`, computed, tags}, ""},
		"revealed":              {chain{`default = super`, computed, tags}, ""},
		"required here":         {chain{`required = true`, computed, tags}, ""},
		"computed below":        {chain{``, computed, tags}, "w1.tf:3 null revealable"},
		"merged below":          {chain{``, `merge = true; ` + computed, tags}, "w1.tf:4 null merged harmless revealable"},
		"merged under this one": {chain{`default = {}`, `merge = true; ` + computed, tags}, "w1.tf:4 merged harmless revealable"},
		"with type defaults":    {chain{``, `merge = true; default = { a = local.here }`, options}, "w1.tf:4 null merged revealable"},
		"element default":       {chain{``, `element_default = local.here`, tags}, "w1.tf:3 merged harmless revealable"},
		"repeated":              {chain{`count`, computed, tags}, "w1.tf:3 null"},
	} {
		got := ""
		if b := c.chain.layer(t).Blind(); b != nil {
			got = report.Place(b.Step.Range)
			for i, holds := range []bool{b.Null, b.Merged, b.Harmless, b.Revealable} {
				if holds {
					got += fmt.Sprint(" ", []string{"null", "merged", "harmless", "revealable"}[i])
				}
			}
		}
		expect(t, name, c.want, got)
	}
}
