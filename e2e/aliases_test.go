package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// aliasChain is a model of one chain of wrappers, as its outermost module so far offers it.
type aliasChain struct {
	name  string            // that module's name for the provider
	needs map[string]string // the alias there that each resource of the base ends up with
}

func aliasRequirement(name, aliases string) string {
	return fmt.Sprintf("terraform {\n  required_providers {\n    %s = { source = %q%s }\n  }\n}\n", name, providerSource, aliases)
}

// wrap returns the text of a wrapper of the module in ./inner, and updates the model.
func (c *aliasChain) wrap(g generator) string {
	text, providers := "terraform { experiments = [module_inherits] }\n", ""
	switch own := g.pick("test", "acme"); g.IntN(4) {
	case 0: // It has a name of its own for the provider.
		text, c.name = text+aliasRequirement(own, ""), own
	case 1: // It passes the aliases itself, under other names.
		var passed, declared []string
		renamed := map[string]string{}
		for _, resource := range []string{"a", "b"} {
			if old := c.needs[resource]; renamed[old] == "" {
				renamed[old] = g.pick("x", "y", "z")
				passed = append(passed, fmt.Sprintf("%s.%s = %s.%s", c.name, old, own, renamed[old]))
				declared = append(declared, own+"."+renamed[old])
			}
			c.needs[resource] = renamed[c.needs[resource]]
		}
		text += aliasRequirement(own, ", configuration_aliases = ["+strings.Join(declared, ", ")+"]")
		providers, c.name = "providers = { "+strings.Join(passed, ", ")+" }", own
	}
	return text + "module \"inner\" {\n  source = \"./inner\"\n  " + providers + "\n  inherits {}\n}\n"
}

func TestAliasesAgreeWithTheModel(t *testing.T) {
	engines := peers(t)
	if _, err := builtProvider(); err != nil {
		t.Fatal(err)
	}
	eachSeed(t, 2, nil, func(t *trial) {
		g, files, want := t.generator(0), map[string]string{}, map[string]string{}
		main := aliasRequirement("test", "")
		for _, alias := range []string{"a", "b", "x", "y", "z"} {
			main += fmt.Sprintf("provider \"test\" { alias = \"root_%s\" }\n", alias)
		}
		for i := range 8 {
			name, depth := fmt.Sprint("chain", i), 1+g.IntN(3)
			c := &aliasChain{"test", map[string]string{"a": "a", "b": "b"}}
			base := aliasRequirement("test", ", configuration_aliases = [test.a, test.b]") + "resource \"test_thing\" \"default\" { name = \"n\" }\n"
			for _, alias := range []string{"a", "b"} {
				base += fmt.Sprintf("resource \"test_thing\" %q {\n  provider = test.%[1]s\n  name = \"n\"\n}\n", alias)
			}
			files[name+strings.Repeat("/inner", depth)+"/main.tf"] = base
			for level := depth - 1; level >= 0; level-- {
				files[name+strings.Repeat("/inner", level)+"/main.tf"] = c.wrap(g)
			}
			passed := fmt.Sprintf("%s.%s = test.root_%[2]s", c.name, c.needs["a"])
			if c.needs["b"] != c.needs["a"] {
				passed += fmt.Sprintf(", %s.%s = test.root_%[2]s", c.name, c.needs["b"])
			}
			repetition := oneOf(g, [][2]string{{"", ""}, {"count = 1", "[0]"}, {"for_each = { k = 1 }", `["k"]`}})
			main += fmt.Sprintf("module %q {\n  source = \"./%[1]s\"\n  providers = { %s }\n  %s\n}\n", name, passed, repetition[0])
			module := "module." + name + repetition[1] + strings.Repeat(".module.inner", depth)
			want[module+" default"], want[module+" a"], want[module+" b"] = "", ".root_"+c.needs["a"], ".root_"+c.needs["b"]
		}
		files["main.tf"] = main
		t.tellFiles(nil, files)
		check := func(binary, dir string) {
			mustRun(t.T, binary, dir, "init", "-plugin-dir="+mirror)
			if out := mustRun(t.T, binary, dir, "apply", "-auto-approve"); strings.Contains(string(out), "Warning") {
				t.Errorf("%s warns:\n%s", binary, out)
			}
			text, _ := os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
			var state struct {
				Resources []struct{ Module, Name, Provider string }
			}
			decode(t.T, text, &state)
			got := map[string]string{}
			for _, r := range state.Resources {
				got[r.Module+" "+r.Name] = strings.TrimPrefix(r.Provider, fmt.Sprintf("provider[%q]", providerSource))
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("-model +%s:\n%s", binary, diff)
			}
		}
		check(candidate, writeFiles(t.T, files))
		source := writeFiles(t.T, files)
		mustRun(t.T, candidate, source, "get")
		for _, p := range engines {
			check(p.binary, expanded(t.T, source, p))
		}
	})
}
