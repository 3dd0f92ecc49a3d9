// SPDX-License-Identifier: MPL-2.0

package jsonentities

import (
	"encoding/json"
	"strings"
	"testing"

	nigari "nigari/configs"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/opentofu/opentofu/internal/tfdiags"
)

func TestNewDiagnosticHidesSource(t *testing.T) {
	source := []byte(`"hunter2" == "other"`)
	expr, _ := hclsyntax.ParseExpression(source, "main.tf", hcl.InitialPos)
	for _, hide := range []bool{false, true} {
		diag := &hcl.Diagnostic{Severity: hcl.DiagError, Subject: expr.Range().Ptr(), Expression: expr, EvalContext: &hcl.EvalContext{}}
		if hide {
			diag.Extra = nigari.HiddenSource{}
		}
		got := NewDiagnostic(tfdiags.Diagnostics{}.Append(diag)[0], map[string]*hcl.File{"main.tf": {Bytes: source}})
		text, err := json.Marshal(got)
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(string(text), "hunter2") == hide || got.Range.Start.Line != 1 {
			t.Errorf("with hide = %t: %s", hide, text)
		}
	}
}
