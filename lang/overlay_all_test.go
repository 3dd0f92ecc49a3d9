package lang

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestOverlayAllIsRepeatedOverlay(t *testing.T) {
	for seed := range uint64(4000) {
		s := &sampler{Rand: rand.New(rand.NewPCG(seed, 1))}
		ty := s.constraint(3)
		var values []cty.Value
		for range 1 + s.IntN(5) {
			if s.IntN(6) == 0 { // a value of the wrong shape
				values = append(values, s.sample(s.constraint(2), false).planned)
			}
			values = append(values, s.sample(ty, false).planned)
		}
		if s.IntN(3) == 0 {
			ty = cty.DynamicPseudoType
		}
		want := values[0]
		for _, over := range values[1:] {
			want = Overlay(ty, want, over)
		}
		if got := OverlayAll(ty, values[0], values[1:]...); !got.RawEquals(want) {
			t.Fatalf("seed %d: for %#v and\n%#v\n got %#v\nwant %#v", seed, ty, values, got, want)
		}
	}
}

func TestDeepMerge(t *testing.T) {
	object := func(key string, val cty.Value) cty.Value { return cty.ObjectVal(map[string]cty.Value{key: val}) }
	one, two, null := cty.NumberIntVal(1), cty.NumberIntVal(2), cty.NullVal(cty.DynamicPseudoType)
	x, y, empty := object("x", one), object("y", two), cty.EmptyObjectVal
	both := func(x, y cty.Value) cty.Value { return cty.ObjectVal(map[string]cty.Value{"x": x, "y": y}) }
	a := func(val cty.Value) cty.Value { return object("a", val) }
	list, aMap := cty.TupleVal([]cty.Value{x}), cty.MapVal(map[string]cty.Value{"x": one})
	type args = []cty.Value
	for name, test := range map[string]struct {
		args    args
		want    cty.Value
		refusal string
	}{
		"no argument":                    {want: empty},
		"nulls alone":                    {args: args{null, cty.NullVal(aMap.Type())}, want: empty},
		"a null between":                 {args: args{x, null, y}, want: both(one, two)},
		"a marked null":                  {args: args{x, null.Mark(secret)}, want: x},
		"empty arguments":                {args: args{empty, x, cty.MapValEmpty(cty.String)}, want: x},
		"a map gives an object":          {args: args{aMap}, want: x},
		"maps and objects, nested":       {args: args{a(aMap), a(y)}, want: a(both(one, two))},
		"an empty map changes nothing":   {args: args{a(aMap), a(empty)}, want: a(aMap)},
		"a list is replaced":             {args: args{a(list), a(cty.EmptyTupleVal)}, want: a(cty.EmptyTupleVal)},
		"a null key wins":                {args: args{a(x), a(null)}, want: a(null)},
		"a map after a null starts anew": {args: args{a(x), a(null), a(y)}, want: a(y)},
		"a marked leaf":                  {args: args{a(object("x", one.Mark(secret))), a(y)}, want: a(both(one.Mark(secret), two))},
		"a marked leaf that is replaced": {args: args{a(one.Mark(secret)), a(two)}, want: a(two)},
		"a marked map":                   {args: args{a(x.Mark(secret)), a(y)}, want: a(both(one, two).Mark(secret))},
		"a marked argument":              {args: args{x, y.Mark(secret)}, want: both(one, two).Mark(secret)},
		"a marked, empty argument":       {args: args{x, empty.Mark(secret)}, want: x.Mark(secret)},
		"an unknown leaf":                {args: args{a(x), a(object("y", cty.DynamicVal))}, want: a(both(one, cty.DynamicVal))},
		"an unknown leaf replaced":       {args: args{a(cty.DynamicVal), a(two)}, want: a(two)},
		"a map over an unknown string":   {args: args{a(cty.UnknownVal(cty.String)), a(y)}, want: a(y)},
		"a map over what may be a map":   {args: args{both(cty.DynamicVal, one), object("x", y)}, want: both(cty.DynamicVal, one)},
		"an unknown argument":            {args: args{a(one.Mark(secret)), cty.UnknownVal(aMap.Type())}, want: cty.DynamicVal.Mark(secret)},
		"a dynamic argument":             {args: args{cty.DynamicVal, x}, want: cty.DynamicVal},
		"a list":                         {args: args{x, list}, refusal: "as in deepmerge(list...)"},
		"a marked string":                {args: args{cty.StringVal("a").Mark(secret)}, refusal: "and not a string;"},
		"an unknown value of a bad type": {args: args{cty.DynamicVal, cty.UnknownVal(cty.Bool)}, refusal: "and not a bool;"},
	} {
		got, err := DeepMerge().Call(test.args)
		switch {
		case test.refusal != "" && (err == nil || !strings.Contains(err.Error(), test.refusal)), test.refusal == "" && err != nil:
			t.Errorf("%s: the error is %v", name, err)
		case err == nil && !got.RawEquals(test.want):
			t.Errorf("%s:\n got %#v\nwant %#v", name, got, test.want)
		}
	}
}
