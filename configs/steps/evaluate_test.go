package steps_test

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"nigari/configs/steps"
)

// results holds what [chain.run] gives for each input.
type results map[string]string

type evaluations map[string]struct {
	chain chain
	want  results
}

func (table evaluations) check(t *testing.T) {
	for name, c := range table {
		t.Run(name, func(t *testing.T) {
			for input, want := range c.want {
				expect(t, input, want, c.chain.run(t, input))
			}
		})
	}
}

const (
	text    = `type = string; default = "base"`
	tags    = `type = map(string); default = { base = "b" }`
	options = `type = object({ a = optional(number, 1), b = optional(number, 2) }); default = {}`
	pools   = `type = map(object({ size = optional(string, "L"), spot = optional(bool) })); default = {}`
)

func TestEachStepWithEachInput(t *testing.T) {
	evaluations{
		"no step": {chain{``, text}, results{
			unset: `"base" > unset`, `null`: `null > null`, `1`: `"1" > 1`,
			`unknown`: `? > ?`, `dynamic`: `? > ?`, `sensitive("s")`: `sensitive("s") > sensitive("s")`,
		}},
		"rule": {chain{rule(`var.v == "x"`, "It runs elsewhere."), text}, results{
			unset: `"base" > unset`, `null`: `null > null`, `"y"`: `"y" > "y"`,
			`unknown`: `? > ?`, `dynamic`: `? > ?`, `sensitive("s")`: `sensitive("s") > sensitive("s")`,
		}},
		"constant default": {chain{`default = "own"`, text}, results{
			unset: `"own" > "own"`, `null`: `null > null`, `""`: `"" > ""`,
			`unknown`: `? > ?`, `dynamic`: `? > ?`, `sensitive("s")`: `sensitive("s") > sensitive("s")`,
		}},
		"computed default": {chain{`default = local.here`, text}, results{
			unset: `"w1" > "w1"`, `null`: `"w1" > "w1"`, `""`: `"" > ""`,
			`unknown`: `? > ?`, `dynamic`: `? > ?`, `sensitive(null)`: `sensitive("w1") > sensitive("w1")`,
		}},
		"computed default with a secret": {chain{`default = sensitive("s")`, text}, results{
			unset: `sensitive("s") > sensitive("s")`, `"x"`: `"x" > "x"`,
			`unknown`: `sensitive(?) > sensitive(?)`, // It may yet be null.
		}},
		"not null": {chain{`nullable = false`, text}, results{
			unset: `"base" > unset`, `null`: `"base" > unset`, `""`: `"" > ""`,
			`unknown`: `? > ?`, `dynamic`: `? > ?`, `sensitive("s")`: `sensitive("s") > sensitive("s")`,
		}},
		"not null with a default": {chain{`nullable = false; default = "own"`, text}, results{
			unset: `"own" > "own"`, `null`: `"own" > "own"`, `unknown`: `? > ?`, `dynamic`: `? > ?`,
			`sensitive(null)`: `sensitive("own") > sensitive("own")`,
		}},
		"required": {chain{`required = true`, text}, results{
			unset:  `base.tf:1: Required variable not set: The variable "v", declared at base.tf:1, is required by the wrapper at w1.tf:3, and null does not count as a value for it. Give it one.`,
			`null`: `null > null`, `"x"`: `"x" > "x"`,
			`unknown`: `? > ?`, `dynamic`: `? > ?`, `sensitive("s")`: `sensitive("s") > sensitive("s")`,
		}},
		"merge": {chain{`merge = true`, tags}, results{
			unset: `{base="b"} > unset`, `null`: `{base="b"} > unset`, `{}`: `{base="b"} > {base="b"}`,
			`{ a = "x" }`: `{a="x",base="b"} > {a="x",base="b"}`, `{ base = null }`: `{base=null} > {base=null}`,
			`unknown_map`: `? > ?`, `dynamic`: `? > ?`, `{ a = unknown }`: `{a=?,base="b"} > {a=?,base="b"}`,
			`{ a = sensitive("s") }`: `{a=sensitive("s"),base="b"} > {a=sensitive("s"),base="b"}`,
			`sensitive({ a = "s" })`: `sensitive({a="s",base="b"}) > sensitive({a="s",base="b"})`,
		}},
		"merge with a default": {chain{`merge = true; default = { b = 3 }`, options}, results{
			unset: `{a=1,b=3} > {b=3}`, `null`: `{a=1,b=3} > {b=3}`, `{ b = null }`: `{a=1,b=3} > {b=3}`,
			`{ a = 5 }`: `{a=5,b=3} > {a=5,b=3}`, `dynamic`: `? > ?`,
			`{ a = sensitive(5) }`: `{a=sensitive(5),b=3} > {a=sensitive(5),b=3}`,
		}},
		"element default": {chain{`element_default = { spot = true }`, pools}, results{
			unset: `{} > unset`, `null`: `null > null`, `{}`: `{} > {}`, `dynamic`: `? > ?`,
			`{ a = {} }`:                        `{a={size="L",spot=true}} > {a={spot=true}}`,
			`{ a = null }`:                      `{a={size="L",spot=true}} > {a={spot=true}}`,
			`{ a = { spot = false } }`:          `{a={size="L",spot=false}} > {a={spot=false}}`,
			`{ a = { size = unknown } }`:        `{a={size=?,spot=true}} > {a={size=?,spot=true}}`,
			`{ a = { size = sensitive("S") } }`: `{a={size=sensitive("S"),spot=true}} > {a={size=sensitive("S"),spot=true}}`,
		}},
		"narrow": {chain{`type = number`, `default = "1"`}, results{
			unset: `1 > 1`, `null`: `null > null`, `"2"`: `2 > 2`,
			`unknown`: `? > ?`, `dynamic`: `? > ?`, `sensitive("2")`: `sensitive(2) > sensitive(2)`,
			`"x"`: `caller.tf:1: Invalid value for input variable: The given value is not suitable for var.v declared at base.tf:1,1-14, with the type at w1.tf:3: a number is required.`,
		}},
		"transform": {chain{`v = [var.v]`, `default = "base"`}, results{
			unset: `"base" > ["base"]`, `null`: `null > [null]`, `"x"`: `"x" > ["x"]`,
			`unknown`: `? > [?]`, `dynamic`: `? > [?]`, `sensitive("s")`: `sensitive("s") > [sensitive("s")]`,
		}},
		"sensitive": {chain{`sensitive = true`, text}, results{
			unset: `"base" > sensitive("base")`, `null`: `null > sensitive(null)`, `"x"`: `"x" > sensitive("x")`,
			`unknown`: `? > sensitive(?)`, `dynamic`: `? > sensitive(?)`,
		}},
	}.check(t)
}

func TestChains(t *testing.T) {
	const computed, merged = `default = { inner = local.here }`, `merge = true; default = { inner = local.here }`
	evaluations{
		"a computed default below reads as null": {chain{``, `default = local.here`, text}, results{
			unset: `null > "w1" > "w1"`, `null`: `null > "w1" > "w1"`, `"x"`: `"x" > "x" > "x"`,
		}},
		"default = null does not stop a merge": {chain{`merge = true; default = null`, computed, tags}, results{
			unset: `null > {inner="w1"} > {inner="w1"}`, `{ a = "x" }`: `{a="x"} > {a="x",inner="w1"} > {a="x",inner="w1"}`,
		}},
		"an outer default is replaced, and then merged below": {chain{`default = { outer = "o" }`, `merge = true`, tags}, results{
			unset:         `{base="b",outer="o"} > {base="b",outer="o"} > {base="b",outer="o"}`,
			`{ a = "x" }`: `{a="x",base="b"} > {a="x",base="b"} > {a="x",base="b"}`,
		}},
		"a merge passes an argument to a computed default": {chain{`merge = true; v = merge(var.v, { t = "t" })`, computed, tags}, results{
			`{ a = "x" }`: `{a="x"} > {a="x",inner="w1",t="t"} > {a="x",inner="w1",t="t"}`,
		}},
		"a constant default is not laid under an argument again": {chain{`merge = true; v = { n = length(var.v) }`, `default = { inner = "i" }`, tags}, results{
			`{ a = "x" }`: `{a="x",inner="i"} > {n="2"} > {n=2}`,
		}},
		"an inner wrapper beats the type's defaults": {chain{``, `merge = true; default = { b = length([local.here]) }`, options}, results{
			`{ a = 5 }`: `{a=5,b=2} > {a=5,b=1} > {a=5,b=1}`,
		}},
		"required with merge": {chain{`required = true; merge = true`, merged, tags}, results{
			`{ a = "x" }`: `{a="x"} > {a="x",inner="w1"} > {a="x",inner="w1"}`,
			`null`:        `caller.tf:1: Required variable not set: The variable "v", declared at base.tf:1, is required by the wrapper at w2.tf:3, and null does not count as a value for it. Give it one.`,
		}},
		"an outer default satisfies required":   {chain{`default = "outer"`, `required = true`, text}, results{unset: `"outer" > "outer" > "outer"`}},
		"not null reaches a default below":      {chain{`nullable = false`, `default = "inner"`, text}, results{`null`: `"inner" > "inner" > "inner"`}},
		"a type's own defaults are handed down": {chain{`type = object({ a = optional(number, 1) })`, ``}, results{`{}`: `{a=1} > {a=1}`}},
		"sensitive holds below": {chain{`sensitive = true`, `default = local.here`, text}, results{
			unset: `null > sensitive("w1") > sensitive("w1")`,
		}},
		"JSON syntax": {chain{`{"merge": true, "default": {"own": "${local.here}"}}`, tags}, results{
			`{ a = "x" }`: `{a="x",own="w1"} > {a="x",own="w1"}`,
		}},
	}.check(t)
}

func TestRefusedValues(t *testing.T) {
	evaluations{
		"wrong type": {chain{`v = var.v`, ``, `type = map(number)`}, results{
			`{ key = "x" }`:            `caller.tf:1: Invalid value for input variable: The given value is not suitable for var.v declared at base.tf:1,1-19: at ["key"], a number is required.`,
			`sensitive({ key = "x" })`: `caller.tf:1: Invalid value for input variable: The given value is not suitable for var.v declared at base.tf:1,1-19: number required at [*].`,
		}},
		"wrong type after an argument": {chain{`v = [var.v]`, ``, `type = string`}, results{
			`"x"`: "caller.tf:1: Invalid value for input variable: The given value is not suitable for var.v declared at base.tf:1,1-14: string required, but have tuple.\n\nOn its way, the value was transformed by the argument at w2.tf:6.",
		}},
		"null without a default": {chain{`nullable = false`, `type = string`}, results{
			`null`: `caller.tf:1: Required variable not set: The variable "v", declared at base.tf:1, is required by the wrapper at w1.tf:3, and null does not count as a value for it. Give it one.`,
		}},
		"ephemeral": {chain{``, text}, results{
			`ephemeral("x")`: `caller.tf:1: Variable does not allow ephemeral value: The value used for the variable "v" is ephemeral, and its declaration at base.tf:1 does not allow that. Give it a value that is not.`,
		}},
		"ephemeral allowed": {chain{``, `ephemeral = true`}, results{`ephemeral("x")`: `ephemeral("x") > ephemeral("x")`}},
		"a default that fails only where it is needed": {chain{`default = local.null.key`, text}, results{
			`"x"`: `"x" > "x"`, `unknown`: `? > ?`,
			unset: `w1.tf:3: Attempt to get attribute from null value: This value is null, so it does not have any attributes.`,
		}},
	}.check(t)
}

func TestReported(t *testing.T) {
	for name, c := range map[string]struct {
		chain  chain
		input  string
		walked []string // var.v in each layer, outermost first
		want   string
	}{
		"constants need no walk": {chain{`merge = true`, tags}, `{ a = "x" }`, []string{unset}, `{a="x",base="b"}`},
		"computed here":          {chain{`default = local.here`, text}, unset, []string{`"w1"`}, `"w1"`},
		"computed below":         {chain{``, `default = local.here`, text}, unset, []string{`null`, `"w1"`}, `"w1"`},
		"not walked":             {chain{`default = local.here`, text}, unset, []string{unset}, `?`},
		"in many instances":      {chain{`count`, `default = local.here`, text}, unset, []string{`null`, `"w1"`}, `?`},
	} {
		got := c.chain.layer(t).Reported(given(t, c.input), func(calls []steps.Call, _ string) cty.Value { return given(t, c.walked[len(calls)]).Value })
		expect(t, name, c.want, show(got))
	}
}
