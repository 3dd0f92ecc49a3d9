package e2e

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// hashRule returns a rule that refuses about half of all values. Since it goes by a hash, it tells
// two binaries apart if they differ anywhere in the value.
func hashRule(v *chainVariable) string {
	return fmt.Sprintf("validation {\ncondition = can(regex(\"^[0-7]\", sha1(jsonencode(var.NAME))))\n"+
		"error_message = \"%s is refused.\"\n}\n", v.name)
}

// withKnownValues leaves nothing in a chain unknown at plan, where a rule would pass it.
func withKnownValues(c *chain) {
	for _, d := range c.defaults() {
		d.form = strings.ReplaceAll(d.form, "terraform_data.later.output", "var.ZERO")
	}
	for _, v := range c.variables {
		if v.input != nil {
			v.argument = literal(*v.input, literally)
		}
	}
}

var refusedVariable = regexp.MustCompile(`(v\d+) is refused\.`)

// refusedBy returns the variables whose rules fail in a plan. Any other error fails the test.
func refusedBy(t *trial, binary, dir string, args ...string) []string {
	t.Helper()
	out, _, _ := runWith(t.T, []string{"CHECKPOINT_DISABLE=1"}, binary, dir, append([]string{"plan", "-json"}, args...)...)
	names := map[string]bool{}
	for _, d := range diagnostics(t.T, out, "error") {
		found := refusedVariable.FindStringSubmatch(d.Detail)
		if found == nil {
			t.Fatalf("%s: %s: %s", filepath.Base(binary), d.Summary, d.Detail)
		}
		names[found[1]] = true
	}
	return slices.Sorted(maps.Keys(names))
}

// TestExpandedRulesHoldUnderTarget gives each variable a rule and a resource, and targets some of those.
func TestExpandedRulesHoldUnderTarget(t *testing.T) {
	engines := peers(t)
	eachSeed(t, 3, []string{"a rule in a module"}, func(t *trial) {
		g := t.generator(1)
		c := g.chain(3-int(t.seed%3), 30, false)
		withKnownValues(c)
		var resources string
		var targets []string
		for _, v := range c.variables {
			// Validation knows nothing of -target, so each rule also reads a variable that is unknown until plan.
			layer := g.IntN(len(v.layers))
			r := &v.layers[layer]
			r.rule = strings.Replace(hashRule(v), "condition = ", "condition = var."+c.prefixed(layer, "zero")+" != 0 || ", 1)
			if r.value.computed() && r.value.form != "super" && g.oneIn(2) {
				r.value.form = "[" + r.value.form + ", uuid()][0]" // which the rule cannot repeat
			}
			resources += fmt.Sprintf("resource \"terraform_data\" %q { input = var.%[1]s }\n", v.name)
			if g.oneIn(2) {
				targets = append(targets, "-target=module.chain."+strings.Repeat("module.base.", len(c.prefixes))+"terraform_data."+v.name)
			}
		}
		files := c.files()
		files[c.dir(len(c.prefixes))+"resources.tf"] = resources
		files["main.tf"], _, _ = strings.Cut(files["main.tf"], `output "result"`) // which would read every variable
		files["main.tf"] = "variable \"zero\" { default = 0 }\n" +
			strings.Replace(files["main.tf"], "\"./inner\"\n", "\"./inner\"\n"+c.prefixed(0, "zero")+" = var.zero\n", 1)
		t.tellFiles(nil, files)
		dir := writeFiles(t.T, files)
		t.must(dir, "get", "-json")
		all, targeted := refusedBy(t, candidate, dir), refusedBy(t, candidate, dir, targets...)
		if len(targeted) == 0 || len(targeted) == len(all) {
			t.Fatalf("%v are refused in all, and %v under -target: the generator has lost its balance", all, targeted)
		}
		for _, p := range engines {
			plain := expanded(t.T, dir, p)
			if found, _ := filepath.Glob(filepath.Join(plain, "inner", "inherited_rules")); len(found) > 0 {
				t.reach("a rule in a module")
			}
			if got := refusedBy(t, p.binary, plain); !slices.Equal(got, all) {
				t.Errorf("%s refuses %v, and Nigari %v", p, got, all)
			}
			if got := refusedBy(t, p.binary, plain, targets...); !slices.Equal(got, targeted) {
				t.Errorf("under -target %s refuses %v, and Nigari %v", p, got, targeted)
			}
		}
	})
}

// TestExpandedTestsPass writes tests that pass on a chain, and runs them on its plain HCL.
func TestExpandedTestsPass(t *testing.T) {
	engines := peers(t)
	eachSeed(t, 4, nil, func(t *trial) {
		g := t.generator(1)
		c := g.chain(1+int(t.seed/2%3), 30, true)
		withKnownValues(c)
		expectsFailures := t.seed%2 == 1
		var body string
		for _, v := range c.variables {
			unchanged := !slices.ContainsFunc(v.layers, func(r refinement) bool {
				return r.transform != nil || r.value.computed() || r.element.computed() || slices.ContainsFunc(r.ats, placeDefault.computed)
			})
			switch {
			case !expectsFailures:
				body += fmt.Sprintf("assert {\ncondition = jsonencode(var.%s) == jsonencode(output.result.wrapper0.%s)\n"+
					"error_message = \"%[2]s differs.\"\n}\n", c.nameIn(0, v), v.name)
			case unchanged && g.oneIn(2):
				v.rule = hashRule(v)
			case !strings.Contains(v.of.String(), "map(any)"): // A rule cannot work that conversion out.
				v.layers[0].rule = hashRule(v)
			}
		}
		files := c.files()
		t.tellFiles(nil, files)
		dir := writeFiles(t.T, files)
		t.must(dir, "get", "-json")
		if expectsFailures {
			var expected []string
			for _, name := range refusedBy(t, candidate, dir) {
				i := slices.IndexFunc(c.variables, func(v *chainVariable) bool { return v.name == name })
				expected = append(expected, "var."+c.nameIn(0, c.variables[i]))
			}
			body = "expect_failures = [" + strings.Join(expected, ", ") + "]\n"
		}
		writeInto(t.T, dir, map[string]string{"chain.tftest.hcl": formatted("run \"chain\" {\ncommand = plan\n" + body + "}\n")})
		mustRun(t.T, candidate, dir, "test")
		for _, p := range engines {
			if out := mustRun(t.T, p.binary, expanded(t.T, dir, p), "test"); !strings.Contains(string(out), "1 passed, 0 failed") {
				t.Errorf("%s:\n%s", p, out)
			}
		}
	})
}
