package inherit

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
)

func TestOutputReads(t *testing.T) {
	for _, test := range []struct {
		body     string
		repeated bool
		want     map[string]bool
	}{
		{"v = module.other", false, map[string]bool{}},
		{"v = [module.m.a, module.m.b[0].c]", false, map[string]bool{"a": true, "b": true}},
		{"dynamic \"x\" {\n content {\n v = module.m.a\n }\n }", false, map[string]bool{"a": true}},
		{`v = module.m["k"].a`, true, map[string]bool{"a": true}},
		{`v = module.m["a"]`, false, nil},
		{`v = module.m["k"]`, true, nil},
		{"v = module.m.k.a", true, nil},
		{"v = module.m[each.key].a", true, nil},
		{"v = module.m[*].a", true, nil},
		{"depends_on = [module.m]", false, nil},
		{`v = module["m"].a`, false, nil},
	} {
		file, diags := hclsyntax.ParseConfig([]byte(test.body), "main.tf", hcl.InitialPos)
		if diags.HasErrors() {
			t.Fatal(diags)
		}
		if diff := cmp.Diff(test.want, FindOutputReads(hcl.Blocks{{Body: file.Body}}).Of("m", test.repeated)); diff != "" {
			t.Errorf("%s: %s", test.body, diff)
		}
	}
	file, _ := hcljson.Parse([]byte(`{"depends_on": ["module.m"]}`), "main.tf.json")
	if got := FindOutputReads(hcl.Blocks{{Body: file.Body}}).Of("m", false); got != nil {
		t.Errorf("JSON syntax reads only %v", got)
	}
}
