package inherit

import (
	"github.com/hashicorp/hcl/v2"

	"nigari/configs/block"
	"nigari/internal/sorted"
)

// Each previous name of an output is one more output, with the same value. It is not marked as deprecated,
// because OpenTofu would then warn every caller who reads module.NAME whole. [Caller] finds who names it.

func (o *Output) names() names { return names{"output", o.Name, o.Previous} }

// PreviousNameWarning is for a place that reads the output. It is nil unless the output stands for a previous name.
func (o *Output) PreviousNameWarning(read hcl.Range) *hcl.Diagnostic {
	if o == nil || o.Current == nil {
		return nil
	}
	return o.Current.names().warning(o.Name, read)
}

// nameOutput puts all that the call says about an output of the base under its current name.
func (c *Call) nameOutput(base *Output) hcl.Diagnostics {
	if len(base.Previous) == 0 {
		return nil
	}
	c.Base.warnOfPatterns(&c.Outputs, base.names(), base.Name)
	labels := labelled[*block.OutputRefinement]{c.RefinedOutputs, func(r *block.OutputRefinement) hcl.Range { return r.DeclRange }}
	return labels.gather(c.Base, base.names(), base.Name)
}

// addPreviousOutputs runs once the module has all its other outputs. An output that
// the module declares wins over a previous name from below, as it does over a current one.
func (m *Module) addPreviousOutputs() hcl.Diagnostics {
	renamed := map[string]*Output{}
	for name, o := range m.Outputs {
		if len(o.Previous) > 0 {
			renamed[name] = o
		}
	}
	var diags hcl.Diagnostics
	for _, name := range sorted.Keys(renamed) {
		o := renamed[name]
		listed := o.Previous
		o.Previous = nil
		for _, p := range listed {
			switch other := m.Outputs[p.Name]; {
			case other == nil:
				old := *o
				old.Name, old.Previous, old.Current = p.Name, nil, o
				m.Outputs[p.Name], o.Previous, m.hasPreviousOutputs = &old, append(o.Previous, p), true
			case other == o:
				diags = diags.Append(o.names().isCurrent(p))
			case other.Call != nil || !p.passedOn:
				diags = diags.Append(o.names().taken(p, o.Call, o.Base.Name, "belongs to "+other.describe()))
			}
		}
	}
	return diags
}
