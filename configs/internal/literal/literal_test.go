package literal

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

var layouts = []Layout{Code, Listing, Line}

func parse(t *testing.T, text string) hcl.Expression {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%s\n%s", diags, text)
	}
	return expr
}

func TestLayouts(t *testing.T) {
	ty, defaults, _ := typeexpr.TypeConstraintWithDefaults(parse(t, `object({ name = tuple([bool]), for = optional(map(number), { "for" = 1 / 0 }) })`))
	for layout, want := range map[Layout]string{
		Line:    `object({ name = tuple([bool]), for = optional(map(number), { "for" = 1 / 0 }) })`,
		Code:    "object({\nname = tuple([bool])\nfor = optional(map(number), { \"for\" = 1 / 0 })\n})",
		Listing: "object({\n  name = tuple([bool])\n  for  = optional(map(number), { \"for\" = 1 / 0 })\n})",
	} {
		if got := layout.Type(ty, defaults); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

type generator struct{ *rand.Rand }

func pick[T cty.Type | cty.Value | string](g generator, choices ...T) T {
	return choices[g.IntN(len(choices))]
}

func (g generator) name() string {
	return pick(g, "for", "in", "if", "null", "true", "a", "z-1", "é", "optional")
}

func (g generator) text() string {
	var text strings.Builder
	for range g.IntN(5) {
		text.WriteString(pick(g, g.name(), "$", "$", "%", "%", "{", "{", "}", "~", `"`, `\`, "\n", "\r", "\ufeff", "\x00", "\u0301", " ", "#", "1", "😀"))
	}
	return text.String()
}

// constraint returns a type, its optional() defaults, and a value of that type.
func (g generator) constraint(depth int) (cty.Type, *typeexpr.Defaults, cty.Value) {
	if depth == 0 {
		val := pick(g, cty.StringVal(g.text()), cty.StringVal(g.text()), cty.True, cty.NullVal(cty.String),
			pick(g, cty.NumberIntVal(-3), cty.MustParseNumberVal("0.1"), cty.MustParseNumberVal("1e40"), cty.PositiveInfinity, cty.NegativeInfinity))
		return val.Type(), nil, val
	}
	inner, below, val := g.constraint(g.IntN(depth))
	defaults := &typeexpr.Defaults{DefaultValues: map[string]cty.Value{}, Children: map[string]*typeexpr.Defaults{"": below, "0": below}}
	switch g.IntN(6) {
	case 0:
		return cty.List(inner), defaults, cty.ListVal([]cty.Value{val, val})
	case 1:
		return cty.Map(inner), defaults, cty.MapVal(map[string]cty.Value{g.text(): val, g.name(): val})
	case 2:
		return cty.Tuple([]cty.Type{inner}), defaults, cty.TupleVal([]cty.Value{val})
	}
	// No type can be written whose only attribute is "for".
	types, values, optional := map[string]cty.Type{}, map[string]cty.Value{}, []string{}
	for len(types) < 2 {
		name := g.name()
		if _, taken := types[name]; taken {
			continue
		}
		if types[name], defaults.Children[name], values[name] = g.constraint(g.IntN(depth)); g.IntN(2) == 0 {
			optional, defaults.DefaultValues[name] = append(optional, name), values[name]
		}
	}
	return cty.ObjectWithOptionalAttrs(types, optional), defaults, cty.ObjectVal(values)
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	for seed := range uint64(2000) {
		ty, defaults, val := generator{rand.New(rand.NewPCG(seed, 0))}.constraint(int(seed % 4))
		for _, layout := range layouts {
			text := layout.Value(val)
			read, diags := parse(t, text).Value(nil)
			if read, err := convert.Convert(read, val.Type()); diags.HasErrors() || err != nil || !read.RawEquals(val) {
				t.Fatalf("seed %d: %#v is written as %s, which reads as %#v", seed, val, text, read)
			}
			text = layout.Type(ty, defaults)
			readType, readDefaults, diags := typeexpr.TypeConstraintWithDefaults(parse(t, text))
			if diags.HasErrors() || !readType.Equals(ty) || !sameDefaults(defaults, readDefaults, ty) {
				t.Fatalf("seed %d: %#v is written as %s, which reads otherwise: %s", seed, ty, text, diags)
			}
		}
	}
}

func sameDefaults(a, b *typeexpr.Defaults, ty cty.Type) bool {
	if a == nil {
		a = &typeexpr.Defaults{}
	}
	if b == nil {
		b = &typeexpr.Defaults{}
	}
	switch {
	case ty.IsCollectionType():
		return sameDefaults(a.Children[""], b.Children[""], ty.ElementType())
	case ty.IsTupleType():
		return sameDefaults(a.Children["0"], b.Children["0"], ty.TupleElementType(0))
	case !ty.IsObjectType():
		return true
	}
	for name, attr := range ty.AttributeTypes() {
		if val, ok := a.DefaultValues[name]; ok && !val.RawEquals(b.DefaultValues[name]) || !sameDefaults(a.Children[name], b.Children[name], attr) {
			return false
		}
	}
	return len(a.DefaultValues) == len(b.DefaultValues)
}

func TestEveryShortStringOfMarkersReadsBack(t *testing.T) {
	texts := []string{""}
	for i := 0; len(texts[i]) < 6; i++ {
		for _, next := range "$%{a" {
			texts = append(texts, texts[i]+string(next))
		}
	}
	for _, text := range texts {
		if read, _ := parse(t, Quote(text)).Value(nil); !read.RawEquals(cty.StringVal(text)) {
			t.Fatalf("%q is written as %s, which reads as %#v", text, Quote(text), read)
		}
	}
}
