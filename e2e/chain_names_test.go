package e2e

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
)

// This file gives the variables of a generated chain previous names, and has callers and outer wrappers use them.
// The model of values needs no change, since a name must make no difference to a value.

// draw returns a number below n that is the same each time for one purpose, layer and variable of a chain.
// It does not use the generator, so that a chain's names do not decide which shapes a seed has.
func (c *chain) draw(purpose string, layer int, v *chainVariable, n int) int {
	return int(crc32.ChecksumIEEE(fmt.Append(nil, purpose, layer, v.name, v.of, c.prefixes))>>8) % n
}

// listed returns the previous_names of a layer's nested block, and whether it has that argument.
func (c *chain) listed(layer int, v *chainVariable) ([]string, bool) {
	old := func(letter string) string { return fmt.Sprint(letter, layer, "_", v.name) }
	switch c.draw("listed", layer, v, 16) {
	case 0:
		return nil, true
	case 1, 2:
		return []string{old("o")}, true
	case 3:
		return []string{old("o"), old("q")}, true
	}
	return nil, false
}

// previousIn is the model of the previous names that a layer accepts.
func (c *chain) previousIn(layer int, v *chainVariable) []string {
	if layer == len(c.prefixes) {
		return nil
	}
	names, stated := c.listed(layer, v)
	if v.layers[layer].name != "" || stated && len(names) == 0 {
		return names
	}
	for _, name := range c.previousIn(layer+1, v) {
		names = append(names, c.prefixes[layer]+name)
	}
	return names
}

// anyNameIn returns one of a variable's names in a layer.
func (c *chain) anyNameIn(purpose string, layer int, v *chainVariable) string {
	names := append(c.previousIn(layer, v), c.nameIn(layer, v))
	return names[c.draw(purpose, layer, v, len(names))]
}

// setAs is the name under which the caller sets a variable.
func (c *chain) setAs(v *chainVariable) string {
	if v.argument == "sensitive(null)" { // Plain HCL can take that for a name that is not set, and then loses its mark.
		return c.nameIn(0, v)
	}
	return c.anyNameIn("set", 0, v)
}

// readAs is the name by which a layer's own expressions read a variable.
func (c *chain) readAs(layer int, v *chainVariable) string {
	return c.anyNameIn("read", layer, v)
}

// previousNamesOf writes the argument for a layer's nested block, or "".
func (c *chain) previousNamesOf(layer int, v *chainVariable) string {
	names, stated := c.listed(layer, v)
	if !stated {
		return ""
	}
	quoted := slices.Clone(names)
	for i, name := range names {
		quoted[i] = fmt.Sprintf("%q", name)
	}
	return "previous_names = [" + strings.Join(quoted, ", ") + "]\n"
}
