// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"maps"
	"slices"

	"nigari/configs/inherit"
	"nigari/configs/report"

	"github.com/hashicorp/hcl/v2"

	"github.com/opentofu/opentofu/internal/lang/marks"
)

// This file connects previous_names, and the hints about renamed outputs, which nigari/configs/inherit works out.

// bindPreviousNames puts each argument in the call of a resolved wrapper under its variable's own name.
// A call that inherits does that itself, as it is resolved.
func bindPreviousNames(call *ModuleCall, callee *Config) hcl.Diagnostics {
	if len(callee.Module.InheritingCalls()) == 0 || call.Config == nil {
		return nil
	}
	wrapper := callee.Module.Interface()
	wrapper.MarkDeprecation = func(warning hcl.Diagnostic) *hcl.Diagnostic {
		warning.Extra = marks.DeprecationCause{By: warning.Subject.String(), Message: warning.Detail, IsFromRemoteModule: callee.IsRemoteModule()}
		return &warning
	}
	var diags hcl.Diagnostics
	if call.Inherits == nil {
		call.Config, diags = wrapper.BindArguments(call.Config)
	}
	return diags
}

// CheckPreviousNames warns of each place, in this module or below it, that uses a previous name.
func (c *Config) CheckPreviousNames() hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, wrapper := range c.wrappers() {
		diags = diags.Extend(wrapper.Module.Interface().PreviousNameWarnings())
	}
	for _, caller := range c.callersOfWrappers() {
		diags = diags.Extend(caller.PreviousOutputWarnings())
	}
	return report.Cap(diags)
}

// OutputHints returns what to add to an error at each place that reads an output of a wrapper by a base's name for it.
func (c *Config) OutputHints() map[hcl.Range]string {
	hints := map[hcl.Range]string{}
	for _, caller := range c.callersOfWrappers() {
		maps.Copy(hints, caller.OutputHints())
	}
	return hints
}

func (c *Config) callersOfWrappers() []inherit.Caller {
	var callers []inherit.Caller
	byConfig := map[*Config]map[string]inherit.Called{}
	for _, wrapper := range c.wrappers() {
		if wrapper.actsAsRoot() {
			continue
		}
		parent := wrapper.Parent
		if byConfig[parent] == nil {
			byConfig[parent] = map[string]inherit.Called{}
			callers = append(callers, inherit.Caller{Blocks: parent.Module.blocks, Wrappers: byConfig[parent]})
		}
		call := parent.Module.ModuleCalls[wrapper.Path[len(wrapper.Path)-1]]
		byConfig[parent][call.Name] = inherit.Called{Module: wrapper.Module.Interface(), Repeated: call.Count != nil || call.ForEach != nil}
	}
	return callers
}

// otherNames returns the variables that can be set under more than one name, by each name but their own.
func (m *Module) otherNames() map[string]*Variable {
	if len(m.InheritingCalls()) == 0 {
		return nil
	}
	byName := map[string]*Variable{}
	for _, v := range m.Interface().WithPreviousNames() {
		for _, name := range v.OtherNames() {
			byName[name] = m.Variables[v.Name]
		}
	}
	return byName
}

// VariableNames returns each name under which one of the module's variables can be set.
func (m *Module) VariableNames() []string {
	return slices.AppendSeq(slices.Collect(maps.Keys(m.Variables)), maps.Keys(m.otherNames()))
}

// DeclareOtherNames lets a test's assertions read a variable by any of its names. The test runner restores Variables afterwards.
func (m *Module) DeclareOtherNames() {
	for name, v := range m.otherNames() {
		other := *v
		other.Name, other.Validations = name, nil
		m.Variables[name] = &other
	}
}

// acceptPreviousNames lets a run's expect_failures name a variable by any of its
// names, and warns of each assertion that reads an output by a previous name.
func (m *Module) acceptPreviousNames(run *TestRun) hcl.Diagnostics {
	others := m.otherNames()
	for i, expected := range run.ExpectFailures {
		if name, ok := attributeAfter("var", expected); ok && others[name.Name] != nil {
			name.Name = others[name.Name].Name
			run.ExpectFailures[i] = slices.Concat(expected[:1], hcl.Traversal{name}, expected[2:])
		}
	}
	var diags hcl.Diagnostics
	for _, rule := range run.CheckRules {
		for _, read := range rule.Condition.Variables() {
			name, _ := attributeAfter("output", read)
			if warning := m.Interface().Outputs[name.Name].PreviousNameWarning(name.SrcRange); warning != nil {
				diags = diags.Append(warning)
			}
		}
	}
	return diags
}

func attributeAfter(root string, traversal hcl.Traversal) (hcl.TraverseAttr, bool) {
	if len(traversal) < 2 || traversal.RootName() != root {
		return hcl.TraverseAttr{}, false
	}
	name, ok := traversal[1].(hcl.TraverseAttr)
	return name, ok
}
