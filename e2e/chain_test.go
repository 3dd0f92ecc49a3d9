package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// chainOf is the chain of a seed. Six seeds in a row give each depth, as a child and as the root.
func chainOf(t *trial) *chain {
	return t.generator(0).chain(3-int(t.seed%3), 100, t.seed%2 == 1)
}

// TestChainsAgreeWithTheModel checks what the base receives, and what each wrapper sees.
func TestChainsAgreeWithTheModel(t *testing.T) {
	const rarest = "a merge that waits, past a transforming argument, for a computed default"
	eachSeed(t, 12, []string{rarest}, func(t *trial) {
		c := chainOf(t)
		t.tellFiles(nil, c.files())
		dir := writeFiles(t.T, c.files())
		t.must(dir, "get", "-json")
		t.must(dir, "apply", "-json", "-auto-approve")

		text, err := os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
		if err != nil {
			t.Fatal(err)
		}
		var state struct {
			Outputs struct {
				Result struct {
					Value map[string]map[string]json.RawMessage
				}
			}
		}
		decode(t.T, text, &state)
		for _, v := range c.variables {
			for layer := range len(v.layers) + 1 {
				place := "base"
				want, _ := v.received()
				if layer < len(v.layers) {
					place = fmt.Sprint("wrapper", layer)
					want, _ = v.seenIn(layer)
					if v.layers[layer].transform != nil && v.handedTo(layer+1).pending {
						t.reach(rarest)
					}
				}
				var got ctyjson.SimpleJSONValue
				decode(t.T, state.Outputs.Result.Value[place][v.name], &got)
				if got, want := literal(got.Value, literally), literal(want, literally); got != want {
					t.Errorf("%s in %s\n got %s\nwant %s\n%s", v.name, place, got, want, c.only(v))
					break
				}
			}
		}
	})
}

// TestChainsRefuseWhatTheModelRefuses spoils some inputs, and expects errors about those variables and no others.
func TestChainsRefuseWhatTheModelRefuses(t *testing.T) {
	spoilers := []struct {
		goal  string
		spoil func(*chainVariable) bool
	}{
		{"omitted a required value", func(v *chainVariable) bool {
			if v.demanded() {
				v.input = nil
			}
			return v.demanded()
		}},
		{"gave a value that only the base's type allows", func(v *chainVariable) bool {
			// Other steps could mend the value, or make it unknown and so put the error off until apply.
			narrowed := v.of.kind == anyKind && v.narrowedFrom(0) && !slices.ContainsFunc(v.layers, func(r refinement) bool {
				return r.element != nil || r.ats != nil || r.merge || r.transform != nil
			})
			if narrowed {
				v.input, v.argument = &null, "{ a = { a = { a = {} } } }"
			}
			return narrowed
		}},
	}
	variableName := regexp.MustCompile(`v\d+\b`)
	eachSeed(t, 4, []string{spoilers[0].goal, spoilers[1].goal}, func(t *trial) {
		for _, s := range spoilers {
			c := chainOf(t)
			want, got := map[string]bool{}, map[string]bool{}
			for _, v := range c.variables {
				if s.spoil(v) {
					want[v.name] = true
					t.reach(s.goal)
				}
			}
			t.tell("# The caller %s.", s.goal)
			t.tellFiles(nil, c.files())
			dir := writeFiles(t.T, c.files())
			t.must(dir, "get", "-json")
			out, _ := t.try(dir, "plan", "-json")
			errors := diagnostics(t.T, out, "error")
			for _, d := range errors {
				got[variableName.FindString(d.Detail)] = true
			}
			if !maps.Equal(got, want) || len(errors) != len(want) {
				t.Fatalf("want one error for each of %v, got %q", slices.Sorted(maps.Keys(want)), errors)
			}
		}
	})
}

// only describes one variable through the chain, to spare the reader all the others.
func (c *chain) only(v *chainVariable) string {
	text := "caller: " + cmp.Or(v.argument, "unset") + "\n"
	for layer := range v.layers {
		argument, nested, locals := c.refinementOf(layer, v)
		text += fmt.Sprintf("wrapper%d: %s\n", layer, strings.ReplaceAll(argument+nested+locals, "\n", "; "))
	}
	return text + "base: " + strings.ReplaceAll(v.block(), "\n", "; ")
}
