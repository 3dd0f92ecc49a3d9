package inherit

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/report"
	"nigari/internal/sorted"
)

// Lookup returns the variable of this name, or nil. It works before the module
// is resolved, because a base's source, version and provider for_each are
// evaluated while that base loads. It may load another base to find out.
func (m *Module) Lookup(name string) *Variable {
	if v := m.Variables[name]; v != nil || m.resolved {
		return v
	}
	// A call transforms a variable only if no other call simply inherits it.
	for _, transformed := range []bool{false, true} {
		for _, c := range m.Calls {
			baseName, ok := c.baseName(name)
			if !ok || !c.Variables.Selects(baseName) {
				continue
			}
			if argument := c.Arguments[baseName]; (argument != nil) != transformed || transformed && !m.reads(argument.Expr, name) {
				continue
			}
			if c.Base == nil && c.LoadBase != nil {
				c.LoadBase()
			}
			if c.Base == nil {
				continue
			}
			if base := c.Base.Lookup(baseName); base != nil {
				return c.derive(base)
			}
		}
	}
	return nil
}

// baseName returns the base's name for what would be a variable of the wrapper.
func (c *Call) baseName(name string) (string, bool) {
	for _, baseName := range sorted.Keys(c.RefinedVariables) {
		if c.VariableName(baseName) == name {
			return baseName, true
		}
	}
	baseName, ok := strings.CutPrefix(name, c.Prefix.Value)
	return baseName, ok && c.VariableName(baseName) == name
}

// Forwarder returns the wrapper's variable whose value the call hands to this
// variable of the base, or nil if the call sets it or leaves it out.
func (c *Call) Forwarder(baseName string) *Variable {
	if c.Arguments[baseName] != nil || !c.Variables.Selects(baseName) {
		return nil
	}
	if base := c.Base.Lookup(baseName); base != nil {
		return c.derive(base)
	}
	return nil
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
