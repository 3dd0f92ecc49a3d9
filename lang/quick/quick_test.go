package quick

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// originals are the functions that OpenTofu takes from cty. A test in the patch has those that it writes itself.
func originals() map[string]function.Function {
	return map[string]function.Function{
		"chunklist": stdlib.ChunklistFunc, "compact": stdlib.CompactFunc, "contains": stdlib.ContainsFunc, "distinct": stdlib.DistinctFunc,
		"element": stdlib.ElementFunc, "join": stdlib.JoinFunc, "setintersection": stdlib.SetIntersectionFunc, "sort": stdlib.SortFunc,
		"setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc, "zipmap": stdlib.ZipmapFunc, "try": tryfunc.TryFunc,
	}
}

func parse(t *testing.T, source string) hcl.Expression {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(source), "", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return expr
}

// valueOf has one of a few kinds, but for one part in every so many: that is null, unknown, marked or of another kind.
func valueOf(r *rand.Rand, kind, odd int) cty.Value {
	switch r.IntN(odd) {
	case 0:
		ty := valueOf(r, kind, 1000).Type()
		return []cty.Value{cty.NullVal(cty.DynamicPseudoType), cty.DynamicVal, cty.UnknownVal(ty), cty.NullVal(ty), cty.True}[r.IntN(5)]
	case 1:
		return valueOf(r, kind, 4).Mark(fmt.Sprint("mark", r.IntN(2)))
	}
	switch kind {
	case 0:
		return cty.StringVal(fmt.Sprint(r.IntN(30)))
	case 1:
		return []cty.Value{
			cty.Zero, cty.Zero.Negate(), cty.NumberFloatVal(0.1), cty.MustParseNumberVal("0.1"), cty.PositiveInfinity,
			cty.NumberIntVal(int64(r.IntN(60) - 5)), cty.NumberFloatVal(float64(r.IntN(60))),
		}[r.IntN(7)]
	case 2:
		return cty.ObjectVal(map[string]cty.Value{"a": valueOf(r, 0, odd), "b": cty.BoolVal(r.IntN(2) == 0)})
	}
	return collectionOf(r, 1, odd, 1+r.IntN(2), kind == 3)
}

// collectionOf is a tuple, or if it is to be typed and can be, a list or a set.
func collectionOf(r *rand.Rand, kind, odd, size int, typed bool) cty.Value {
	var items []cty.Value
	for range size {
		items = append(items, valueOf(r, kind, odd))
	}
	val := cty.TupleVal(items)
	if ty := []cty.Type{cty.List(cty.DynamicPseudoType), cty.Set(cty.DynamicPseudoType)}[r.IntN(2)]; typed && !val.Type().HasDynamicTypes() {
		if converted, err := convert.Convert(val, ty); err == nil {
			return converted
		}
	}
	return val
}

func TestStandInsAgreeWithTheOriginals(t *testing.T) {
	r, functions := rand.New(rand.NewPCG(24, 24)), originals()
	table := WithStandIns(functions)
	for _, source := range []string{
		`distinct(all)`, `[for x in some : try(contains(all, x), "failed")]`, `[for x in some : contains([for y in all : y], x)]`,
		`[for all in [all, some, all] : contains(all, some[0])]`, `[for x in some : try(element(all, x), "failed")]`,
		`join("", all)`, `join("", [all, some]...)`, `sort(all)`, `compact(all)`, `chunklist(all, 9)`, `zipmap(all, all)`,
		`setunion(all, some)`, `setsubtract(all, some)`, `setintersection(all, some)`,
	} {
		expr, succeeded := parse(t, source), 0
		for range 120 {
			kind, odd := r.IntN(5), []int{8, 100, 5000}[r.IntN(3)]
			all := collectionOf(r, kind, odd, []int{0, 3, 33, 33}[r.IntN(4)], r.IntN(3) == 0)
			all = append([]cty.Value{all.Mark("all"), cty.UnknownVal(all.Type()), cty.NullVal(all.Type()), cty.DynamicVal}, all)[min(r.IntN(20), 4)]
			variables := map[string]cty.Value{"all": all, "some": collectionOf(r, kind, odd, 6, false)}

			want, wantDiags := expr.Value(&hcl.EvalContext{Variables: variables, Functions: functions})
			runs := 0
			got, diags := Evaluate(&hcl.EvalContext{Variables: variables, Functions: functions}, table,
				func(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
					runs++
					return expr.Value(ctx)
				})
			if !got.RawEquals(want) || len(diags) != len(wantDiags) || (runs == 2) != diags.HasErrors() {
				t.Fatalf("%s in %d runs, with %#v\n got %#v, %v\nwant %#v, %v", source, runs, variables, got, diags, want, wantDiags)
			}
			if runs == 1 {
				succeeded++
			}
		}
		if succeeded < 20 {
			t.Errorf("%s succeeded only %d times", source, succeeded)
		}
	}
}

func TestAnArgumentIsEvaluatedOnceUnlessItVaries(t *testing.T) {
	for source, want := range map[string]int{
		`[for x in [1, 2, 3] : contains(counted(0), x)]`:                    1,
		`[for x in [1, 2, 3] : [for y in [1, 2] : element(counted(0), y)]]`: 1,
		`[for x in [1, 2, 3] : contains([for x in [1] : counted(x)], x)]`:   1,
		`[for x in [1, 2, 3] : contains(counted(x), 1)]`:                    3,
		`[for x in [1, 2, 3] : contains(counted({ (x) = 1 }), 1)]`:          3,
		`[for x in [1, 2, 3] : contains(uuid(0), x)]`:                       3,
		`[for x in [1, 2, 3] : contains(provider::a::b(0), x)]`:             3,
	} {
		calls, functions := 0, originals()
		functions["counted"] = function.New(&function.Spec{
			Params: []function.Parameter{{Type: cty.DynamicPseudoType}},
			Type:   function.StaticReturnType(cty.DynamicPseudoType),
			Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
				calls++
				return cty.TupleVal(args), nil
			},
		})
		functions["uuid"], functions["provider::a::b"] = functions["counted"], functions["counted"]
		_, diags := Evaluate(&hcl.EvalContext{Functions: functions}, WithStandIns(functions), parse(t, source).Value)
		if diags.HasErrors() || calls != want {
			t.Errorf("%s made %d calls, not %d: %v", source, calls, want, diags)
		}
	}
}

func TestRepeatable(t *testing.T) {
	for source, want := range map[string][2]bool{
		`toset(var.a)`: {true, true}, `yamldecode(file("a"))`: {false, true}, `{ a = core::timestamp() }`: {false, false},
		`[for a in b : "${uuid()}"]`: {false, false}, `provider::a::b()`: {false, false}, `templatefile("a", {})`: {false, false},
	} {
		if got := [2]bool{Repeatable(parse(t, source), false), Repeatable(parse(t, source), true)}; got != want {
			t.Errorf("%s: got %v, want %v", source, got, want)
		}
	}
}
