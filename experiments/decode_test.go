package experiments

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
)

func TestDecode(t *testing.T) {
	schema := &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "terraform"}, {Type: "language"}}}
	for source, want := range map[string]string{
		`terraform {}`: `[]`,
		`terraform { experiments = [other, module_inherits] }`: `[module_inherits]`,
		`language { experiments = [module_inherits] }`:         `[module_inherits]`,
		`{"terraform": {"experiments": ["module_inherits"]}}`:  `[module_inherits]`,
		`terraform { experiments = [variable_validation] }`:    `[]`,
		`terraform { experiments = [1, null, var.x, f()] }`:    `[]`,
		`terraform { experiments = 5 }`:                        `[]`,
		`terraform { experiments = [module_inheritance] }`:     `[] warning: There is no experiment with this keyword. Did you mean module_inherits?`,
		`language { experiments = [module_inherit] }`:          `[] error: There is no experiment with this keyword. Did you mean module_inherits?`,
		`terraform { experiments = ["module_inherits"] }`:      `[] warning: An experiment is a bare keyword. Write module_inherits without quotes.`,
		`terraform { experiments = module_inherits }`:          `[] warning: The experiments are a list. Write experiments = [module_inherits].`,
	} {
		parse := hclparse.NewParser().ParseHCL
		if strings.HasPrefix(source, "{") {
			parse = hclparse.NewParser().ParseJSON
		}
		file, diags := parse([]byte(source), "main.tf")
		if diags.HasErrors() {
			t.Fatal(diags)
		}
		content, _ := file.Body.Content(schema)
		active, diags := Decode(content.Blocks[0])
		got := fmt.Sprint(active)
		for _, diag := range diags {
			got += map[hcl.DiagnosticSeverity]string{hcl.DiagError: " error: ", hcl.DiagWarning: " warning: "}[diag.Severity] + diag.Detail
		}
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", source, got, want)
		}
	}
}
