package describe

import (
	"strconv"

	"nigari/internal/sorted"
)

// refinements compares the nested blocks, which are all that format 1.0 has in place of steps.
func (c *comparer) refinements(was, is *variable) {
	c.effects(was.refinementEffects(), is.refinementEffects())
	if before, after := was.validations(), is.validations(); before != after {
		impact := map[bool]impact{true: breaksCaller, false: harmless}[after > before]
		c.addAsIs(impact, "number of the wrappers' rules", strconv.Itoa(before), strconv.Itoa(after))
		c.weakensIf(after < before)
	}
}

func (v *variable) refinementEffects() []effect {
	var found []effect
	// The outermost default of an optional variable has been compared as its default.
	compared := !v.Required
	for _, r := range v.Refinements {
		if r.Merge {
			found = append(found, step{}.effect("merge"))
		}
		if r.ElementDefaultSource != "" {
			found = append(found, step{Source: r.ElementDefaultSource}.effect("element default"))
		}
		if r.Merge && r.DefaultSource != "" && !compared {
			found = append(found, step{Source: r.DefaultSource}.effect("merged default"))
		}
		for _, path := range sorted.Keys(r.AtSources) {
			at := step{Path: path, Source: r.AtSources[path]}
			found = append(found, at.effect(at.atLabel()))
		}
		compared = compared && r.DefaultSource == ""
	}
	return found
}

func (v *variable) validations() int {
	count := 0
	for _, r := range v.Refinements {
		count += r.Validations
	}
	return count
}
