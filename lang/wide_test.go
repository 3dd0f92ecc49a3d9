package lang

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// looseValue fits ty, but for one part in every so many: that is null, unknown, marked or wrong.
func looseValue(r *rand.Rand, ty cty.Type, odd, size int) cty.Value {
	switch r.IntN(odd) {
	case 0:
		return cty.NullVal(cty.DynamicPseudoType)
	case 1:
		return []cty.Value{cty.DynamicVal, cty.UnknownVal(ty.WithoutOptionalAttributesDeep()), cty.NullVal(ty.WithoutOptionalAttributesDeep()), cty.True}[r.IntN(4)]
	case 2, 3:
		return looseValue(r, ty, 8, size).Mark("secret")
	}
	parts, items := map[string]cty.Value{}, []cty.Value{}
	switch {
	case ty.IsObjectType():
		for _, name := range []string{"a", "b", "c"} {
			if ty.HasAttribute(name) && (!ty.AttributeOptional(name) || r.IntN(2) == 0) {
				parts[name] = looseValue(r, ty.AttributeType(name), odd, size)
			}
		}
		return cty.ObjectVal(parts)
	case ty.IsCollectionType():
		for i := range size {
			items = append(items, looseValue(r, ty.ElementType(), odd, r.IntN(3)))
			parts[fmt.Sprint("k", i)] = items[i]
		}
		val, collection := cty.TupleVal(items), cty.List(cty.DynamicPseudoType)
		if ty.IsMapType() {
			val, collection = cty.ObjectVal(parts), cty.Map(cty.DynamicPseudoType)
		}
		if typed, err := convert.Convert(val, collection); err == nil && !val.Type().HasDynamicTypes() && r.IntN(2) == 0 {
			return typed
		}
		return val
	}
	return cty.NumberIntVal(int64(r.IntN(9)))
}

func TestWideValuesConvertAsInCty(t *testing.T) {
	r, shortened := rand.New(rand.NewPCG(15, 15)), 0
	for _, source := range []string{
		`map(string)`, `map(any)`, `list(any)`, `list(list(string))`, `map(map(string))`,
		`map(object({ a = string, b = optional(number, 2), c = optional(map(string), {}) }))`,
		`list(object({ a = string, b = optional(object({ a = optional(string, "x") }), {}) }))`,
		`map(object({ a = any, b = optional(any, 1) }))`,
		`object({ a = map(object({ a = optional(string) })), b = optional(list(string)), c = optional(string, "c") })`,
	} {
		expr, _ := hclsyntax.ParseExpression([]byte(source), "", hcl.InitialPos)
		ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
		if diags.HasErrors() {
			t.Fatal(diags)
		}
		for range 150 {
			val := looseValue(r, ty, []int{20, 200, 2000}[r.IntN(3)], wide+r.IntN(3))
			if defaults != nil {
				got, want := ApplyDefaults(defaults, val), defaults.Apply(val)
				if val = want; !got.RawEquals(want) {
					t.Fatalf("with the defaults of %s\n got %#v\nwant %#v", source, got, want)
				}
			}
			got, ok := convertWide(val, ty)
			if !ok {
				continue
			}
			shortened++
			if want, err := convert.Convert(val, ty); err != nil || !got.RawEquals(want) {
				t.Fatalf("%#v as %s\n got %#v\nwant %#v, %v", val, source, got, want, err)
			}
		}
	}
	if shortened < 600 {
		t.Errorf("only %d values took the short way", shortened)
	}
}
