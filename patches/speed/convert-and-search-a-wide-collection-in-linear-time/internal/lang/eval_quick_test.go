// SPDX-License-Identifier: MPL-2.0

package lang

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
)

func TestStandInsAgreeWithOpenTofusFunctions(t *testing.T) {
	wide := func(element string) []string {
		return []string{"[for i in range(40) : " + element + "]", `{ for i in range(40) : "${i}" => ` + element + " }"}
	}
	collections := []string{"[]", "{}", "null", "unknown", `"text"`, "tolist(null)", "toset([text, 1])", `tomap({ 1 = unknown })`}
	for _, element := range []string{
		"i % 7", `"${i}"`, "i > 3", "{ a = i }", "range(i % 2)", "[i, null][i % 2]", `[i, "a"][i % 2]`, `["a", text][i % 2]`,
		"[i, unknown][i % 2]", "[i, sensitive(i)][i % 2]", "{ a = sensitive(i) }", `[tostring(null), sensitive(tostring(null))][i % 2]`,
	} {
		both := wide(element)
		collections = append(collections, both[0], both[1], "sensitive("+both[0]+")", "sensitive("+both[1]+")",
			"tolist("+both[0]+")", "tomap("+both[1]+")", "toset("+both[0]+")")
	}
	calls := []string{"length(C)", "tolist(C)", "core::toset(C)", "tomap(C)", "alltrue(C)", "anytrue(C)", "matchkeys(C, C, [1])", "lookup(C)"}
	for _, key := range []string{"1", `"none"`, "sensitive(2)", "text", "unknown", "null"} {
		calls = append(calls, "lookup(C, "+key+")", "lookup(C, "+key+", null)", "lookup(C, "+key+", sensitive([]))", "lookup(C, "+key+", 1, 2)")
	}

	ctx := &hcl.EvalContext{
		Variables: map[string]cty.Value{"unknown": cty.DynamicVal, "text": cty.UnknownVal(cty.String)},
		Functions: (&Scope{}).functionsFor(nil),
	}
	evaluate := func(source string) (cty.Value, hcl.Diagnostics) {
		expr, diags := hclsyntax.ParseExpression([]byte(source), "", hcl.InitialPos)
		if diags.HasErrors() {
			t.Fatal(diags)
		}
		want, wantDiags := expr.Value(ctx)
		got, diags := Quickly(expr.Value, ctx)
		if !got.RawEquals(want) || diags.Error() != wantDiags.Error() {
			t.Errorf("%s with C = %#v\n got %#v, %v\nwant %#v, %v", source, ctx.Variables["C"], got, diags, want, wantDiags)
		}
		return want, diags
	}
	for _, collection := range collections {
		ctx.Variables["C"], _ = evaluate(collection)
		for _, call := range calls {
			_, _ = evaluate("can(" + call + ")")
			if _, diags := evaluate(call); diags.HasErrors() && diags[0].EvalContext != ctx {
				t.Errorf("the error of %s would show the signature of a stand-in", call)
			}
		}
	}
}

func TestOnlyAContextWithoutProviderFunctionsGetsStandIns(t *testing.T) {
	scope := &Scope{}
	if standInsFor(&hcl.EvalContext{Functions: scope.functionsFor(nil)}) == nil {
		t.Error("a plain context has no stand-ins")
	}
	if standInsFor(&hcl.EvalContext{Functions: scope.functionsFor([]*addrs.Reference{{Subject: addrs.ProviderFunction{}}})}) != nil {
		t.Error("a provider's function could be called twice")
	}
}
