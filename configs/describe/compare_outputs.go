package describe

import (
	"cmp"

	"nigari/configs/internal/contents"
)

func (c *comparer) output(was, is *output) {
	switch {
	case is == nil && c.after.LeftOutOutputs[c.name] != nil:
		c.add(breaksCaller, "now left out", "", "")
	case is == nil:
		c.add(breaksCaller, removal(c.name, c.before.Outputs, c.after.Outputs), "", "")
	case was == nil:
		c.add(offered, "added", "", "")
	default:
		c.names(c.name, was.previous, is.previous)
		c.entry(was.entry, is.entry, harmless)
		for _, part := range is.parts {
			c.reported.Weakened[part] = was.Sensitive != is.Sensitive || was.Ephemeral != is.Ephemeral
		}
		// What a declared output makes of the instances is not recorded.
		if c.hasSteps && was.InheritedFrom != "" && is.InheritedFrom != "" && was.shape() != is.shape() {
			const plain = "the base's value"
			c.add(breaksCaller, "shape", cmp.Or(was.shape(), plain), cmp.Or(is.shape(), plain))
			for _, part := range append(is.parts, contents.Part{Name: "output." + c.name}) {
				c.reported.Changed[part] = true
			}
		}
	}
}

func (c *comparer) leftOutOutputs() {
	left := pairWithheld([]map[string]*withheld{c.before.LeftOutOutputs}, []map[string]*withheld{c.after.LeftOutOutputs})
	for _, c.name = range contents.Union(left.before, left.after) {
		switch was, is := left.before[c.name], left.after[c.name]; {
		case c.before.Outputs[c.name] != nil || c.after.Outputs[c.name] != nil:
		case was == nil && c.bothSidesList(is):
			c.add(harmless, "new in the base, and left out", "", "")
		case is == nil && c.bothSidesList(was):
			c.add(harmless, "left out, and now gone from the base", "", "")
		}
	}
}
