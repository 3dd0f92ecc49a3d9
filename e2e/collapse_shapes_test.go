package e2e

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// requireSamePlan compares the plan of some files on stock with that of others on the candidate.
func requireSamePlan(t *trial, before, after map[string]string) {
	want, got := plan(t.T, stock, before), plan(t.T, candidate, after)
	if diff := cmp.Diff(want, got); diff != "" || len(want.Errors) > 0 {
		t.Fatalf("stock's errors are %q, and the plans (-before +after):\n%s", want.Errors, diff)
	}
}

// TestCollapseInAnyOrder collapses a wrapper of three bases that share their names, one call at a time.
func TestCollapseInAnyOrder(t *testing.T) {
	eachSeed(t, 4, nil, func(t *trial) {
		g, bases, names := t.generator(0), []string{"a", "b", "c"}, []string{"v0", "v1", "v2", "v3", "v4", "v5"}
		files, arguments, read := map[string]string{}, map[string]string{}, map[string]bool{}
		for _, name := range names {
			for _, base := range bases {
				files["wrapper/"+base+"/main.tf"] += fmt.Sprintf(
					"variable %[1]q { default = %[2]d }\noutput %[1]q { value = [%[3]q, var.%[1]s] }\n", name, g.IntN(2), base)
				if form := g.pick("", "%s = var.%[1]s\n", "%s = [var.%[1]s]\n", "%s = [var.%[1]s]\n"); form != "" {
					arguments[base], read[name] = arguments[base]+fmt.Sprintf(form, name), true
				}
			}
			if read[name] {
				files["wrapper/copies.tf"] += fmt.Sprintf("variable %q { default = 1 }\n", name)
			}
		}
		for i, source := range g.Perm(len(names)) {
			files["wrapper/copies.tf"] += fmt.Sprintf("output %q { value = module.%s.%s }\n", names[i], bases[i%len(bases)], names[source])
		}
		for _, base := range bases {
			files["wrapper/main.tf"] += formatted(fmt.Sprintf("module %[1]q {\nsource = \"./%[1]s\"\n%s}\n", base, arguments[base]))
		}
		files["main.tf"] = handWritten{}.files("", slices.Min(slices.Collect(maps.Keys(read)))+" = 7\n")["main.tf"]
		t.tellFiles(nil, files)

		top := writeFiles(t.T, files)
		t.must(top+"/wrapper", "get", "-json")
		before := t.describe(top + "/wrapper")
		for _, i := range g.Perm(len(bases)) {
			report, complaints, ok := runWith(t.T, nil, candidate, top+"/wrapper", "collapse", "-write", "module."+bases[i])
			if t.tell("%s", report); !ok {
				t.Fatalf("tofu collapse failed: %s", complaints)
			}
		}
		requireSameInterface(t, before, t.describe(top+"/wrapper"))
		result := readAgain(top, files)
		if left := result["wrapper/copies.tf"]; left != "" {
			t.Errorf("these copies are left:\n%s", left)
		}
		requireSamePlan(t, files, result)
	})
}

// TestProposedArgumentsChangeNoPlan does what "tofu collapse" proposes for a call that
// picks its arguments with try(). The items have no nulls, for which it says that plans differ.
func TestProposedArgumentsChangeNoPlan(t *testing.T) {
	eachSeed(t, 3, []string{"replaced", "stays"}, func(t *trial) {
		g := t.generator(0)
		var base, defaults, item string
		picks := map[string]string{}
		for i := range 20 {
			s, name := g.shape(2), fmt.Sprint("v", i)
			declared := g.settings(s)
			declared.rule = ""
			base += declared.block(name) + fmt.Sprintf("resource \"terraform_data\" %[1]q { input = var.%[1]s }\n", name)
			fallback := g.pick(declared.value, declared.value, s.value(literally), "null")
			if declared.value == "" {
				fallback, defaults = g.pick("", s.value(literally)), defaults+name+" = "+s.value(literally)+"\n"
			} else {
				defaults += g.sometimes(3, name+" = "+s.value(literally)+"\n")
			}
			item += g.sometimes(2, name+" = "+s.value(literally)+"\n")
			picks[name] = fmt.Sprintf("%[1]s = try(each.value.%[1]s, var.defaults.%[1]s, %s)\n", name, fallback)
		}
		files := func(arguments, flag string) map[string]string {
			return map[string]string{"base/main.tf": base, "main.tf": fmt.Sprintf(
				"%s\nvariable \"defaults\" { default = {\n%s} }\nvariable \"items\" { default = { a = {}, b = {\n%s} } }\n"+
					"module \"w\" {\nsource = \"./base\"\nfor_each = var.items\n%s}\n", flag, defaults, item, arguments)}
		}
		before := files(strings.Join(slices.Sorted(maps.Values(picks)), ""), "")
		t.tellFiles(nil, before)
		dir := writeFiles(t.T, before)
		t.must(dir, "get", "-json")
		advice, _, _ := runWith(t.T, nil, candidate, dir, "collapse")
		t.tell("%s", advice)

		arguments := string(regexp.MustCompile(`arguments \{ from = .*\n`).Find(advice))
		for _, name := range slices.Sorted(maps.Keys(picks)) {
			if strings.Contains(string(advice), "\n  "+name+"  ") {
				arguments += picks[name]
				t.reach("stays")
			} else {
				t.reach("replaced")
			}
		}
		requireSamePlan(t, before, files(arguments, string(regexp.MustCompile(`terraform \{.*`).Find(advice))))
	})
}
