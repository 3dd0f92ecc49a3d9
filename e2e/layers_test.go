package e2e

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestLayerChangesDestroyNothing adds, removes and renames wrappers around a base that is applied.
// Each plan must destroy nothing, or warn with moved blocks with which it destroys nothing.
func TestLayerChangesDestroyNothing(t *testing.T) {
	goals := []string{"added a layer", "removed a layer", "renamed a call", "changed a count", "needed no blocks", "pasted blocks"}
	eachSeed(t, 8, goals, func(t *trial) {
		g, dir := t.generator(0), t.TempDir()
		s := g.stack(t.seed%4 == 3)
		var files map[string]string
		write := func() {
			t.tellFiles(files, s.files())
			files = s.files()
			writeInto(t.T, dir, files)
			t.must(dir, "get", "-json")
		}
		write()
		t.must(dir, "apply", "-json", "-auto-approve")
		for range 4 {
			change := g.relayer(s)
			t.reach(change)
			t.tell("\n# Next step: %s", change)
			write()
			if !applyWithoutLoss(t, dir) {
				return
			}
		}
	})
}

// applyWithoutLoss returns false where a wrapper's own object and its base's, of
// one name, have to swap addresses. No block can do that, and the warning says so.
func applyWithoutLoss(t *trial, dir string) bool {
	destroyed, warnings := planLosses(t, dir)
	pasted := map[string]string{}
	if len(destroyed) == 0 {
		t.reach("needed no blocks")
	}
	// Where the warning asks for a key, the other instances are left for a second one.
	for round, again := 0, true; len(destroyed) > 0 && again && round < 2; round++ {
		if len(warnings) != 1 {
			t.Fatalf("the plan destroys %v, and has %d warnings about it", destroyed, len(warnings))
		}
		t.tell("# The warning: %s", warnings[0].Detail)
		if strings.Contains(warnings[0].Detail, "No moved block can swap the two") {
			return false
		}
		again = strings.Contains(warnings[0].Detail, `["KEY"]`)
		for name, blocks := range blocksToPaste(warnings[0].Detail) {
			pasted[name] += blocks
		}
		t.tellFiles(nil, pasted)
		writeInto(t.T, dir, pasted)
		t.reach("pasted blocks")
		destroyed, warnings = planLosses(t, dir)
	}
	if len(destroyed) > 0 || len(warnings) > 0 {
		t.Fatalf("with the blocks of %d modules, the plan destroys %v and warns %q", len(pasted), destroyed, warnings)
	}
	t.must(dir, "apply", "-json", "plan")
	// The blocks have done their work, and might contradict the next change.
	for name := range pasted {
		t.tell("$ rm %s", name)
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	return true
}

// planLosses saves a plan. It returns what that destroys or replaces, and its warnings about layers.
func planLosses(t *trial, dir string) (destroyed []string, warnings []diagnostic) {
	out := t.must(dir, "plan", "-json", "-out=plan")
	for line := range bytes.Lines(out) {
		var message struct {
			Change struct {
				Action   string
				Resource struct{ Addr string }
			}
		}
		if decode(t.T, line, &message); message.Change.Action == "delete" || message.Change.Action == "replace" {
			destroyed = append(destroyed, message.Change.Resource.Addr)
		}
	}
	return destroyed, slices.DeleteFunc(diagnostics(t.T, out, "warning"), func(d diagnostic) bool {
		return !strings.HasPrefix(d.Summary, "Objects would be destroyed because ")
	})
}

var placeOrBlock = regexp.MustCompile(`(?m)^In the (?:root module|module in (.+)):$|^ +moved \{\n.*\n.*\n +\}$`)

// blocksToPaste does what the warning asks of a user, and returns the files that result.
func blocksToPaste(detail string) map[string]string {
	files, name := map[string]string{}, ""
	for _, match := range placeOrBlock.FindAllStringSubmatch(detail, -1) {
		if strings.HasPrefix(match[0], "In the ") {
			name = path.Join(match[1], "moved.tf")
		} else {
			files[name] += strings.ReplaceAll(match[0], `["KEY"]`, `["a"]`) + "\n"
		}
	}
	return files
}
