package lang

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestOverlay(t *testing.T) {
	const pair = `object({a = string, b = map(string)})`
	for _, c := range []struct{ name, ty, under, over, want string }{
		{"attribute by attribute", pair, `{a = "u", b = {x = "u"}}`, `{b = {y = "o"}}`, `{a = "u", b = {x = "u", y = "o"}}`},
		{"a null attribute is not given", pair, `{a = "u"}`, `{a = null}`, `{a = "u"}`},
		{"what both omit stays omitted", pair, `{}`, `{a = "o"}`, `{a = "o"}`},
		{"a null key wins", `map(string)`, `{x = "u", y = "u"}`, `{x = null}`, `{x = null, y = "u"}`},
		{"maps recurse", `map(map(string))`, `{k = {x = "u"}}`, `{k = {y = "o"}}`, `{k = {x = "u", y = "o"}}`},
		{"any recurses by key", `any`, `{k = {x = 1}, n = 1}`, `{k = {y = 2}, n = null}`, `{k = {x = 1, y = 2}, n = null}`},
		{"any of another shape is replaced", `any`, `{k = {x = 1}}`, `{k = "o"}`, `{k = "o"}`},
		{"a list is replaced", `object({l = list(any)})`, `{l = [{x = 1}]}`, `{l = [{y = 2}]}`, `{l = [{y = 2}]}`},
		{"null over a value", pair, `{a = "u"}`, `null`, `{a = "u"}`},
		{"a value over null", pair, `null`, `{a = "o"}`, `{a = "o"}`},
		{"the wrong shape passes", pair, `{a = "u"}`, `"o"`, `"o"`},
		{"an unknown attribute is a leaf", pair, `{a = "u", b = {x = "u"}}`, `{a = string}`, `{a = some_string, b = {x = "u"}}`},
		{"an unknown entry is a leaf", `map(string)`, `{x = "u", y = "u"}`, `{x = string}`, `{x = string, y = "u"}`},
		{"an unknown map hides only itself", pair, `{a = "u", b = {x = "u"}}`, `{b = map}`, `{a = "u", b = some_map}`},
		{"known attributes over an unknown object", pair, `dynamic`, `{a = "o"}`, `{a = "o", b = map}`},
		{"a secret leaf is a leaf", `map(string)`, `{x = secret("u")}`, `{y = "o"}`, `{x = secret("u"), y = "o"}`},
		{"a replaced secret is gone", `map(string)`, `{x = secret("u")}`, `{x = "o"}`, `{x = "o"}`},
		{"a secret map stays secret", `map(string)`, `secret({x = "u"})`, `{y = "o"}`, `secret({x = "u", y = "o"})`},
		{"an unknown may become the secret", pair, `{a = secret("u")}`, `{a = string}`, `{a = secret(some_string)}`},
	} {
		if got, want := Overlay(constraint(t, c.ty), value(t, c.under), value(t, c.over)), value(t, c.want); !got.RawEquals(want) {
			t.Errorf("%s:\n got %#v\nwant %#v", c.name, got, want)
		}
	}
}

func TestOverlayElements(t *testing.T) {
	const element = `{a = "e", b = "e"}`
	const item = `object({a = string, b = string})`
	for _, c := range []struct{ kind, over, want string }{
		{"map", `{x = {a = "o"}, y = null}`, `{x = {a = "o", b = "e"}, y = {a = "e", b = "e"}}`},
		{"list", `[{a = string}, {}]`, `[{a = some_string, b = "e"}, {a = "e", b = "e"}]`},
		{"set", `toset([{a = "o"}])`, `[{a = "o", b = "e"}]`},
		{"map", `secret({x = {}})`, `secret({x = {a = "e", b = "e"}})`},
		{"map", `{}`, `{}`},
		{"list", `null`, `null`},
		{"list", `"wrong"`, `"wrong"`},
	} {
		got := OverlayElements(constraint(t, c.kind+"("+item+")"), value(t, element), value(t, c.over))
		if want := value(t, c.want); !got.RawEquals(want) {
			t.Errorf("%s:\n got %#v\nwant %#v", c.over, got, want)
		}
	}

	got := OverlayEntries(constraint(t, "map("+item+")"), value(t, element),
		value(t, `{both = {a = "u"}, kept = {a = "u"}, gone = {}}`), value(t, `{both = {}, new = {b = "o"}, gone = null}`))
	if want := value(t, `{both = {a = "u", b = "e"}, kept = {a = "u"}, new = {a = "e", b = "o"}, gone = null}`); !got.RawEquals(want) {
		t.Errorf("entries:\n got %#v\nwant %#v", got, want)
	}
}

func TestCheckPartial(t *testing.T) {
	const ty = `map(object({a = string, list = list(object({size = number}))}))`
	for source, want := range map[string]string{
		`{k = {}}`:                              ``,
		`dynamic`:                               ``,
		`{k = {list = [{sise = 1}]}}`:           `The type has no attribute "sise" at ["k"].list[0]. Did you mean "size"?`,
		`{k = object}`:                          `The type has no attribute "z" at ["k"]. Did you mean "a"?`,
		`secret({hidden = {other = 1}})`:        `The sensitive or ephemeral value has an attribute that the type lacks.`,
		`{k = {list = [{size = "x"}]}}`:         `It does not fit the type: at ["k"].list[0].size, a number is required.`,
		`secret({hidden = []})`:                 `It does not fit the type: object required at [*].`,
		`secret([])`:                            `It does not fit the type: map of object required.`,
		`{k = secret({list = [{size = "x"}]})}`: `It does not fit the type: number required at [*].list[*].size.`,
	} {
		if got := strings.Join(CheckPartial(constraint(t, ty), value(t, source)), "\n"); got != want {
			t.Errorf("%s:\n got %s\nwant %s", source, got, want)
		}
	}
}

func BenchmarkOverlay(b *testing.B) {
	ty := cty.Map(cty.Object(map[string]cty.Type{"a": cty.String, "b": cty.String}))
	for _, size := range []int{1_000, 10_000, 100_000} {
		under, over := map[string]cty.Value{}, map[string]cty.Value{}
		for i := range size {
			under[fmt.Sprint(i)] = cty.ObjectVal(map[string]cty.Value{"a": cty.StringVal("u")})
			over[fmt.Sprint(i)] = cty.ObjectVal(map[string]cty.Value{"b": cty.UnknownVal(cty.String)})
		}
		below, above := cty.ObjectVal(under), cty.ObjectVal(over)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				Overlay(ty, below, above)
			}
		})
	}
}
