package traverse

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func TestNameAfter(t *testing.T) {
	for text, want := range map[string]string{
		`var.tags`:      "tags",
		`var.tags.Team`: "tags",
		`var["tags"]`:   "tags",
		`var[0]`:        "",
		`var[null]`:     "",
		`var`:           "",
		`local.tags`:    "",
	} {
		expr, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
		if diags.HasErrors() {
			t.Fatal(diags)
		}
		if got := NameAfter("var", expr.Variables()[0]); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
