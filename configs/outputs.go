package configs

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
)

func (m *Module) inheritOutputs(c *Call, root bool) hcl.Diagnostics {
	names := sortedKeys(c.Base.Outputs)
	diags := c.outputs.check(c, names)
	for _, name := range names {
		base := c.Base.Outputs[name]
		if !c.outputs.selects(name) || (root && base.Ephemeral) {
			continue
		}
		o := new(Output)
		*o = *base
		o.Name, o.Call, o.Base = c.prefix.value+name, c, base
		if r := c.refinedOutputs[name]; r != nil {
			diags = diags.Extend(r.apply(&o.Description, &o.Deprecated, &o.Sensitive, o.DeclRange))
		}
		switch other := m.Outputs[o.Name]; {
		case other == nil:
			m.Outputs[o.Name] = o
		case other.Call != nil:
			diags = diags.Append(failure(c.DeclRange, "Output inherited twice", fmt.Sprintf(
				"%s offers the output %q here, and so does %s at %s.\n\n"+
					"Declare an output %q block to choose, add %q to except_outputs in one call, or give one a prefix.",
				c, o.Name, other.Call, Place(other.Call.DeclRange), o.Name, name)))
		}
	}
	return diags.Extend(c.checkRefinedOutputs(m))
}

// checkRefinedOutputs refuses each nested block that would have no effect.
func (c *Call) checkRefinedOutputs(m *Module) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, name := range sortedKeys(c.refinedOutputs) {
		var detail string
		switch own := m.Outputs[c.prefix.value+name]; {
		case c.Base.Outputs[name] == nil:
			detail = fmt.Sprintf("%s, which is called at %s, has no output %q.%s Correct the name or remove this block.",
				c, Place(c.DeclRange), name, c.suggest(name, sortedKeys(c.Base.Outputs)))
		case !c.outputs.selects(name):
			cause, fix := c.outputs.whyNot(name, c.DeclRange)
			detail = fmt.Sprintf("The output %q is left out at %s. Remove this block, or %s.", name, Place(cause), fix)
		case own != nil && own.Call == nil:
			detail = fmt.Sprintf("This module's own output %q, at %s, replaces the base's. Move these settings there, or delete that block.", own.Name, Place(own.DeclRange))
		default:
			continue
		}
		diags = diags.Append(failure(c.refinedOutputs[name].DeclRange, "Nested block for an output that is not inherited", detail))
	}
	return diags
}
