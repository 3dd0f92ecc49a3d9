package inherit

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/block"
	"nigari/configs/report"
	"nigari/internal/sorted"
)

func (m *Module) inheritOutputs(c *Call, root bool) hcl.Diagnostics {
	names := sorted.Keys(c.Base.Outputs)
	diags := c.Outputs.Check(c.Inherits, c.String(), names)
	for _, name := range names {
		base := c.Base.Outputs[name]
		diags = diags.Extend(c.nameOutput(base))
		if base.Current != nil || !c.Outputs.Selects(name) || (root && base.Ephemeral) {
			continue
		}
		o := new(Output)
		*o = *base
		o.Name, o.Call, o.Base = c.OutputName(name), c, base
		own := &unrefined.Documentation
		if r := c.RefinedOutputs[name]; r != nil {
			own, diags = &r.Documentation, diags.Extend(r.Apply(&o.Description, &o.Deprecated, &o.Sensitive, o.DeclRange))
		}
		o.Previous = c.previousNames(own, base.Previous)
		switch other := m.Outputs[o.Name]; {
		case other == nil:
			m.Outputs[o.Name] = o
		case other.Call != nil && o.givenName().IsSet():
			diags = diags.Append(nameTaken("output", o.givenName(), other.describe()))
		case other.Call != nil && other.givenName().IsSet():
			diags = diags.Append(nameTaken("output", other.givenName(), o.describe()))
		case other.Call != nil:
			diags = diags.Append(report.Error(c.DeclRange, "Output inherited twice", fmt.Sprintf(
				"%s offers the output %q here, and so does %s at %s.\n\n"+
					"Declare an output %q block to choose, add %q to except_outputs in one call, or give one a prefix.",
				c, o.Name, other.Call, report.Place(other.Call.DeclRange), o.Name, name)))
		}
	}
	return diags.Extend(c.checkRefinedOutputs(m))
}

// givenName returns the name argument of an inherited output's nested block.
func (o *Output) givenName() block.Constant[string] {
	if r := o.Call.RefinedOutputs[o.Base.Name]; r != nil {
		return r.Name
	}
	return block.Constant[string]{}
}

func (o *Output) describe() string {
	if o.Call == nil {
		return "the output block at " + report.Place(o.DeclRange)
	}
	return fmt.Sprintf("the output %q of %s, declared at %s", o.Base.Name, o.Call, report.Place(o.DeclRange))
}

// checkRefinedOutputs refuses each nested block that would have no effect.
func (c *Call) checkRefinedOutputs(m *Module) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, name := range sorted.Keys(c.RefinedOutputs) {
		var detail string
		switch own := m.Outputs[c.OutputName(name)]; {
		case c.Base.Outputs[name] == nil:
			detail = fmt.Sprintf("%s, which is called at %s, has no output %q.%s Correct the name or remove this block.%s",
				c, report.Place(c.DeclRange), name, c.Suggest(name, sorted.Keys(c.Base.Outputs)), c.ifRenamed(name))
		case !c.Outputs.Selects(name):
			cause, fix := c.Outputs.WhyNot(name, c.DeclRange)
			detail = fmt.Sprintf("The output %q is left out at %s. Remove this block, or %s.", name, report.Place(cause), fix)
		case own != nil && own.Call == nil:
			detail = fmt.Sprintf("This module's own output %q, at %s, replaces the base's. Move these settings there, or delete that block.", own.Name, report.Place(own.DeclRange))
		default:
			continue
		}
		diags = diags.Append(report.Error(c.RefinedOutputs[name].DeclRange, "Nested block for an output that is not inherited", detail))
	}
	return diags
}
