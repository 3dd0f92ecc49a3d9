package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
)

// wrappersOver returns a chain of wrappers that all have one nested block, over a base with the variable v.
func wrappersOver(depth int, refinement, constraint string) map[string]string {
	files := map[string]string{"base/main.tf": "variable \"v\" {\ntype = " + constraint + "\ndefault = {}\n}\n"}
	below := "base"
	for i := range depth {
		name := fmt.Sprint("w", i)
		if i == depth-1 {
			name = "top"
		}
		files[name+"/main.tf"] = "terraform { experiments = [module_inherits] }\nmodule \"b\" {\nsource = \"../" + below + "\"\n" +
			"inherits {\noutputs = []\nvariable \"v\" {\n" + refinement + "\n}\n}\n}\noutput \"v\" { value = var.v }\n"
		below = name
	}
	return files
}

// expandedSize returns how many bytes of plain HCL the module in the folder top gives, or the error.
func expandedSize(t *testing.T, files map[string]string) (size int, refusal string) {
	dir, out := writeFiles(t, files)+"/top", t.TempDir()
	mustRun(t, candidate, dir, "get")
	if _, complaints, ok := runWith(t, nil, candidate, dir, "expand", "-out="+out); !ok {
		return 0, strings.Join(strings.Fields(string(complaints)), " ")
	}
	err := fs.WalkDir(os.DirFS(out), ".", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(name, ".tf") {
			var text []byte
			text, err = fs.ReadFile(os.DirFS(out), name)
			size += len(text)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return size, ""
}

func TestExpandedSuperGrowsInStepWithTheChain(t *testing.T) {
	t.Parallel()
	const object = `object({ a = optional(string, "a"), n = optional(number, 1) })`
	for _, test := range [][2]string{
		{"default = merge(super, { n = 2 })\nmerge = true", object},
		{"default = merge(super, { n = 2 })\nmerge = true", "map(number)"},
		{"default = merge(super, { n = 2 })", "any"},
		{"default = coalesce(super)", object},
		{"default = super", "map(map(string))"},
	} {
		small, _ := expandedSize(t, wrappersOver(6, test[0], test[1]))
		if large, refusal := expandedSize(t, wrappersOver(30, test[0], test[1])); refusal != "" || large > 7*small {
			t.Errorf("%q for %s: %d bytes for 6 layers, and %d for 30 %s", test[0], test[1], small, large, refusal)
		}
	}
}

// TestExpandedAtGrowsInStepWithItsBlocks has a default below that the blocks must not touch, so that they cannot go into locals.
func TestExpandedAtGrowsInStepWithItsBlocks(t *testing.T) {
	t.Parallel()
	size := func(blocks int) int {
		var refinement string
		for i := range blocks {
			refinement += fmt.Sprintf("at \"k%d\" { default = 1 }\n", i)
		}
		size, refusal := expandedSize(t, wrappersOver(1, refinement, "any"))
		if refusal != "" {
			t.Fatal(refusal)
		}
		return size
	}
	if small, large := size(10), size(100); large > 11*small {
		t.Errorf("%d bytes for 10 blocks, and %d for 100", small, large)
	}
}

func TestExpandRefusesWhatWouldGrowFaster(t *testing.T) {
	t.Parallel()
	nested := func(levels int) string {
		return strings.Repeat("map(", levels) + "string" + strings.Repeat(")", levels)
	}
	const superMerged, computedMerged = "default = merge(super, {})\nmerge = true", "default = merge({})\nmerge = true"
	for _, test := range []struct {
		depth                        int
		refinement, constraint, want string
	}{
		{11, superMerged, nested(2), ""},
		{12, superMerged, nested(2), "more than 10 layers"},
		{1, computedMerged, nested(20), ""},
		{1, computedMerged, nested(21), "more than 20 levels"},
	} {
		_, got := expandedSize(t, wrappersOver(test.depth, test.refinement, test.constraint))
		if !strings.Contains(got, test.want) || test.want == "" && got != "" {
			t.Errorf("%d layers over %s: want %q, got %q", test.depth, test.constraint, test.want, got)
		}
	}
}
