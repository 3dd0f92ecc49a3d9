package expand_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/expand"
	"nigari/configs/internal/treetest"
	"nigari/configs/steps"
	"nigari/configs/tree"
)

// TestEveryKindIsExpanded tries each kind alone and together with type, since a layer with a type of its own hands down by another way.
func TestEveryKindIsExpanded(t *testing.T) {
	for _, example := range treetest.Examples(t) {
		check := func(baseType, ownType string) {
			base := fmt.Sprintf("variable \"x\" {\ntype = %s\ndefault = %s\n}\n", baseType, example.BaseDefault)
			without, with := plainWrapper(t, base, "", ownType), plainWrapper(t, base, example.Argument, ownType+example.Nested)
			if !strings.Contains(with, example.Expanded) || strings.Contains(without, example.Expanded) {
				t.Errorf("%s%s%s: only the first text should hold %s. See variable.handed and variable.handDown.\n%s\n%s",
					ownType, example.Nested, example.Argument, example.Expanded, with, without)
			}
		}
		check(example.BaseType, "")
		if example.Kind != steps.Narrow {
			check("any", "type = "+example.BaseType+"\n")
		}
	}
}

// plainWrapper expands a wrapper of base, and returns its .tf files as one line with single spaces.
func plainWrapper(t *testing.T, base, argument, nested string) string {
	t.Helper()
	const wrapper = `terraform {
		experiments = [module_inherits]
	}
	module "base" {
		source = "./base"
		%s
		inherits {
			variable "x" {
				%s
			}
		}
	}`
	files := treetest.Files{"main.tf": fmt.Sprintf(wrapper, argument, nested), "base/main.tf": base}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := filepath.Join(t.TempDir(), "wrapper")
	must(os.MkdirAll(filepath.Join(dir, "base"), 0o755))
	t.Chdir(dir)
	for name, text := range files {
		must(os.WriteFile(name, []byte(text), 0o644))
	}
	host := tree.Host{Load: files.Load, Find: func(string) ([]string, hcl.Diagnostics) { return nil, nil }, Stdout: io.Discard}
	if _, diags := expand.Command.Run(host, []string{"-out=../plain"}); diags.HasErrors() {
		t.Fatal(diags)
	}
	names, err := filepath.Glob("../plain/*.tf")
	must(err)
	var words []string
	for _, name := range names {
		text, err := os.ReadFile(name)
		must(err)
		words = append(words, strings.Fields(string(text))...)
	}
	return strings.Join(words, " ")
}
