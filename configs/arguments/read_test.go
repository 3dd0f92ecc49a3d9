package arguments

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"nigari/configs/block"
	"nigari/configs/inherit"
)

func TestReadWithMerge(t *testing.T) {
	object := func(key string, val cty.Value) cty.Value { return cty.ObjectVal(map[string]cty.Value{key: val}) }
	both := func(x, y cty.Value) cty.Value { return cty.ObjectVal(map[string]cty.Value{"x": x, "y": y}) }
	a := func(val cty.Value) cty.Value { return object("a", val) }
	one, two, null := cty.NumberIntVal(1), cty.NumberIntVal(2), cty.NullVal(cty.DynamicPseudoType)
	x, y, later := object("x", one), object("y", two), cty.UnknownVal(cty.Number)
	numbers, pair := cty.Map(cty.Number), both(one, two).Type()
	type list = []cty.Value
	for name, test := range map[string]struct {
		ty   cty.Type
		from list
		want cty.Value // of a, or NilVal if it is not set
	}{
		"no object":                  {ty: numbers},
		"empty and null objects":     {numbers, list{a(x), cty.EmptyObjectVal, null}, x},
		"a null is not given":        {cty.Number, list{a(one), a(null)}, one},
		"nulls alone":                {ty: numbers, from: list{a(null), a(null)}},
		"a null attribute":           {pair, list{a(x), a(both(null, two))}, both(one, two)},
		"a null key":                 {numbers, list{a(x), a(both(null, two))}, both(null, two)},
		"a marked leaf":              {numbers, list{a(object("x", one.Mark("secret"))), a(y)}, both(one.Mark("secret"), two)},
		"a marked object":            {numbers, list{a(x), a(y).Mark("secret")}, both(one, two).Mark("secret")},
		"a marked object without a":  {numbers, list{a(x), x.Mark("secret")}, x},
		"an unknown leaf":            {numbers, list{a(x), a(object("y", later))}, both(one, later)},
		"an unknown object":          {cty.DynamicPseudoType, list{a(x.Mark("secret")), cty.UnknownVal(a(y).Type())}, cty.DynamicVal.Mark("secret")},
		"a number over the dynamic":  {cty.Number, list{cty.DynamicVal, a(one)}, one},
		"a map over the dynamic":     {numbers, list{cty.DynamicVal.Mark("secret"), a(x)}, cty.UnknownVal(numbers).RefineNotNull().Mark("secret")},
		"an object over the dynamic": {pair, list{cty.DynamicVal, a(x)}, both(one, later)},
		"a null over the dynamic":    {cty.Number, list{cty.DynamicVal, a(null)}, cty.DynamicVal},
	} {
		callee := &inherit.Module{Variables: map[string]*inherit.Variable{"a": {Type: test.ty}}}
		values, problem := Read(&block.Arguments{Merge: block.Constant[bool]{Value: true}}, callee, cty.TupleVal(test.from))
		if got, set := values.Of("a"); problem != "" || set != (test.want.Type() != cty.NilType) || set && !got.RawEquals(test.want) {
			t.Errorf("%s: a is %#v, set is %t, and the problem is %q", name, got, set, problem)
		}
	}
}
