package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFootprintCountsUpstreamsFilesOnly(t *testing.T) {
	f := newFixture(t)
	f.write(f.path(treeDir, "a new file.txt"), "ours\n")
	f.write(f.path(treeDir, "b.txt"), "a later edit of our own file\n")
	f.commit("a.txt", "one\nchanged\nfast\n", "Speed: add a line")
	var got strings.Builder
	f.must(f.footprint(&got))
	const want = `   2  Change a line
        +1   -1   a.txt
   0  [tag] Add a file
   1  Speed: add a line
        +1   -0   a.txt

   2  upstream lines added or removed for the experiments
   3  with the speed patches
`
	if diff := cmp.Diff(want, got.String()); diff != "" {
		t.Error(diff)
	}
}
