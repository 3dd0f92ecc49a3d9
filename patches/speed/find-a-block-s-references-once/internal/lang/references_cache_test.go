// SPDX-License-Identifier: MPL-2.0

package lang

import (
	"reflect"
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs/configschema"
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

func TestBlockKeyKnowsEveryFieldOfABody(t *testing.T) {
	// What a body hides is its meta-arguments, which are the same in each copy of it.
	known := []string{"Attributes", "Blocks", "hiddenAttrs", "hiddenBlocks", "SrcRange", "EndRange"}
	for field := range reflect.TypeFor[hclsyntax.Body]().Fields() {
		if !slices.Contains(known, field.Name) {
			t.Errorf("Body has gained the field %s. If its references depend on that, add it to blockKey. Then list it here.", field.Name)
		}
	}
}

func TestBlocksInTheSamePlaceKeepTheirOwnReferences(t *testing.T) {
	schema := &configschema.Block{Attributes: map[string]*configschema.Attribute{"a": {Type: cty.String, Optional: true}}}
	for _, want := range []string{"var.x", "var.y"} {
		file, diags := hclsyntax.ParseConfig([]byte("a = "+want), "main.tf", hcl.InitialPos)
		if diags.HasErrors() {
			t.Fatal(diags)
		}
		for range 2 {
			if refs, _ := ReferencesInBlock(addrs.ParseRef, file.Body, schema); len(refs) != 1 || refs[0].Subject.String() != want {
				t.Errorf("got %v, want %s", refs, want)
			}
		}
	}
}
