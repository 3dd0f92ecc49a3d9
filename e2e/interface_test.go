package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// described is the JSON of "tofu interface".
type described struct {
	Variables map[string]describedVariable
	Outputs   map[string]describedEntry
}

type describedEntry struct {
	Description, Deprecated string
	Sensitive               bool
}

type describedVariable struct {
	describedEntry
	Type               string
	Required, Nullable bool
	Default            json.RawMessage
	DefaultSource      string `json:"default_source"`
	DefaultPartial     bool   `json:"default_partial"`
	Steps              []struct{ Kind, Module, Role string }
	PreviousNames      []string `json:"previous_names"`
}

func (t *trial) describe(dir string) described {
	t.Helper()
	out, complaints, ok := runWith(t.T, nil, candidate, dir, "interface", "-json")
	if !ok {
		t.Fatalf("tofu interface failed: %s", complaints)
	}
	var in described
	decode(t.T, out, &in)
	return in
}

// TestInterfaceAgreesWithACall checks each field against the model of the chain, and against a real call.
func TestInterfaceAgreesWithACall(t *testing.T) {
	const partial, ignored = "a default that a layer below adds to", "a default that is never used"
	eachSeed(t, 3, []string{partial, ignored}, func(t *trial) {
		c := t.generator(1).chain(3-int(t.seed%3), 100, true)
		t.tellFiles(nil, c.files())
		dir := writeFiles(t.T, c.files())
		t.must(dir, "get", "-json")
		in := t.describe(dir)
		if len(in.Variables) != len(c.variables)+1 {
			t.Errorf("it lists %d variables, and the chain has %d", len(in.Variables), len(c.variables)+1)
		}

		for i, v := range c.variables {
			got, given := in.Variables[c.nameIn(0, v)], v.input
			checkSteps(t, c, v, got)
			if want := c.previousIn(0, v); !slices.Equal(got.PreviousNames, want) {
				t.Errorf("%s has the previous names %q, want %q", v.name, got.PreviousNames, want)
			}
			v.input = nil
			switch {
			case got.Required && v.accepted():
				t.Errorf("%s is required, but a call can omit it\n%s", v.name, c.only(v))
			case !got.Required && !strings.Contains(c.only(v), "terraform_data.later") && !strings.Contains(c.only(v), "zero]") && !v.accepted():
				// The model is stricter than the language, so the real call decides: it must work without this one.
			case !v.accepted():
				v.input = given
			case !got.Nullable && i%2 == 0:
				v.input, v.argument = &null, "null" // which must give the default too
			}
			if got.Nullable != v.nullableIn(0) {
				t.Errorf("%s has nullable = %t\n%s", v.name, got.Nullable, c.only(v))
			}
			if want := map[bool]*declared{false: v.of, true: v.of.narrowed()}[v.narrowedFrom(0)]; strings.Count(got.Type, "any") != strings.Count(want.String(), "any") {
				t.Errorf("%s has the type %s, want %s", v.name, got.Type, want)
			}
		}

		writeInto(t.T, dir, c.files())
		seen := appliedChain(t, dir)
		for _, v := range c.variables {
			got := in.Variables[c.nameIn(0, v)]
			if got.DefaultPartial {
				t.reach(partial)
			}
			if got.Required || (v.input != nil && !v.input.IsNull()) {
				continue
			}
			if (got.Default == nil) == (got.DefaultSource == "") {
				t.Errorf("%s needs one of default and default_source", v.name)
			}
			// With nothing left to add or transform, the base receives the default as it is listed.
			places := []string{"wrapper0"}
			if !got.DefaultPartial && !slices.ContainsFunc(v.layers, func(r refinement) bool { return r.transform != nil }) {
				places = append(places, "base")
			}
			for _, place := range places {
				if got.Default != nil && plainly(t, got.Default) != plainly(t, seen[place][v.name]) {
					t.Errorf("%s has the default %s, and in %s it is %s\n%s", v.name, plainly(t, got.Default), place, plainly(t, seen[place][v.name]), c.only(v))
				}
			}
		}
		checkUnusedDefaults(t, c, in, seen["base"], ignored)
	})
}

// checkSteps compares the trace with what the generator wrote in each wrapper.
func checkSteps(t *trial, c *chain, v *chainVariable, got describedVariable) {
	for layer, r := range v.layers {
		var want, listed []string
		for _, s := range []struct {
			kind   string
			stated bool
		}{
			{"merge", r.merge}, {"not_null", r.notNull}, {"required", r.required}, {"element_default", r.element != nil}, {"default", r.value != nil},
			{"type", r.narrows}, {"transform", r.transform != nil}, {"rename", c.nameIn(layer, v) != c.nameIn(layer+1, v)},
		} {
			if s.stated {
				want = append(want, s.kind)
			}
			if s.kind == "default" {
				want = append(want, slices.Repeat([]string{"at"}, len(r.ats))...)
			}
		}
		for _, s := range got.Steps {
			if strings.Count(s.Module, "module.") == layer {
				listed = append(listed, s.Kind)
			}
		}
		if diff := cmp.Diff(want, listed); diff != "" {
			t.Errorf("steps of %s in wrapper%d:\n%s\n%s", v.name, layer, diff, c.only(v))
		}
	}
}

// checkUnusedDefaults relies on each generated string saying who gave it.
func checkUnusedDefaults(t *trial, c *chain, in described, received map[string]json.RawMessage, goal string) {
	for _, v := range c.variables {
		for _, s := range in.Variables[c.nameIn(0, v)].Steps {
			if s.Role != "unused" {
				continue
			}
			t.reach(goal)
			giver := "base"
			if layer := strings.Count(s.Module, "module."); layer < len(v.layers) {
				giver = fmt.Sprint("w", layer)
			}
			for digit := range 10 {
				if strings.Contains(string(received[v.name]), fmt.Sprintf(`"%s-%d`, giver, digit)) {
					t.Errorf("the default of %s in %s is listed as unused, and the base receives %s\n%s", v.name, giver, received[v.name], c.only(v))
				}
			}
		}
	}
}

// appliedChain returns what each layer of a chain saw, by place and name.
func appliedChain(t *trial, dir string) map[string]map[string]json.RawMessage {
	t.must(dir, "apply", "-json", "-auto-approve")
	text, err := os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
	if err != nil {
		t.Fatal(err)
	}
	var state struct {
		Outputs map[string]struct{ Value json.RawMessage }
	}
	var seen map[string]map[string]json.RawMessage
	decode(t.T, text, &state)
	decode(t.T, state.Outputs["result"].Value, &seen)
	return seen
}

func plainly(t *trial, text json.RawMessage) string {
	var val ctyjson.SimpleJSONValue
	decode(t.T, text, &val)
	return literal(val.Value, literally)
}
