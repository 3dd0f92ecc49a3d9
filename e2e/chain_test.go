package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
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

// only describes one variable through the chain, to spare the reader all the others.
func (c *chain) only(v *chainVariable) string {
	text := "caller: " + cmp.Or(v.argument, "unset") + "\n"
	for layer := range v.layers {
		argument, nested, locals := c.refinementOf(layer, v)
		text += fmt.Sprintf("wrapper%d: %s\n", layer, strings.ReplaceAll(argument+nested+locals, "\n", "; "))
	}
	return text + "base: " + strings.ReplaceAll(v.block(), "\n", "; ")
}
