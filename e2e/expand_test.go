package e2e

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// peer is a binary that an expanded module is for, and the way in which the module is expanded for it.
type peer struct {
	binary string
	beside bool // with -beside, and else with -out
}

func (p peer) String() string {
	return fmt.Sprintf("%s (beside: %t)", filepath.Base(p.binary), p.beside)
}

// peers returns one for each destination. The second is Terraform, if that is installed.
func peers(t *testing.T) []peer {
	terraform, err := exec.LookPath("terraform")
	if err != nil {
		t.Run("terraform", func(t *testing.T) { t.Skip("terraform is not on PATH, so only stock runs the expanded modules") })
		terraform = stock
	}
	return []peer{{stock, false}, {terraform, true}}
}

func mustRun(t *testing.T, binary, dir string, args ...string) []byte {
	t.Helper()
	out, complaints, ok := runWith(t, []string{"CHECKPOINT_DISABLE=1"}, binary, dir, args...)
	if !ok {
		t.Fatalf("%s %v failed:\n%s%s", filepath.Base(binary), args, out, complaints)
	}
	return out
}

// expanded writes the module in dir as plain HCL for a peer, and returns the folder of the new root.
func expanded(t *testing.T, dir string, p peer) string {
	t.Helper()
	result := t.TempDir()
	if p.beside {
		err := os.CopyFS(result, os.DirFS(dir))
		for _, name := range []string{".terraform", "terraform.tfstate", "saved"} {
			err = errors.Join(err, os.RemoveAll(filepath.Join(result, name)))
		}
		if err != nil {
			t.Fatal(err)
		}
		mustRun(t, candidate, result, "expand", "-beside")
		mustRun(t, candidate, result, "expand", "-beside", "-check")
	} else {
		_, result, _ = strings.Cut(string(mustRun(t, candidate, dir, "expand", "-out="+result)), "The root module is in ")
		result, _, _ = strings.Cut(result, "\n")
	}
	mustRun(t, p.binary, result, "get")
	return result
}

// plannedLeaves returns the actions, values, unknowns and sensitivity of a plan, by path.
func plannedLeaves(t *testing.T, binary, dir string) map[string]string {
	t.Helper()
	mustRun(t, binary, dir, "plan", "-out=saved")
	type change struct {
		Actions   []string
		After     ctyjson.SimpleJSONValue
		Unknown   ctyjson.SimpleJSONValue `json:"after_unknown"`
		Sensitive ctyjson.SimpleJSONValue `json:"after_sensitive"`
	}
	var plan struct {
		Outputs   map[string]change `json:"output_changes"`
		Resources []struct {
			Address string
			Change  change
		} `json:"resource_changes"`
	}
	decode(t, mustRun(t, binary, dir, "show", "-json", "saved"), &plan)
	leaves := map[string]string{}
	changes := map[string]change{}
	for name, c := range plan.Outputs {
		changes["output."+name] = c
	}
	for _, r := range plan.Resources {
		changes[r.Address] = r.Change
	}
	for address, c := range changes {
		leaves[address] = fmt.Sprint(c.Actions)
		addLeaves(leaves, "value of "+address, c.After, false)
		addLeaves(leaves, "unknown in "+address, c.Unknown, true)
		addLeaves(leaves, "sensitive in "+address, c.Sensitive, true)
	}
	return leaves
}

// addLeaves lists the leaves of some JSON. Of flags it lists those that are true.
func addLeaves(leaves map[string]string, path string, part ctyjson.SimpleJSONValue, flags bool) {
	if part.IsNull() || !part.CanIterateElements() || part.LengthInt() == 0 {
		if text, _ := json.Marshal(part); !flags || string(text) == "true" {
			leaves[path] = string(text)
		}
		return
	}
	for key, inner := range part.Elements() {
		text, _ := json.Marshal(ctyjson.SimpleJSONValue{Value: key})
		addLeaves(leaves, path+"."+strings.Trim(string(text), `"`), ctyjson.SimpleJSONValue{Value: inner}, flags)
	}
}

// stepName finds the attribute or key in one step of a path, as a state has it.
var stepName = regexp.MustCompile(`^(?:\{\s*"value":\s*)?"?([^",]*)`)

// storedInputs returns the leaves of each terraform_data's input in a state, which has their types and marks too.
func storedInputs(t *testing.T, dir string) map[string]string {
	text, _ := os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
	var state struct {
		Resources []struct {
			Module, Name string
			Instances    []struct {
				Attributes struct{ Input ctyjson.SimpleJSONValue }
				Sensitive  [][]struct{ Value json.RawMessage } `json:"sensitive_attributes"`
			}
		}
	}
	decode(t, text, &state)
	leaves := map[string]string{}
	for _, r := range state.Resources {
		for i, instance := range r.Instances {
			addLeaves(leaves, fmt.Sprintf("%s %s[%d]", r.Module, r.Name, i), instance.Attributes.Input, false)
			for _, steps := range instance.Sensitive {
				path := fmt.Sprintf("mark of %s %s[%d]", r.Module, r.Name, i)
				for _, step := range steps {
					path += "." + stepName.FindStringSubmatch(string(step.Value))[1]
				}
				leaves[path] = "set"
			}
		}
	}
	return leaves
}

func differingLeaves(want, got map[string]string) []string {
	var found []string
	both := maps.Clone(want)
	maps.Copy(both, got)
	for _, path := range slices.Sorted(maps.Keys(both)) {
		// Nigari marks an unknown map that a secret will be part of. Plain HCL marks that part once it is known.
		place, aboutMarks := strings.CutPrefix(path, "sensitive in ")
		if want[path] != got[path] && (!aboutMarks || got[path] != "" || want["unknown in "+place] == "") {
			found = append(found, fmt.Sprintf("%s is %s, and on Nigari %s", path, cmp.Or(got[path], "absent"), cmp.Or(want[path], "absent")))
		}
	}
	return found
}

// checkExpansion requires the same plan of each peer, and no change from it once Nigari has applied.
// explain adds to a difference what the reader needs to find its cause.
func checkExpansion(t *testing.T, dir string, peers []peer, explain func(difference string) string) {
	t.Helper()
	mustRun(t, candidate, dir, "get")
	want := plannedLeaves(t, candidate, dir)
	mustRun(t, candidate, dir, "apply", "saved")
	state, err := os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
	if err != nil || len(want) < 3 {
		t.Fatalf("the original planned %v: %v", want, err)
	}
	for _, p := range peers {
		binary, plain := p.binary, expanded(t, dir, p)
		mustRun(t, binary, plain, "fmt", "-check", "-recursive")
		differences := differingLeaves(want, plannedLeaves(t, binary, plain))
		writeInto(t, plain, map[string]string{"terraform.tfstate": string(state)})
		if len(differences) == 0 && !strings.Contains(string(mustRun(t, binary, plain, "plan", "-out=saved")), "No changes.") {
			mustRun(t, binary, plain, "apply", "saved")
			differences = append(differingLeaves(storedInputs(t, dir), storedInputs(t, plain)), "it plans a change to Nigari's state")
		}
		for _, difference := range differences[:min(len(differences), 12)] {
			t.Errorf("%s: %s%s", p, difference, explain(difference))
		}
		if t.Failed() {
			return
		}
	}
}

func TestExpandedExamplesPlanTheSame(t *testing.T) {
	t.Parallel()
	folders, err := os.ReadDir(filepath.Join(root, "examples"))
	if err != nil {
		t.Fatal(err)
	}
	all := peers(t)
	for _, folder := range folders {
		t.Run(folder.Name(), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS(filepath.Join(root, "examples", folder.Name()))); err != nil {
				t.Fatal(err)
			}
			_ = os.Remove(filepath.Join(dir, "terraform.tfstate")) // which a user's run may have left
			if folder.Name() == "validation" {
				writeInto(t, dir, map[string]string{"terraform.tfvars": "image = \"base\"\n"})
			}
			checkExpansion(t, dir, all, func(string) string { return "" })
		})
	}
}

var chainVariableName = regexp.MustCompile(`v\d+\b`)

// checkChain is checkExpansion for a generated chain.
func checkChain(t *trial, c *chain, peers []peer) {
	t.Helper()
	told := map[int]bool{}
	checkExpansion(t.T, writeFiles(t.T, watched(t.generator(9), c)), peers, func(difference string) string {
		i := slices.IndexFunc(c.variables, func(v *chainVariable) bool { return v.name == chainVariableName.FindString(difference) })
		if i < 0 || told[i] {
			return ""
		}
		told[i] = true
		return "\n" + c.only(c.variables[i])
	})
}

func TestExpandedChainsPlanTheSame(t *testing.T) {
	all := peers(t)
	eachSeed(t, 6, nil, func(t *trial) {
		c := t.generator(1).chain(3-int(t.seed%3), 40, t.seed%2 == 1)
		withBareSuper(t.generator(3), c)
		withComputedLeaves(t.generator(4), c)
		withAwkwardNames(t.generator(5), c)
		checkChain(t, c, all)
	})
}

func TestExpandedChainsMarkTheSame(t *testing.T) {
	all := peers(t)
	eachSeed(t, 2, nil, func(t *trial) {
		c := t.generator(1).chain(2+int(t.seed%2), 30, false)
		withSecrets(t.generator(2), c)
		checkChain(t, c, all)
	})
}

func TestExpandedDeepSuperPlansTheSame(t *testing.T) {
	eachSeed(t, 2, nil, func(t *trial) {
		c := t.generator(1).chain(4+int(t.seed%2), 12, false)
		withSuperAtEveryLayer(t.generator(2), c)
		checkChain(t, c, []peer{{stock, t.seed%2 == 0}})
	})
}

// TestExpandedDisabledChainsPlanTheSame runs on stock alone, since Terraform lacks enabled.
func TestExpandedDisabledChainsPlanTheSame(t *testing.T) {
	eachSeed(t, 1, nil, func(t *trial) {
		c := t.generator(1).chain(3, 30, false)
		withSuperAtEveryLayer(t.generator(2), c)
		withDisabledCall(c)
		checkChain(t, c, []peer{{stock, t.seed%2 == 0}})
	})
}

// TestExpandedChainsRefuseTheSame tries one variable at a time, with an input that may lack anything.
func TestExpandedChainsRefuseTheSame(t *testing.T) {
	eachSeed(t, 2, []string{"accepted", "refused"}, func(t *trial) {
		g := t.generator(2)
		for range 8 {
			c := g.chain(1+g.IntN(3), 1, false)
			v := c.variables[0]
			v.input = new(g.value(v.of, "caller", true))
			if g.oneIn(4) {
				v.input = &null
			}
			if v.argument = literal(*v.input, literally); g.oneIn(4) {
				v.input, v.argument = nil, ""
			}
			dir := writeFiles(t.T, c.files())
			t.must(dir, "get", "-json")
			_, want := t.try(dir, "plan")
			t.reach(map[bool]string{true: "accepted", false: "refused"}[want])
			out := t.TempDir()
			_, got := t.try(dir, "expand", "-out="+out)
			if got {
				mustRun(t.T, stock, out, "get")
				_, got = run(t.T, stock, out, "plan")
			}
			if got != want {
				t.Errorf("Nigari accepts this: %t; stock accepts it expanded: %t\n%s", want, got, c.only(v))
			}
		}
	})
}
