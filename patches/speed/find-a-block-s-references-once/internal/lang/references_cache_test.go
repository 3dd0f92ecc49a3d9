// SPDX-License-Identifier: MPL-2.0

package lang

import (
	"reflect"
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/opentofu/opentofu/internal/addrs"
)

func TestCachedReferencesAreThoseOfTheTree(t *testing.T) {
	for _, source := range []string{
		`"text"`,
		`var.a`,
		`[for k, v in local.all : provider::test::shout(a.b[0].c, v, module.m["x"].o)]`,
		`[var, local.fine]`, // an error
		`output.name`,       // a resource, but in a test an output
	} {
		expr, diags := hclsyntax.ParseExpression([]byte(source), "main.tf", hcl.InitialPos)
		if diags.HasErrors() {
			t.Fatal(diags)
		}
		for _, parseRef := range slices.Repeat([]ParseRef{addrs.ParseRef, addrs.ParseRefFromTestingScope}, 3) {
			want, wantDiags := References(parseRef, append(expr.Variables(), filterProviderFunctions(hclsyntax.Functions(expr))...))
			got, gotDiags := ReferencesInExpr(parseRef, expr)
			if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(gotDiags, wantDiags) {
				t.Errorf("%s: got %v and %v, want %v and %v", source, got, gotDiags, want, wantDiags)
			}
			for i := range got {
				got[i].Subject, got[i] = nil, nil // The next caller must not see this.
			}
		}
	}
}
