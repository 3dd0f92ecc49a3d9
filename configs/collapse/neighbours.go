package collapse

import (
	"fmt"
	"slices"

	"nigari/configs/report"
	"nigari/configs/steps"
	"nigari/internal/sorted"
)

// A wrapper with several bases is collapsed one call at a time. A hand-written
// block hides the name that an inherits block would offer, and no two calls may
// offer one name. So deleting a block for one call can uncover a name in another.

// entry is a variable or an output of the wrapper.
type entry struct {
	kind, name string
}

// contested returns the names that this call must leave out if it does not inherit
// them, because no block may be left to hide them. They are the outputs that are
// copies, and the variables that an argument transforms, in any call.
func (w *wrapper) contested() map[entry]bool {
	names := map[entry]bool{}
	copies := w.going("")
	for _, call := range w.Called {
		if call != w.call {
			copies = append(copies, (&wrapper{Module: w.Module, call: call}).findCopies()...)
		}
	}
	for _, c := range copies {
		if c.kind == "output" || c.transformed {
			names[entry{c.kind, c.name}] = true
		}
	}
	for name, o := range w.Outputs {
		if o.Base != nil {
			names[entry{"output", name}] = true
		}
	}
	for name, v := range w.Variables {
		if v.Base != nil && v.Layer().Find(steps.Transform) != nil {
			names[entry{"variable", name}] = true
		}
	}
	return names
}

// uncovers says which other inherits block would offer a copy's name once the copy is deleted, or is "".
func (w *wrapper) uncovers(c *copied) string {
	for _, name := range sorted.Keys(w.Called) {
		other := w.Called[name]
		b := other.Inherits
		if b == nil || other == w.call {
			continue
		}
		names, offers := sorted.Keys(other.Callee.Outputs), func(baseName string) bool {
			return b.Outputs.Selects(baseName) && b.OutputName(baseName) == c.name
		}
		if c.kind == "variable" {
			names, offers = sorted.Keys(other.Arguments), func(baseName string) bool {
				return c.transformed && b.Variables.Selects(baseName) && b.VariableName(baseName) == c.name &&
					slices.Contains(w.Reads(other.Arguments[baseName].Expr), c.name)
			}
		}
		if i := slices.IndexFunc(names, offers); i >= 0 {
			return fmt.Sprintf("%s would offer it too: add %q to except_%ss in the block at %s, and run this again",
				other, names[i], c.kind, report.Place(b.DeclRange))
		}
	}
	return ""
}
