package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// listedChange is a change in the JSON of "tofu interface -diff".
type listedChange struct {
	Impact, Risk, Kind, Name, Change string
	Moved                            *struct{ From, To, File string }
}

const (
	pastedBlocks = "a destroy that the printed blocks prevent"
	noBlock      = "a destroy that no block prevents"
)

// TestDiffKeepsItsPromise applies a random catalogue, edits it at random, and
// holds what -diff says of each edit against a plan on that state.
func TestDiffKeepsItsPromise(t *testing.T) {
	const releases = 8
	eachSeed(t, 4, []string{layoutEdit, coveredEdit, valueEdit, pastedBlocks, noBlock}, func(t *trial) {
		g := t.generator(1)
		old := g.releasedCatalogue()
		t.tellFiles(nil, old.files())
		top := t.TempDir()
		caller, earlier, later := filepath.Join(top, "caller"), filepath.Join(top, "earlier"), filepath.Join(top, "later")
		writeInto(t.T, earlier, old.files())
		writeInto(t.T, later, old.files())
		writeInto(t.T, caller, map[string]string{"main.tf": `module "m" {
			source = "../later/top"
			app    = "web"
		}
		output "all" { value = module.m }`})
		t.must(caller, "get", "-json")
		t.must(caller, "apply", "-json", "-auto-approve")
		t.must(earlier+"/top", "get", "-json")
		recorded, _ := t.try(earlier+"/top", "interface", "-json", "-no-origins")
		writeInto(t.T, top, map[string]string{"earlier.json": string(recorded)})

		for release := range releases {
			edited := old.clone()
			kinds := []string{g.editRelease(edited, 2*release)}
			if g.oneIn(3) {
				kinds = append(kinds, g.editRelease(edited, 2*release+1))
			}
			t.tell("Release %d has %s:", release, strings.Join(kinds, " and "))
			t.tellFiles(old.files(), edited.files())
			if err := os.RemoveAll(later); err != nil {
				t.Fatal(err)
			}
			writeInto(t.T, later, edited.files())
			if checkRelease(t, caller, later+"/top", kinds); t.Failed() {
				return
			}
		}
	})
}

func checkRelease(t *trial, caller, module string, kinds []string) {
	changes := listChanges(t, module, "../../earlier/top")
	t.must(module, "get", "-json")
	if diff := cmp.Diff(changes, listChanges(t, module, "../../earlier.json")); diff != "" {
		t.Errorf("the folder and its file give different changes:\n%s", diff)
	}
	differs, destroyed, valid := planRelease(t, caller)
	if !valid { // Two edits have made a moved block invalid.
		if !slices.ContainsFunc(changes, func(c listedChange) bool { return strings.Contains(c.Change, "fails every plan") }) {
			t.Errorf("the plan fails, and -diff does not say so")
		}
		return
	}
	if differs && len(changes) == 0 {
		t.Errorf("the plan changes, and -diff lists nothing")
	}
	risks := slices.DeleteFunc(slices.Clone(changes), func(c listedChange) bool { return c.Risk == "" })
	if len(kinds) == 1 && kinds[0] != riskyEdit {
		if t.reach(kinds[0]); len(risks) > 0 || kinds[0] == layoutEdit && len(changes) > 0 {
			t.Errorf("%s is listed with a risk, or as a change", kinds[0])
		}
	}
	checkDestroyed(t, destroyed, risks)

	blocks := 0
	for _, c := range risks {
		if c.Moved != nil {
			blocks++
			appendTo(t, filepath.Join(module, c.Moved.File), fmt.Sprintf("moved {\nfrom = %s\nto = %s\n}\n", c.Moved.From, c.Moved.To))
		}
	}
	if blocks == 0 {
		if len(destroyed) > 0 {
			t.reach(noBlock)
		}
		return
	}
	if len(destroyed) == 0 {
		t.Errorf("-diff prints moved blocks, and the plan destroys nothing without them")
	}
	_, left, valid := planRelease(t, caller)
	if !valid {
		t.Fatalf("the plan fails with the printed blocks")
	}
	// What is still destroyed must have had a risk without a block.
	checkDestroyed(t, left, slices.DeleteFunc(risks, func(c listedChange) bool { return c.Moved != nil }))
	if len(left) == 0 {
		t.reach(pastedBlocks)
	}
	if slices.ContainsFunc(listChanges(t, module, "../../earlier/top"), func(c listedChange) bool { return c.Moved != nil }) {
		t.Errorf("-diff asks for more blocks after its own are pasted")
	}
}

var anyInstanceKey = regexp.MustCompile(`\[[^]]*\]`)

// checkDestroyed requires a risk that names each destroyed object, or a call on the way to it.
func checkDestroyed(t *trial, destroyed []string, risks []listedChange) {
	for _, address := range destroyed {
		block := anyInstanceKey.ReplaceAllString(strings.TrimPrefix(address, "module.m."), "") + "."
		if !slices.ContainsFunc(risks, func(c listedChange) bool {
			return c.Risk == "destroy" && c.Impact == "breaking" && c.Kind == "resource" && (c.Name == "." || strings.HasPrefix(block, c.Name+"."))
		}) {
			t.Errorf("the plan destroys %s, and no risk names it", address)
		}
	}
}

func appendTo(t *trial, name, text string) {
	t.tell("Added to %s:\n%s", name, text)
	earlier, err := os.ReadFile(name)
	if err = errors.Join(err, os.WriteFile(name, append(earlier, text...), 0o644)); err != nil {
		t.Fatal(err)
	}
}

// listChanges does not use run, which takes the exit status 2 for a crash.
func listChanges(t *trial, dir, earlier string) []listedChange {
	var complaints strings.Builder
	cmd := exec.CommandContext(t.Context(), candidate, "interface", "-json", "-diff="+earlier)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append([]string{"HOME=" + dir}, isolated...), &complaints
	out, _ := cmd.Output()
	if complaints.Len() > 0 {
		t.Fatalf("-diff=%s failed: %s", earlier, &complaints)
	}
	var listed struct{ Changes []listedChange }
	decode(t.T, out, &listed)
	t.tell("-diff=%s lists: %s", earlier, strings.Join(strings.Fields(string(out)), " "))
	if status := cmd.ProcessState.ExitCode(); status != 2*min(len(listed.Changes), 1) {
		t.Errorf("the exit status is %d, with %d changes", status, len(listed.Changes))
	}
	return listed.Changes
}

// planRelease returns whether a plan does anything, and the addresses in state of the objects that it destroys and does not replace.
func planRelease(t *trial, dir string) (differs bool, destroyed []string, valid bool) {
	t.must(dir, "get", "-json")
	out, valid := t.try(dir, "plan", "-json", "-refresh=false")
	if !valid {
		t.tell("%q", diagnostics(t.T, out, "error"))
	}
	for line := range strings.Lines(string(out)) {
		var message struct {
			Type   string
			Change struct {
				Action   string
				Resource struct{ Addr string }
				Previous *struct{ Addr string } `json:"previous_resource"`
			}
			Outputs map[string]struct{ Action string }
		}
		decode(t.T, []byte(line), &message)
		differs = differs || message.Type == "planned_change" || message.Type == "outputs" && message.Outputs["all"].Action != "noop"
		if c := message.Change; message.Type == "planned_change" && c.Action == "delete" {
			if c.Previous != nil {
				c.Resource = *c.Previous
			}
			destroyed = append(destroyed, c.Resource.Addr)
		}
	}
	t.tell("The plan destroys %q.", destroyed)
	return differs, destroyed, valid
}
