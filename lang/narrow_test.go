package lang

import (
	"testing"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

func typeWithDefaults(t *testing.T, text string) (cty.Type, *typeexpr.Defaults) {
	t.Helper()
	ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(parse(t, text))
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return ty, defaults
}

func TestNarrows(t *testing.T) {
	for wide, candidates := range map[string]map[string]bool{
		"any":    {"any": true, "string": true, "list(any)": true, "object({})": true},
		"string": {"string": true, "number": false, "any": false, "list(string)": false},
		"list(any)": {
			"list(any)": true, "list(string)": true, "tuple([string, number])": true, "tuple([])": true,
			"any": false, "string": false, "set(string)": false, "map(string)": false, "object({})": false,
		},
		"set(any)": {"set(string)": true, "list(string)": false, "map(string)": false},
		"map(any)": {
			"map(string)": true, "object({ a = string, b = optional(number) })": true,
			"list(string)": false, "tuple([string])": false,
		},
		"map(list(any))": {"map(list(bool))": true, "object({ a = list(bool) })": true, "map(any)": false, "object({ a = bool })": false},
		"object({ a = any, b = optional(string) })": {
			"object({ a = number, b = optional(string) })":           true,
			"object({ a = number, b = string })":                     true,
			"object({ a = optional(number), b = optional(string) })": false,
			"object({ a = number, b = optional(number) })":           false,
			"object({ a = number })":                                 false,
			"object({ a = number, c = string })":                     false,
			"object({ a = number, b = string, c = string })":         false,
			"map(string)": false,
		},
		"tuple([any, string])": {"tuple([bool, string])": true, "tuple([bool, bool])": false, "tuple([bool])": false, "list(string)": false},
	} {
		wideType, _ := typeWithDefaults(t, wide)
		for narrow, want := range candidates {
			if narrowType, _ := typeWithDefaults(t, narrow); Narrows(narrowType, wideType) != want {
				t.Errorf("%s narrows %s: got %t", narrow, wide, !want)
			}
		}
	}
}

func TestJoinDefaults(t *testing.T) {
	const wide = `object({ a = optional(any), n = optional(number, 1) })`
	for name, c := range map[string]struct{ narrow, wide, value, want string }{
		"neither has any":    {`object({ a = optional(string) })`, `any`, `{}`, `{"a":null}`},
		"its own alone":      {`object({ a = optional(string, "own") })`, `any`, `{}`, `{"a":"own"}`},
		"the wider type's":   {`object({ a = optional(string), n = optional(number) })`, wide, `{}`, `{"a":null,"n":1}`},
		"both":               {`object({ a = optional(string, "own"), n = optional(number) })`, wide, `{}`, `{"a":"own","n":1}`},
		"its own wins":       {`object({ a = optional(string), n = optional(number, 2) })`, wide, `{}`, `{"a":null,"n":2}`},
		"made required":      {`object({ a = optional(string), n = number })`, wide, `{}`, `attribute "n" is required`},
		"in a list":          {`list(object({ a = string, n = optional(number) }))`, `list(` + wide + `)`, `[{ a = "x" }]`, `[{"a":"x","n":1}]`},
		"a list as a tuple":  {`tuple([object({ a = string, n = optional(number) })])`, `list(` + wide + `)`, `[{ a = "x" }]`, `[{"a":"x","n":1}]`},
		"a map as an object": {`object({ k = object({ a = string, n = optional(number) }) })`, `map(` + wide + `)`, `{ k = { a = "x" } }`, `{"k":{"a":"x","n":1}}`},
	} {
		narrow, own := typeWithDefaults(t, c.narrow)
		_, wider := typeWithDefaults(t, c.wide)
		val, _ := parse(t, c.value).Value(nil)
		if joined := JoinDefaults(narrow, own, wider); joined != nil {
			val = joined.Apply(val)
		}
		var got []byte
		val, err := convert.Convert(val, narrow)
		if err == nil {
			got, err = ctyjson.Marshal(val, val.Type())
		}
		if err != nil {
			got = []byte(err.Error())
		}
		if string(got) != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
