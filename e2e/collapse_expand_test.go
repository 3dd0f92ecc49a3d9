package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

// TestCollapseUndoesExpand takes a wrapper with constant defaults to plain HCL and back.
func TestCollapseUndoesExpand(t *testing.T) {
	eachSeed(t, 4, nil, func(t *trial) {
		// Collapsing is the shortest way to a wrapper with every kind of constant refinement.
		files, _ := t.collapsed(t.generator(1).handWritten(30, []string{"", "count = 2\n", "", "for_each = toset([\"a\"])\n"}[t.seed%4]).files(), "wrapper")
		t.tellFiles(nil, files)
		dir := filepath.Join(writeFiles(t.T, files), "wrapper")
		t.must(dir, "get", "-json")
		before := t.describe(dir)
		for _, command := range []string{"expand -in-place -moved=false", "collapse -write"} {
			out, complaints, ok := runWith(t.T, nil, candidate, dir, strings.Fields(command)...)
			if t.tell("$ tofu %s\n%s", command, out); !ok {
				t.Fatalf("tofu %s failed: %s", command, complaints)
			}
		}
		requireSameInterface(t, before, t.describe(dir))
		if left, _ := filepath.Glob(filepath.Join(dir, "inherited_*")); len(left) > 0 {
			t.Errorf("copies are left in %v", left)
		}
	})
}
