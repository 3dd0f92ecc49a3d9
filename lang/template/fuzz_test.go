package template

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// FuzzTemplate looks for panics, and for a result other than plain hcl's.
func FuzzTemplate(f *testing.F) {
	for _, seed := range []string{
		"", "$", "%", "${", "%{", "~}", "$${a}", "$$${a}", "%%{a}", "$\n${a}", "$\r", "\ufeff", "\ufeff${a}", "a\rb${a}",
		"a \n ${~ a ~} \n b", "${a}${~a}", "${ {x = a}.x }", "${ { ~} }", `${"q${a}$${a}"}`, "${<<-E\n  x ${a}\n  E\n}", "${<<E\n\r\nE\n}",
		"%{ for i, x in list ~}\n${i}${x}\n%{~ endfor }", "%{ if a == 1 }%{ else }b%{ endif }", "%{\nif true}x%{/**/endif}",
		"%{ endif }", "%{ if true }%{ endfor }", "${#a[@]}\n}", "${a;}", "${list[*].x}", "${try(b, list)}", "${template(a, {})}",
	} {
		f.Add(seed)
	}
	names := vars{"a": str("A"), "list": cty.ListVal([]cty.Value{str("p"), str("q")})}
	f.Fuzz(func(t *testing.T, source string) {
		if !utf8.ValidString(source) {
			return // cty has no such strings
		}
		text := str(source).AsString()
		got, err := render(text, names)
		if errors.As(err, &function.PanicError{}) {
			t.Fatal(err)
		}
		if len(text) > 400 || strings.Contains(strings.ReplaceAll(text, "\r\n", ""), "\r") || strings.Contains(text, "template") {
			return
		}
		expr, diags := hclsyntax.ParseTemplate([]byte(text), "", hcl.InitialPos)
		if diags.HasErrors() {
			if err == nil {
				t.Fatalf("hcl refuses it: %v", diags)
			}
			return
		}
		want, diags := expr.Value(&hcl.EvalContext{Variables: names, Functions: testFunctions()})
		if !diags.HasErrors() && (err != nil && !strings.Contains(err.Error(), "vars does not have") || err == nil && !got.RawEquals(want)) {
			t.Fatalf("got %#v, %v; want %#v", got, err, want)
		}
	})
}
