package configs

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// Resolve adds to the module what it inherits. Each base must be resolved
// already; a call without one is skipped. root says that the module is a root
// module, and reserved lists the names that no variable can have.
func (m *Module) Resolve(root bool, reserved []string) hcl.Diagnostics {
	calls := slices.DeleteFunc(slices.Clone(m.Calls), func(c *Call) bool { return c.Base == nil })
	m.resolved = true

	var diags hcl.Diagnostics
	for _, c := range calls {
		diags = diags.Extend(c.variables.check(c, slices.Concat(sortedKeys(c.Base.Variables), c.Base.withheldNames())))
		diags = diags.Extend(m.forwardVariables(c, reserved))
	}
	// What a call transforms depends on what the others provide.
	provided := maps.Clone(m.Variables)
	for _, c := range calls {
		diags = diags.Extend(m.transformVariables(c, provided, reserved))
		diags = diags.Extend(c.checkRefinedVariables(m))
	}
	for _, c := range calls {
		m.withholdFromBase(c)
		diags = diags.Extend(m.inheritOutputs(c, root))
	}
	return m.HideSecrets(diags)
}

// forwardVariables handles the base's variables that the call does not set.
func (m *Module) forwardVariables(c *Call, reserved []string) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, name := range sortedKeys(c.Base.Variables) {
		base := c.Base.Variables[name]
		if c.arguments[name] != nil {
			continue
		}
		if v := c.Forwarder(name); v != nil {
			diags = diags.Extend(m.inherit(v, reserved))
			continue
		}
		cause, fix := c.variables.whyNot(name, c.DeclRange)
		m.Withheld = append(m.Withheld, &Withheld{c.prefix.value + name, c.String(), base, nil, cause})
		if base.Required() {
			diags = diags.Append(failure(cause, "Required variable neither inherited nor set", fmt.Sprintf(
				"%s requires the variable %q, declared at %s, and this leaves it out. Set it in the module block, or %s.",
				c, name, Place(base.DeclRange), fix)))
		}
	}
	return diags
}

// transformVariables handles the base's variables that the call sets.
func (m *Module) transformVariables(c *Call, provided map[string]*Variable, reserved []string) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, name := range sortedKeys(c.arguments) {
		base, argument, own := c.Base.Variables[name], c.arguments[name], c.prefix.value+name
		switch {
		case base == nil:
			// OpenTofu reports the argument, as in any call.
		case provided[own] == nil && c.variables.selects(name) && m.reads(argument.Expr, own):
			diags = diags.Extend(m.inherit(c.derive(base), reserved))
		default:
			m.Withheld = append(m.Withheld, &Withheld{own, c.String(), base, argument, argument.Range})
		}
	}
	return diags
}

// inherit adds a variable, unless its name is taken or illegal.
func (m *Module) inherit(v *Variable, reserved []string) hcl.Diagnostics {
	c, name := v.Call, v.Base.Name
	diags := c.derivedDiags[v]
	switch other := m.Variables[v.Name]; {
	case slices.Contains(reserved, v.Name):
		return diags.Append(failure(c.prefix.rng, "Invalid prefix", fmt.Sprintf(
			"With this prefix the variable %q, declared at %s, would be named %q, which is reserved inside module blocks. Choose another prefix, or add %q to except_variables.",
			name, Place(v.DeclRange), v.Name, name)))
	case other == nil:
		m.Variables[v.Name], c.inherited[name] = v, v
		return diags
	case other.Call == nil:
		return diags.Append(failure(c.DeclRange, "Inherited variable is also declared", fmt.Sprintf(
			"%s would inherit var.%s from %s, and this module declares it at %s.\n\n"+
				"To use one value for both, add this to the module block:\n    %s = var.%s\n"+
				"To keep them apart, add %q to except_variables. To inherit it, delete the variable block.",
			c, v.Name, Place(v.DeclRange), Place(other.DeclRange), name, v.Name, name)))
	case c.arguments[name] != nil:
		return diags.Append(failure(c.arguments[name].Range, "Variable inherited twice", fmt.Sprintf(
			"This argument of %s and the one of %s at %s both read var.%s, and nothing else provides it, so both would inherit it.\n\n"+
				"Let one place provide it: declare a variable %q block, or add %q to except_variables in one of the two calls.",
			c, other.Call, Place(other.Call.arguments[other.Base.Name].Range), v.Name, v.Name, name)))
	default:
		return diags.Append(failure(c.DeclRange, "Variable inherited twice", fmt.Sprintf(
			"%s would inherit var.%s here, and so would %s at %s.\n\n"+
				"To use one value for both, add this to the block of %s:\n    %s = var.%s\n"+
				"To keep them apart, give one inherits block a prefix, or add %q to except_variables.",
			c, v.Name, other.Call, Place(other.Call.DeclRange), c, name, v.Name, name)))
	}
}

// checkRefinedVariables refuses each nested block that would have no effect.
func (c *Call) checkRefinedVariables(m *Module) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, name := range sortedKeys(c.refinedVariables) {
		base := c.Base.Variables[name]
		var detail string
		switch w := c.Base.withheld(name); {
		case w != nil:
			detail = fmt.Sprintf("%s does not offer %q: %s. Remove this block.", c, name, w.reason())
		case base == nil:
			detail = fmt.Sprintf("%s, which is called at %s, has no variable %q.%s Correct the name or remove this block.",
				c, Place(c.DeclRange), name, c.suggest(name, sortedKeys(c.Base.Variables)))
		case !c.variables.selects(name):
			cause, fix := c.variables.whyNot(name, c.DeclRange)
			detail = fmt.Sprintf("The variable %q is left out at %s. Remove this block, or %s.", name, Place(cause), fix)
		case slices.ContainsFunc(m.Withheld, func(w *Withheld) bool { return w.Variable == base }):
			detail = fmt.Sprintf("The variable %q is fixed by the argument at %s. Remove this block, or remove that argument to inherit the variable.",
				name, Place(c.arguments[name].Range))
		default:
			continue
		}
		diags = diags.Append(failure(c.refinedVariables[name].DeclRange, "Nested block for a variable that is not inherited", detail))
	}
	return diags
}

func sortedKeys[V any](m map[string]V) []string {
	return slices.Sorted(maps.Keys(m))
}
