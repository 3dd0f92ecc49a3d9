// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"maps"
	"slices"

	"nigari/configs/inherit"
	"nigari/configs/report"

	"github.com/hashicorp/hcl/v2"

	"github.com/opentofu/opentofu/internal/lang"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// CheckBlindReads warns of each variable that a wrapper reads while a layer below computes its
// default. The wrapper sees null there, and not the value that the base gets.
func (c *Config) CheckBlindReads() hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, wrapper := range c.wrappers() {
		diags = diags.Extend(wrapper.Module.Interface().CheckBlindReads())
	}
	return report.Cap(diags)
}

// CheckDefaultsAgainstRules is for "tofu validate", once all else is valid. It
// reports the wrappers' constant defaults that break a rule below them. In a
// wrapper that is only called, that is a warning: its callers all set the variable.
func (c *Config) CheckDefaultsAgainstRules(earlier tfdiags.Diagnostics) hcl.Diagnostics {
	if earlier.HasErrors() {
		return nil
	}
	var diags hcl.Diagnostics
	for _, wrapper := range c.wrappers() {
		scope := &lang.Scope{BaseDir: ".", PureOnly: true}
		for _, diag := range wrapper.Module.Interface().CheckDefaultsAgainstRules(scope.Functions()) {
			for below := wrapper; below.Parent != nil; below = below.Parent {
				if !below.IsBase() {
					diag.Severity = hcl.DiagWarning
				}
			}
			diags = diags.Append(diag)
		}
	}
	return report.Cap(diags)
}

// wrappers lists the modules that inherit, in a fixed order.
func (c *Config) wrappers() []*Config {
	if c == nil {
		return nil
	}
	var found []*Config
	if len(c.Module.InheritingCalls()) > 0 {
		found = append(found, c)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Children)) {
		found = append(found, c.Children[name].wrappers()...)
	}
	return found
}

// HasWrapper reports whether this module or one below it inherits.
func (c *Config) HasWrapper() bool {
	return len(c.wrappers()) > 0
}

// IsBase reports whether the call of this module has an inherits block.
func (c *Config) IsBase() bool {
	return c.Parent != nil && slices.ContainsFunc(c.Parent.Module.InheritingCalls(), func(call *inherit.Call) bool { return call.Name == c.Path[len(c.Path)-1] })
}

// RequiredBy returns a paragraph on the wrapper that has made the variable required, if one has.
func (v *Variable) RequiredBy() string {
	if v.Inherited == nil {
		return ""
	}
	return v.Inherited.Layer().RequiredBy()
}

// RefuseTestVariables tells a run block what it would tell a caller who sets a
// variable that the wrapper fixes. OpenTofu ignores a name that a module lacks.
func (m *Module) RefuseTestVariables(run *TestRun) hcl.Diagnostics {
	if len(m.InheritingCalls()) == 0 {
		return nil
	}
	diags := m.acceptPreviousNames(run)
	for _, name := range slices.Sorted(maps.Keys(run.Variables)) {
		if diag := m.Interface().RefuseTestValue(name); diag != nil {
			diag.Subject = run.Variables[name].Range().Ptr()
			diags = diags.Append(diag)
		}
	}
	return diags
}
