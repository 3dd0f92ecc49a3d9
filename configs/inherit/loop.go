package inherit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/report"
)

// Descent is a module call on the way from the root to a module being loaded.
type Descent struct {
	// From and To identify the code of the calling and of the called module: the
	// folder, or the source address for code that each call downloads anew.
	From, To string

	Name     string
	Range    hcl.Range
	Inherits bool

	// Variable is true if the source depends on a variable, which may end a recursion.
	Variable bool
}

// deepestRecursion is how often a variable source may lead back to one module.
const deepestRecursion = 100

// CheckLoop refuses the last of the calls if it leads back to a wrapper on the
// way, which would then be loaded without end. A loop without an inherits block
// is left to OpenTofu.
func CheckLoop(calls []Descent) hcl.Diagnostics {
	var starts []int
	for i, call := range calls {
		if call.From == calls[len(calls)-1].To {
			starts = append(starts, i)
		}
	}
	if len(starts) == 0 {
		return nil
	}
	loop := calls[starts[len(starts)-1]:]
	mayEnd := len(starts) <= deepestRecursion && slices.ContainsFunc(loop, func(d Descent) bool { return d.Variable })
	if mayEnd || !slices.ContainsFunc(loop, func(d Descent) bool { return d.Inherits }) {
		return nil
	}
	var list strings.Builder
	for _, call := range loop {
		fmt.Fprintf(&list, "\n  module.%s at %s calls %s", call.Name, report.Place(call.Range), call.To)
	}
	return hcl.Diagnostics{report.Error(loop[0].Range, "Wrapper inherits from itself",
		"These calls lead back to the module that they start from:"+list.String()+"\n\nChange the source of one of them to the base that it is meant to wrap.")}
}
