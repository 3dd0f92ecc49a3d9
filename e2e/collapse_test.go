package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// handWritten is a generated wrapper whose copies have drifted, in the folder
// "wrapper", with its base below it and calls of it in the root.
type handWritten struct {
	base, copies, arguments, outputs string
	callers                          []string // the arguments of each call that is likely to work
	faulty                           string   // those of a call that is likely to be refused
}

// settings are those of a variable block. An empty one is not written.
type settings struct {
	constraint, value, description, rule string
	notNull, sensitive                   bool
}

func (s settings) block(name string) string {
	text := fmt.Sprintf("variable %q {\n", name)
	for _, argument := range [][2]string{{"type", s.constraint}, {"default", s.value}, {"description", s.description}} {
		if argument[1] != "" {
			text += argument[0] + " = " + argument[1] + "\n"
		}
	}
	text += map[bool]string{true: "nullable = false\n"}[s.notNull] + map[bool]string{true: "sensitive = true\n"}[s.sensitive]
	if s.rule != "" {
		text += fmt.Sprintf("validation {\ncondition = !strcontains(jsonencode(var.%s), %q)\nerror_message = \"Rule of %[2]s.\"\n}\n", name, s.rule)
	}
	return text + "}\n\n"
}

func (g generator) settings(s shape) settings {
	result := settings{constraint: s.constraint, description: g.pick("", `"One."`, `"Two."`), rule: g.sometimes(3, g.pick("evil", "worse")), notNull: g.oneIn(4), sensitive: g.oneIn(6)}
	if !g.oneIn(4) {
		result.value = s.value(literally)
	}
	if !result.notNull && g.oneIn(5) {
		result.value = "null"
	}
	return result
}

// drifted takes some settings of a copy from other ones.
func (g generator) drifted(s, other settings) settings {
	for _, change := range []func(){
		func() { s.value = other.value }, func() { s.description = other.description }, func() { s.rule = other.rule },
		func() { s.notNull = other.notNull }, func() { s.sensitive = other.sensitive },
	} {
		if g.oneIn(4) {
			change()
		}
	}
	s.notNull = s.notNull && s.value != "null"
	return s
}

func (g generator) handWritten(variables int, repetition string) handWritten {
	w := handWritten{callers: make([]string, 3), arguments: repetition}
	prefix := g.sometimes(4, "p_")
	for i := range variables {
		s, baseName := g.shape(2), fmt.Sprint("v", i)
		base := g.settings(s)
		own, name := g.drifted(base, g.settings(s)), prefix+baseName+g.sometimes(6, "_renamed")
		switch g.IntN(10) {
		case 0:
			base.constraint, own.notNull = "any", own.value != "null" && g.oneIn(2)
		case 1:
			own.constraint = "any"
		case 2: // The copy has not followed the base to nullable = false.
			base.notNull, base.value = true, s.value(literally)
			own.notNull, own.value = false, g.pick(base.value, "null")
		}
		w.base += base.block(baseName) + fmt.Sprintf("resource \"terraform_data\" %[1]q { input = var.%[1]s }\noutput %[1]q {\nvalue = var.%[1]s\nsensitive = %t\n}\n", baseName, base.sensitive)
		if !g.oneIn(4) {
			value := map[string]string{"": "module.base.%s", "count = 2\n": "module.base[*].%s"}[repetition]
			if value == "" {
				value = "{ for k, m in module.base : k => m.%s }"
			}
			w.outputs += fmt.Sprintf("output %q {\nvalue = "+value+"\nsensitive = %t\n}\n", name, baseName, base.sensitive || g.oneIn(6))
		}
		switch choice := g.IntN(12); {
		case choice == 0 && base.value != "":
			continue // left out
		case choice == 1:
			w.arguments += baseName + " = " + s.value(literally) + "\n"
			continue
		case choice == 2:
			w.arguments += fmt.Sprintf("%s = [var.%s, %s][nonsensitive(sensitive(var.%[2]s == null)) ? 1 : 0]\n", baseName, name, s.value(literally))
		default:
			w.arguments += baseName + " = var." + name + "\n"
		}
		w.copies += own.block(name) + g.sometimes(3, fmt.Sprintf("resource \"terraform_data\" \"own_%[1]s\" { input = var.%[1]s }\n", name))
		w.call(g, name, s, own, base)
	}
	return w
}

// call gives a variable a value in each call: as little as it can, null where that works, and any value.
func (w *handWritten) call(g generator, name string, s shape, own, base settings) {
	leaf := func(text string) string {
		return g.pick(text, text, "sensitive("+text+")", `(terraform_data.later.id == "" ? `+text+" : "+text+")")
	}
	values := []string{"", "null", s.value(leaf)}
	refusedBelow := base.notNull && base.value == ""
	if own.value == "" || (own.value == "null" && refusedBelow) {
		values[0] = s.value(literally)
	}
	if (own.notNull && own.value == "") || (!own.notNull && refusedBelow) {
		values[1] = s.value(leaf)
	}
	for i, value := range values {
		if value != "" {
			w.callers[i] += name + " = " + value + "\n"
		}
	}
	w.faulty += name + " = " + g.pick(s.value(literally), s.value(literally), "null", `"evil"`, `"worse"`) + "\n"
}

func (w handWritten) files(callers ...string) map[string]string {
	root := "resource \"terraform_data\" \"later\" {}\n"
	for i, arguments := range callers {
		root += fmt.Sprintf("module \"m%d\" {\nsource = \"./wrapper\"\n%s}\nresource \"terraform_data\" \"reader%[1]d\" { input = module.m%[1]d }\n", i, arguments)
	}
	return map[string]string{
		"main.tf":              root,
		"wrapper/main.tf":      formatted("module \"base\" {\nsource = \"./base\"\n" + w.arguments + "}\n\n" + w.outputs),
		"wrapper/variables.tf": formatted(w.copies),
		"wrapper/base/main.tf": w.base,
	}
}

// collapsed runs "tofu collapse -write" in a folder of some files, and returns them as they are then.
func (t *trial) collapsed(files map[string]string, folder string, args ...string) (map[string]string, string) {
	top := writeFiles(t.T, files)
	dir := top + "/" + folder
	t.must(dir, "get", "-json")
	before := t.describe(dir)
	recorded, _ := t.try(dir, "interface", "-json")
	report, complaints, ok := runWith(t.T, nil, candidate, dir, append([]string{"collapse", "-write"}, args...)...)
	if t.tell("%s", report); !ok {
		t.Fatalf("tofu collapse failed: %s", complaints)
	}
	after, baseDescriptions := t.describe(dir), slices.Contains(args, "-descriptions=base")
	_, notNull, _ := strings.Cut(string(report), "\nOnly handed on")
	notNull, _, _ = strings.Cut(notNull, "\n\n")
	refusesNullNow := func(name string) bool { return slices.Contains(strings.Fields(notNull), name) }
	// The interface may change in the two ways that the report owns up to.
	for name, was := range before.Variables {
		is := after.Variables[name]
		if refusesNullNow("var." + name) {
			was.Nullable, was.Default, was.DefaultSource = false, is.Default, is.DefaultSource
		}
		if baseDescriptions && is.Description != "" {
			was.Description = is.Description
		}
		before.Variables[name] = was
	}
	requireSameInterface(t, before, after)
	// This also compares the rules. It is not run with run, which takes the exit status 2 for a crash.
	writeInto(t.T, dir, map[string]string{"before.json": string(recorded)})
	cmd := exec.Command(candidate, "interface", "-json", "-diff=before.json")
	cmd.Dir, cmd.Env = dir, append([]string{"HOME=" + dir}, isolated...)
	changes, _ := cmd.Output()
	var listed struct {
		Changes []struct{ Name, Change, Before string }
	}
	decode(t.T, changes, &listed)
	for _, c := range listed.Changes {
		description := c.Change == "description" && (c.Before == "" || baseDescriptions)
		if !description && !refusesNullNow("var."+c.Name) {
			t.Errorf("-diff lists a change: %+v", c)
		}
	}
	return readAgain(top, files), string(report)
}

// readAgain returns those of some files that are still in a folder, as they are now.
func readAgain(top string, files map[string]string) map[string]string {
	result := map[string]string{}
	for name := range files {
		if text, err := fs.ReadFile(os.DirFS(top), name); err == nil {
			result[name] = string(text)
		}
	}
	return result
}

// requireSameInterface lets a name without a description gain the base's.
func requireSameInterface(t *trial, before, after described) {
	for name, was := range before.Variables {
		is := after.Variables[name]
		if was.Steps = is.Steps; was.Description == "" {
			was.Description = is.Description
		}
		before.Variables[name] = was
	}
	if diff := cmp.Diff(before, after, cmp.AllowUnexported(describedVariable{})); diff != "" {
		t.Fatalf("the interface has changed (-before +after):\n%s", diff)
	}
}

// TestCollapseChangesNoPlan compares a hand-written wrapper on stock with the collapsed one.
func TestCollapseChangesNoPlan(t *testing.T) {
	goals := []string{"required = true", "nullable = false", "name = ", "validation {", "type = ", "Still hand-written", "except_outputs", "a plan", "a refusal",
		"Only handed on", "The base's text replaces"}
	eachSeed(t, 6, goals, func(t *trial) {
		w := t.generator(0).handWritten(30, []string{"", "count = 2\n", "", "for_each = toset([\"a\"])\n"}[t.seed%4])
		files := w.files(w.callers...)
		t.tellFiles(nil, files)
		result, report := t.collapsed(files, "wrapper", "-descriptions="+[]string{"own", "own", "base"}[t.seed%3])
		for _, goal := range goals {
			if strings.Contains(regexp.MustCompile(` +`).ReplaceAllString(result["wrapper/main.tf"], " "), goal) || strings.Contains(report, "\n"+goal) {
				t.reach(goal)
			}
		}
		for name, text := range result {
			if strings.HasPrefix(name, "wrapper/") && name != "wrapper/base/main.tf" && text != formatted(text) {
				t.Errorf("%s is not formatted", name)
			}
		}

		requireSamePlan(t, files, result)
		t.reach("a plan")

		// One faulty value at a time, since one error hides another.
		good, faults := strings.SplitAfter(w.callers[2], "\n"), strings.SplitAfter(w.faulty, "\n")
		before, after := writeFiles(t.T, files), writeFiles(t.T, result)
		t.must(before, "get", "-json")
		t.must(after, "get", "-json")
		for i := range 4 {
			caller := strings.Join(slices.Concat(good[:i], faults[i:i+1], good[i+1:]), "")
			root := map[string]string{"main.tf": w.files(caller)["main.tf"]}
			writeInto(t.T, before, root)
			writeInto(t.T, after, root)
			_, want := run(t.T, stock, before, "plan")
			if _, got := run(t.T, candidate, after, "plan"); got != want {
				t.Errorf("stock accepts %q: %t, and the collapsed wrapper: %t", faults[i], want, got)
			} else if !want {
				t.reach("a refusal")
			}
		}
	})
}
