package arguments

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestMerge(t *testing.T) {
	a := func(val cty.Value) cty.Value { return cty.ObjectVal(map[string]cty.Value{"a": val}) }
	list := func(items ...cty.Value) cty.Value { return cty.TupleVal(items) }
	one, two, null := cty.NumberIntVal(1), cty.NumberIntVal(2), cty.NullVal(cty.DynamicPseudoType)
	for name, test := range map[string]struct {
		from    cty.Value
		want    cty.Value // of a, or NilVal if it is not set
		unsure  bool
		problem string
	}{
		"an object":                  {from: a(one), want: one},
		"a map":                      {from: cty.MapVal(map[string]cty.Value{"a": one}), want: one},
		"nothing":                    {from: list()},
		"null":                       {from: null},
		"a null list":                {from: cty.NullVal(cty.List(cty.EmptyObject))},
		"a later value":              {from: list(a(one), a(two), cty.EmptyObjectVal, null), want: two},
		"a later null":               {from: list(a(one), a(null))},
		"a marked value":             {from: a(one.Mark("secret")), want: one.Mark("secret")},
		"a marked list":              {from: list(a(one)).Mark("secret"), want: one.Mark("secret")},
		"a marked value replaced":    {from: list(a(one).Mark("secret"), a(two)), want: two},
		"an unknown object":          {from: list(a(one.Mark("secret")), cty.UnknownVal(a(two).Type())), want: cty.DynamicVal.Mark("secret")},
		"an unknown map":             {from: list(a(one), cty.UnknownVal(cty.Map(cty.Number))), want: cty.DynamicVal, unsure: true},
		"a value over the unknown":   {from: list(cty.DynamicVal, a(one)), want: one, unsure: true},
		"an unknown list":            {from: cty.UnknownVal(cty.List(cty.EmptyObject)), want: cty.DynamicVal, unsure: true},
		"a string":                   {from: cty.StringVal("a"), problem: "the value is a string"},
		"a list in a list":           {from: list(a(one), list()), problem: "element 1 is a tuple"},
		"a set, which has no order":  {from: cty.SetVal([]cty.Value{a(one)}), problem: "the value is a set, which has no order"},
		"an unknown of a wrong type": {from: cty.UnknownVal(cty.Bool), problem: "the value is a bool"},
	} {
		values, problem := Merge(test.from)
		if problem != test.problem {
			t.Errorf("%s: the problem is %q", name, problem)
		}
		got, set := values.Of("a")
		if problem == "" && (values.unsure != test.unsure || set != (test.want.Type() != cty.NilType) || set && !got.RawEquals(test.want)) {
			t.Errorf("%s: a is %#v, set is %t and unsure is %t", name, got, set, values.unsure)
		}
	}
}
