package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// outcome is all that must be the same through empty wrappers.
type outcome struct {
	Errors    []string
	Resources map[string]string
	Outputs   map[string]string
}

// TestEmptyWrappersAreTransparent compares one to three empty wrappers with a
// direct call on stock, below a root module and as the root module.
func TestEmptyWrappersAreTransparent(t *testing.T) {
	t.Parallel()
	planned, refused := 0, 0
	for seed := range uint64(48) {
		g := generator{rand.New(rand.NewPCG(seed, 2))}
		asRoot := seed%4 == 3
		var base, arguments string
		for i := range 8 {
			blocks, argument := g.variable(fmt.Sprint("v", i), seed%2 == 0 && i < 2 || seed%8 == 7 && i == 0, asRoot)
			base, arguments = base+blocks, arguments+argument
		}
		direct, wrapped := layout(base, arguments, 0, asRoot), layout(base, arguments, 1+int(seed%3), asRoot)
		want, got := plan(t, stock, direct), plan(t, nigari, wrapped)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("seed %d (-direct +wrapped):\n%s\n%s\n%s", seed, diff, base, arguments)
		}
		if len(want.Errors) > 0 {
			refused++
		} else if len(want.Resources) >= 8 {
			planned++
		}
	}
	if planned < 15 || refused < 10 {
		t.Errorf("%d cases planned and %d were refused: the generator has lost its balance", planned, refused)
	}
}

// layout nests a base in wrappers, each in the folder "inner" of the next.
func layout(base, arguments string, wrappers int, asRoot bool) map[string]string {
	files, dir := map[string]string{"terraform.tfvars": arguments}, ""
	if !asRoot {
		dir = "inner/"
		files = map[string]string{"main.tf": "resource \"terraform_data\" \"later\" {}\n" +
			"module \"m\" {\nsource = \"./inner\"\n" + arguments + "}\n" +
			"output \"all\" {\nvalue = module.m\nsensitive = true\n}\n" +
			"resource \"terraform_data\" \"reader\" { input = module.m }\n"}
	}
	for range wrappers {
		files[dir+"main.tf"] = "terraform { experiments = [module_inherits] }\nmodule \"base\" {\nsource = \"./inner\"\ninherits {}\n}\n"
		dir += "inner/"
	}
	files[dir+"main.tf"] = base
	return files
}

var ruleMessage = regexp.MustCompile(`^Rule of \w+`)

func plan(t *testing.T, binary string, files map[string]string) outcome {
	t.Helper()
	dir := writeFiles(t, files)
	out, ok := run(t, binary, dir, "get", "-json")
	if ok {
		out, ok = run(t, binary, dir, "plan", "-json", "-out=plan")
	}
	var result outcome
	if !ok {
		for line := range bytes.Lines(out) {
			var message struct {
				Diagnostic struct{ Severity, Summary, Detail string }
			}
			decode(t, line, &message)
			if d := message.Diagnostic; d.Severity == "error" {
				result.Errors = append(result.Errors, d.Summary+" "+ruleMessage.FindString(d.Detail))
			}
		}
		slices.Sort(result.Errors)
		return result
	}

	out, _ = run(t, binary, dir, "show", "-json", "plan")
	var shown struct {
		Resources []struct {
			Address string
			Change  json.RawMessage
		} `json:"resource_changes"`
		Outputs map[string]json.RawMessage `json:"output_changes"`
	}
	decode(t, out, &shown)
	result.Resources, result.Outputs = map[string]string{}, map[string]string{}
	for _, resource := range shown.Resources {
		result.Resources[strings.ReplaceAll(resource.Address, "module.base.", "")] = string(resource.Change)
	}
	for name, change := range shown.Outputs {
		result.Outputs[name] = string(change)
	}
	return result
}

func decode[T any](t *testing.T, data []byte, into *T) {
	t.Helper()
	if err := json.Unmarshal(data, into); err != nil {
		t.Fatalf("%v in:\n%s", err, data)
	}
}
