package steps_test

import (
	"strings"
	"testing"
)

const disks = `type = map(object({ size = optional(string, "type"), id = string })); default = {}`

func TestAt(t *testing.T) {
	const maps = `type = map(map(string)); default = { base = {} }`
	for name, c := range map[string]struct {
		chain       chain
		given, want string
	}{
		"it beats optional() and the layers below": {
			chain{`at "*.size" { default = "w2" }`, `element_default = { size = "w1", id = "w1" }`, disks}, `{ a = {} }`,
			`{a={id="w1",size="w2"}} > {a={id="w1",size="w2"}} > {a={id="w1",size="w2"}}`,
		},
		"it completes its own block's default": {
			chain{`default = { a = {} }; at "*.id" { default = local.here }`, disks}, unset, `{a={id="w1",size="type"}} > {a={id="w1"}}`,
		},
		"it does so beside a narrower type": {
			chain{`type = object({ id = string }); default = {}; at "id" { default = local.here }`, ``}, unset, `{id="w1"} > {id="w1"}`,
		},
		"it comes after element_default and merge": {
			chain{`merge = true; default = { a = {} }; element_default = { k = "element" }; at "*.k" { default = "at" }`, maps}, `{ b = {} }`,
			`{a={k="at"},b={k="element"}} > {a={k="at"},b={k="element"}}`,
		},
		"shorter paths and names go first": {
			chain{`at "*.*" { default = "every" }; at "*.k" { default = "k" }; at "a" { default = { j = null, k = "a" } }`, maps}, `{ b = {} }`,
			`{a={j="every",k="a"},b={k="k"}} > {a={j="every",k="a"},b={k="k"}}`,
		},
		"it leaves the default below alone": {chain{`at "*.k" { default = "at" }`, maps}, unset, `{base={}} > unset`},
		"it applies to its own super": {
			chain{`default = super; at "*.k" { default = "at" }`, maps}, unset, `{base={k="at"}} > {base={k="at"}}`,
		},
		"super alone changes nothing": {
			chain{`default = super`, `at "*.k" { default = "at" }`, maps}, unset, `{base={}} > {base={}} > {base={}}`,
		},
		"a computed one is hidden above": {
			chain{``, `at "k" { default = local.here }`, tags}, `{}`, `{} > {k="w1"} > {k="w1"}`,
		},
		"super reveals it": {
			chain{`default = super`, `at "k" { default = local.here }`, tags}, `{}`, `{k="w1"} > {k="w1"} > {k="w1"}`,
		},
		"an argument reads its result": {
			chain{`at "k" { default = "at" }; v = { k = upper(var.v.k) }`, tags}, `{}`, `{k="at"} > {k="AT"}`,
		},
		"one that no place needs cannot fail": {
			chain{`at "k" { default = parseint("x", 10) }`, tags}, `{ k = "given" }`, `{k="given"} > {k="given"}`,
		},
		"JSON syntax": {chain{`{"at": {"k": {"default": "${local.here}"}}}`, tags}, `{}`, `{k="w1"} > {k="w1"}`},
	} {
		expect(t, name, c.want, c.chain.run(t, c.given))
	}
}

func TestCheckReach(t *testing.T) {
	const (
		filled   = `type = map(object({ disk = optional(object({ safe = optional(bool, false) }), {}) }))`
		safe     = `at "*.disk.safe" { default = true }`
		below    = `The default of "v", at base.tf:1,`
		optional = `The optional() default for "*.disk",`
	)
	for name, c := range map[string]struct {
		chain chain
		want  string
	}{
		"a default below":                {chain{`at "*.size" { default = "at" }`, `type = map(map(string)); default = { a = {} }`}, below},
		"one that is merged":             {chain{`required = true; merge = true; at "k" { default = "at" }`, tags}, below},
		"one that is never used":         {chain{`required = true; at "k" { default = "at" }`, tags}, ""},
		"one without such a place":       {chain{`at "*.size" { default = "at" }`, disks}, ""},
		"one that says the same":         {chain{`at "*" { default = { k = 1 } }`, `type = map(map(string)); default = { a = { j = 2, k = 1 } }`}, ""},
		"a default of its own":           {chain{`default = {}; at "k" { default = "at" }`, tags}, ""},
		"optional() on the way":          {chain{safe, filled}, optional},
		"optional() at the last step":    {chain{`at "*.disk" { default = { safe = true } }`, filled}, ""},
		"a shorter path supplies it":     {chain{safe + `; at "*.disk" { default = {} }`, filled}, ""},
		"an element default supplies it": {chain{safe + `; element_default = { disk = {} }`, filled}, ""},
		"an element default lacks it":    {chain{safe + `; element_default = {}`, filled}, optional},
	} {
		got := listed(c.chain.layer(t).CheckReach())
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
