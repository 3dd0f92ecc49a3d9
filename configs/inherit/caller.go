package inherit

import (
	"github.com/hashicorp/hcl/v2"
)

// Caller is a module that calls wrappers. It need not have any flag itself.
type Caller struct {
	// Blocks are the top-level blocks of all its files.
	Blocks hcl.Blocks

	// Wrappers are the wrappers that it calls, by the name of the call.
	Wrappers map[string]Called
}

// Called is a resolved wrapper, as one module block calls it.
type Called struct {
	*Module
	Repeated bool // true if the call has count or for_each
}

// PreviousOutputWarnings returns a warning for each place that reads a wrapper's output by a previous name.
func (c Caller) PreviousOutputWarnings() hcl.Diagnostics {
	possible := false
	for _, wrapper := range c.Wrappers {
		possible = possible || wrapper.hasPreviousOutputs
	}
	if !possible {
		return nil
	}
	var diags hcl.Diagnostics
	for _, pick := range c.findPicks() {
		wrapper := c.Wrappers[pick.call]
		if warning := wrapper.Outputs[pick.output].PreviousNameWarning(pick.at); warning != nil {
			diags = diags.Append(wrapper.AsDeprecation(warning))
		}
	}
	return diags
}

// OutputHints returns the [Module.HintOutput] of each place that has one.
// A place is the part of a reference that names the output, at which HCL's own error points.
func (c Caller) OutputHints() map[hcl.Range]string {
	hints := map[hcl.Range]string{}
	for _, pick := range c.findPicks() {
		if wrapper := c.Wrappers[pick.call]; wrapper.Outputs[pick.output] == nil {
			hints[pick.at] = wrapper.HintOutput(pick.output)
		}
	}
	return hints
}
