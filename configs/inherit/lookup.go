package inherit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/report"
	"nigari/internal/sorted"
)

// Lookup returns the variable of this name, or nil. It works before the module
// is resolved, because a base's source, version and provider for_each are
// evaluated while that base loads. It may load another base to find out.
func (m *Module) Lookup(name string) *Variable {
	if v := m.Accepting(name); v != nil && v.Name == name {
		return v
	}
	return nil
}

// Accepting is [Module.Lookup] for any of the names under which a caller can set a variable.
func (m *Module) Accepting(name string) *Variable {
	if v := m.variable(name); v != nil || m.resolved {
		return v
	}
	// A call transforms a variable only if no other call simply inherits it.
	for _, transformed := range []bool{false, true} {
		for _, c := range m.Calls {
			provides := func(baseName string) bool {
				argument := c.Arguments[baseName]
				return c.Variables.Selects(baseName) && (argument != nil) == transformed &&
					(!transformed || m.reads(argument.Expr, name) || m.reads(argument.Expr, c.VariableName(baseName)))
			}
			baseName, ok := c.baseName(name)
			if !ok || !provides(c.inBase(baseName)) {
				continue
			}
			if c.Base == nil && c.LoadBase != nil {
				c.LoadBase()
			}
			if c.Base == nil {
				continue
			}
			// Only the base can tell whether the call sets the variable, or leaves it out, under another name.
			if base := c.Base.Accepting(baseName); base != nil {
				if v := c.variableFor(base); provides(base.Name) && slices.Contains(v.Names(), name) {
					return v
				}
			}
		}
	}
	return nil
}

// variable is [Module.Accepting] for the variables that the module has so far.
func (m *Module) variable(name string) *Variable {
	return cmp.Or(m.Variables[name], m.byOtherName[name])
}

// baseName returns the base's name for what would be a variable of the wrapper.
func (c *Call) baseName(name string) (string, bool) {
	for _, baseName := range sorted.Keys(c.RefinedVariables) {
		if c.Inherits.VariableName(baseName) == name || c.RefinedVariables[baseName].PreviousNames.Lists(name) {
			return baseName, true
		}
	}
	baseName, ok := strings.CutPrefix(name, c.Prefix.Value)
	return baseName, ok && c.Inherits.VariableName(baseName) == name
}

// Forwarder returns the wrapper's variable whose value the call hands to this
// variable of the base, or nil if the call sets it or leaves it out.
func (c *Call) Forwarder(baseName string) *Variable {
	if c.Arguments[baseName] != nil {
		return nil
	}
	base := c.Base.Lookup(baseName)
	if base == nil {
		return nil
	}
	if c.name(base); c.Arguments[baseName] != nil || !c.Variables.Selects(baseName) {
		return nil
	}
	return c.variableFor(base)
}

// IsPassedThrough reports whether the wrapper neither refines nor transforms
// this inherited variable.
func (v *Variable) IsPassedThrough() bool {
	return v.Call.RefinedVariables[v.Base.Name] == nil && v.Call.Arguments[v.Base.Name] == nil
}

// TooEarly is the error for a variable that a wrapper does not declare, when it
// is read before the bases are installed.
func TooEarly(name string, reader string, subject hcl.Range) *hcl.Diagnostic {
	return report.Error(subject, "Variable not available yet", fmt.Sprintf(
		"This module does not declare var.%s, and %s is evaluated before its bases are installed, so it cannot read an inherited variable.\n\n"+
			"Declare it with a variable %q block. If a base has it too, pass it on in the module block:\n    %s = var.%s",
		name, reader, name, name, name))
}
