package collapse

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
)

var testFile = regexp.MustCompile(`\.((tf|tofu)test\.(hcl|json)|nigaritest\.hcl)$`)

// assertions returns the conditions and messages of the tests that "tofu test" finds by default.
// It skips what it cannot read, since such a test fails with or without the copies.
func assertions() []hcl.Expression {
	beside, _ := filepath.Glob("*")
	below, _ := filepath.Glob(filepath.Join("tests", "*"))
	var found []hcl.Expression
	for _, name := range append(beside, below...) {
		if !testFile.MatchString(name) {
			continue
		}
		parse := hclparse.NewParser().ParseHCLFile
		if strings.HasSuffix(name, ".json") {
			parse = hclparse.NewParser().ParseJSONFile
		}
		file, diags := parse(name)
		if diags.HasErrors() {
			continue
		}
		for _, run := range blocksIn(file.Body, "run", "name") {
			for _, assert := range blocksIn(run.Body, "assert") {
				found = append(found, expressionsIn(assert.Body)...)
			}
		}
	}
	return found
}

func blocksIn(body hcl.Body, kind string, labels ...string) hcl.Blocks {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: kind, LabelNames: labels}}})
	return content.Blocks
}
