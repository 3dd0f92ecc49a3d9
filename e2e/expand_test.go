package e2e

import (
	"cmp"
	"encoding/json"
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

// peers are the binaries that an expanded module is for.
func peers(t *testing.T) []string {
	terraform, err := exec.LookPath("terraform")
	if err != nil {
		t.Run("terraform", func(t *testing.T) { t.Skip("terraform is not on PATH, so only stock runs the expanded modules") })
		return []string{stock}
	}
	return []string{stock, terraform}
}

func mustRun(t *testing.T, binary, dir string, args ...string) []byte {
	t.Helper()
	out, complaints, ok := runWith(t, []string{"CHECKPOINT_DISABLE=1"}, binary, dir, args...)
	if !ok {
		t.Fatalf("%s %v failed:\n%s%s", filepath.Base(binary), args, out, complaints)
	}
	return out
}

// expanded writes the module in dir as plain HCL for a binary, and returns the folder of the new root.
func expanded(t *testing.T, dir, binary string) string {
	t.Helper()
	out := t.TempDir()
	_, result, _ := strings.Cut(string(mustRun(t, candidate, dir, "expand", "-out="+out)), "The root module is in ")
	result, _, _ = strings.Cut(result, "\n")
	mustRun(t, binary, result, "get")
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

// storedInputs returns the leaves of each terraform_data's input in a state, which has their types too.
func storedInputs(t *testing.T, dir string) map[string]string {
	text, _ := os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
	var state struct {
		Resources []struct {
			Module, Name string
			Instances    []struct {
				Attributes struct{ Input ctyjson.SimpleJSONValue }
			}
		}
	}
	decode(t, text, &state)
	leaves := map[string]string{}
	for _, r := range state.Resources {
		for i, instance := range r.Instances {
			addLeaves(leaves, fmt.Sprintf("%s %s[%d]", r.Module, r.Name, i), instance.Attributes.Input, false)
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
func checkExpansion(t *testing.T, dir string, binaries []string, explain func(difference string) string) {
	t.Helper()
	mustRun(t, candidate, dir, "get")
	want := plannedLeaves(t, candidate, dir)
	mustRun(t, candidate, dir, "apply", "saved")
	state, err := os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
	if err != nil || len(want) < 3 {
		t.Fatalf("the original planned %v: %v", want, err)
	}
	for _, binary := range binaries {
		plain := expanded(t, dir, binary)
		mustRun(t, binary, plain, "fmt", "-check", "-recursive")
		differences := differingLeaves(want, plannedLeaves(t, binary, plain))
		writeInto(t, plain, map[string]string{"terraform.tfstate": string(state)})
		if len(differences) == 0 && !strings.Contains(string(mustRun(t, binary, plain, "plan", "-out=saved")), "No changes.") {
			mustRun(t, binary, plain, "apply", "saved")
			differences = append(differingLeaves(storedInputs(t, dir), storedInputs(t, plain)), "it plans a change to Nigari's state")
		}
		for _, difference := range differences[:min(len(differences), 12)] {
			t.Errorf("%s: %s%s", filepath.Base(binary), difference, explain(difference))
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
	binaries := peers(t)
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
			mustRun(t, candidate, dir, "get")
			if _, complaints, _ := runWith(t, nil, candidate, dir, "expand", "-out="+t.TempDir()); strings.Contains(string(complaints), "Block cannot be expanded") {
				t.Skip("expand refuses this example's resource or arguments block")
			}
			checkExpansion(t, dir, binaries, func(string) string { return "" })
		})
	}
}

// watched are a chain's files, with a resource in each layer that shows every leaf of what it sees.
func watched(c *chain) map[string]string {
	files := c.files()
	for layer := range len(c.prefixes) + 1 {
		files[c.dir(layer)+"seen.tf"] = formatted("resource \"terraform_data\" \"seen\" {\ninput = " + c.values(layer) + "\n}\n")
	}
	return files
}

// withBareSuper puts default = super above some element defaults, where the generator's model does not go.
func withBareSuper(g generator, c *chain) {
	for _, v := range c.variables {
		for layer := range len(v.layers) - 1 {
			r, below := &v.layers[layer], v.layers[layer+1]
			if below.element != nil && below.value != nil && !r.required && !strings.Contains(v.of.String(), "r = ") && g.oneIn(2) {
				r.value = &layerDefault{null, "super"}
			}
		}
	}
}

// withComputedLeaves writes some computed defaults out, with only their leaves computed, and makes some inputs unknown.
func withComputedLeaves(g generator, c *chain) {
	later := func(text string) string { return "[" + text + "][terraform_data.later.output]" }
	for _, v := range c.variables {
		for _, r := range v.layers {
			for _, d := range []*layerDefault{r.value, r.element} {
				if d == nil || !slices.Contains(computedForms, d.form) || g.oneIn(2) {
					continue
				}
				form := literal(d.value, func(text string) string { return g.pick(text, "["+text+"][var.ZERO]", "lower("+text+")", later(text)) })
				if form != literal(d.value, literally) {
					d.form = form
				}
			}
		}
		if v.input != nil && !c.asRoot && g.oneIn(10) {
			v.argument = later(v.argument)
		}
	}
}

var chainVariableName = regexp.MustCompile(`v\d+\b`)

func TestExpandedChainsPlanTheSame(t *testing.T) {
	binaries := peers(t)
	eachSeed(t, 6, nil, func(t *trial) {
		c := t.generator(1).chain(3-int(t.seed%3), 40, t.seed%2 == 1)
		withBareSuper(t.generator(3), c)
		withComputedLeaves(t.generator(4), c)
		told := map[int]bool{}
		checkExpansion(t.T, writeFiles(t.T, watched(c)), binaries, func(difference string) string {
			i := slices.IndexFunc(c.variables, func(v *chainVariable) bool { return v.name == chainVariableName.FindString(difference) })
			if i < 0 || told[i] {
				return ""
			}
			told[i] = true
			return "\n" + c.only(c.variables[i])
		})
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
