package inherit

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/block"
	"nigari/configs/report"
	"nigari/internal/sorted"
)

// Resolve adds to the module what it inherits. Each base must be resolved
// already; a call without one is skipped. root says that the module is a root
// module, and reserved lists the names that no variable can have.
func (m *Module) Resolve(root bool, reserved []string) hcl.Diagnostics {
	calls := slices.DeleteFunc(slices.Clone(m.Calls), func(c *Call) bool { return c.Base == nil })
	m.resolved = true

	var diags hcl.Diagnostics
	for _, c := range calls {
		c.wrapper = m
		names := slices.Concat(sorted.Keys(c.Base.Variables), sorted.Keys(c.Base.byOtherName), c.Base.withheldNames())
		diags = diags.Extend(c.nameAll()).Extend(c.Variables.Check(c.Inherits, c.String(), names))
		if arguments := m.ArgumentBlocks[c.Name]; arguments != nil && !c.Variables.IsEmpty() {
			diags = diags.Append(report.Error(c.DeclRange, "Call both inherits variables and has arguments", fmt.Sprintf(
				"The arguments block at %s sets the variables of %s, so this module cannot offer them too. Add this line to the inherits block:\n    variables = []",
				report.Place(arguments.DeclRange), c)))
			continue
		}
		diags = diags.Extend(m.forwardVariables(c, reserved))
	}
	// What a call transforms depends on what the others provide.
	provided := maps.Clone(m.Variables)
	for _, c := range calls {
		diags = diags.Extend(m.transformVariables(c, provided, reserved))
		diags = diags.Extend(c.checkRefinedVariables(m)).Extend(c.checkStraySuper())
	}
	for _, c := range calls {
		m.withholdFromBase(c)
		diags = diags.Extend(m.acceptOtherNames(c, reserved)).Extend(m.inheritOutputs(c, root))
	}
	return report.Cap(diags.Extend(m.addPreviousOutputs()))
}

// forwardVariables handles the base's variables that the call does not set.
func (m *Module) forwardVariables(c *Call, reserved []string) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, name := range sorted.Keys(c.Base.Variables) {
		base := c.Base.Variables[name]
		if c.Arguments[name] != nil {
			continue
		}
		if v := c.Forwarder(name); v != nil {
			diags = diags.Extend(m.inherit(v, reserved))
			continue
		}
		cause, fix := c.Variables.WhyNot(name, c.DeclRange)
		m.Withheld = append(m.Withheld, c.withhold(c.Prefix.Value+name, base, nil, cause))
		if base.Required() && m.ArgumentBlocks[c.Name] == nil {
			diags = diags.Append(report.Error(cause, "Required variable neither inherited nor set", fmt.Sprintf(
				"%s requires the variable %q, declared at %s, and this leaves it out. Set it in the module block, or %s.",
				c, name, report.Place(base.DeclRange), fix)))
		}
	}
	return diags
}

// transformVariables handles the base's variables that the call sets.
func (m *Module) transformVariables(c *Call, provided map[string]*Variable, reserved []string) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, name := range sorted.Keys(c.Arguments) {
		base, argument, own := c.Base.Variables[name], c.Arguments[name], c.VariableName(name)
		switch {
		case base == nil:
			// OpenTofu reports the argument, as in any call.
		case provided[own] == nil && c.Variables.Selects(name) && (m.reads(argument.Expr, own) || m.readsOtherName(c, name, provided)):
			diags = diags.Extend(m.inherit(c.variableFor(base), reserved))
		default:
			m.Withheld = append(m.Withheld, c.withhold(own, base, argument, argument.Range))
		}
	}
	return diags
}

// inherit adds a variable, unless its name is taken or illegal.
func (m *Module) inherit(v *Variable, reserved []string) hcl.Diagnostics {
	c, name := v.Call, v.Base.Name
	diags := c.derivedDiags[v]
	renamed := v.Refinement.Name
	switch other := m.Variables[v.Name]; {
	case other != nil && (v.Name != v.CurrentName() || other.Name != other.CurrentName()):
		return diags.Append(sharedName(v.Name, v, other))
	case renamed.IsSet() && slices.Contains(reserved, v.Name):
		return diags.Append(report.Error(renamed.Range, "Invalid name", fmt.Sprintf(
			"The variable %q, declared at %s, cannot be named %q, which is reserved inside module blocks. Choose another name.",
			name, report.Place(v.DeclRange), v.Name)))
	case other != nil && renamed.IsSet():
		return diags.Append(nameTaken("variable", renamed, other.describe()))
	case other != nil && other.Call != nil && other.Refinement.Name.IsSet():
		return diags.Append(nameTaken("variable", other.Refinement.Name, v.describe()))
	case slices.Contains(reserved, v.Name):
		return diags.Append(report.Error(c.Prefix.Range, "Invalid prefix", fmt.Sprintf(
			"With this prefix the variable %q, declared at %s, would be named %q, which is reserved inside module blocks. Choose another prefix, or add %q to except_variables.",
			name, report.Place(v.DeclRange), v.Name, name)))
	case other == nil:
		m.Variables[v.Name], c.inherited[name] = v, v
		return diags
	case other.Call == nil:
		return diags.Append(report.Error(c.DeclRange, "Inherited variable is also declared", fmt.Sprintf(
			"%s would inherit var.%s from %s, and this module declares it at %s.\n\n"+
				"To use one value for both, add this to the module block:\n    %s = var.%s\n"+
				"To keep them apart, add %q to except_variables. To inherit it, delete the variable block.",
			c, v.Name, report.Place(v.DeclRange), report.Place(other.DeclRange), name, v.Name, name)))
	case c.Arguments[name] != nil:
		return diags.Append(report.Error(c.Arguments[name].Range, "Variable inherited twice", fmt.Sprintf(
			"This argument of %s and the one of %s at %s both read var.%s, and nothing else provides it, so both would inherit it.\n\n"+
				"Let one place provide it: declare a variable %q block, or add %q to except_variables in one of the two calls.",
			c, other.Call, report.Place(other.Call.Arguments[other.Base.Name].Range), v.Name, v.Name, name)))
	default:
		return diags.Append(report.Error(c.DeclRange, "Variable inherited twice", fmt.Sprintf(
			"%s would inherit var.%s here, and so would %s at %s.\n\n"+
				"To use one value for both, add this to the block of %s:\n    %s = var.%s\n"+
				"To keep them apart, give one inherits block a prefix, or add %q to except_variables.",
			c, v.Name, other.Call, report.Place(other.Call.DeclRange), c, name, v.Name, name)))
	}
}

// describe says where a variable of a wrapper comes from.
func (v *Variable) describe() string {
	if v.Call == nil {
		return "the variable block at " + report.Place(v.DeclRange)
	}
	return fmt.Sprintf("the variable %q of %s, declared at %s", v.Base.Name, v.Call, report.Place(v.DeclRange))
}

func nameTaken(noun string, name block.Constant[string], other string) *hcl.Diagnostic {
	return report.Error(name.Range, "Name is taken", fmt.Sprintf(
		"This would give the %s the name %q, which belongs to %s. Choose another name.", noun, name.Value, other))
}

// ifRenamed returns the paragraph that says how to shield callers from a base that has given up a name.
func (c *Call) ifRenamed(name string) string {
	return fmt.Sprintf("\n\nIf the base has renamed it, also add previous_names = [%q], so that your callers can keep that name.",
		c.Prefix.Value+name)
}

// checkRefinedVariables refuses each nested block that would have no effect.
func (c *Call) checkRefinedVariables(m *Module) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, name := range sorted.Keys(c.RefinedVariables) {
		base := c.Base.Variables[name]
		var detail string
		switch w := c.Base.withheld(name); {
		case w != nil:
			detail = fmt.Sprintf("%s does not offer %q: %s. Remove this block.", c, name, w.reason())
		case base == nil:
			detail = fmt.Sprintf("%s, which is called at %s, has no variable %q.%s Correct the name or remove this block.%s",
				c, report.Place(c.DeclRange), name, c.Suggest(name, sorted.Keys(c.Base.Variables)), c.ifRenamed(name))
		case !c.Variables.Selects(name):
			cause, fix := c.Variables.WhyNot(name, c.DeclRange)
			detail = fmt.Sprintf("The variable %q is left out at %s. Remove this block, or %s.", name, report.Place(cause), fix)
		case slices.ContainsFunc(m.Withheld, func(w *Withheld) bool { return w.Variable == base }):
			detail = fmt.Sprintf("The variable %q is fixed by the argument at %s. Remove this block, or remove that argument to inherit the variable.",
				name, report.Place(c.Arguments[name].Range))
			if own := c.VariableName(name); own != name && m.reads(c.Arguments[name].Expr, name) {
				detail = fmt.Sprintf("The argument at %s reads var.%s, but in this module the variable is named %q. Write var.%[3]s there, to transform it.",
					report.Place(c.Arguments[name].Range), name, own)
			}
		default:
			continue
		}
		diags = diags.Append(report.Error(c.RefinedVariables[name].DeclRange, "Nested block for a variable that is not inherited", detail))
	}
	return diags
}
