// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"context"
	"maps"
	"slices"

	"nigari/configs/block"
	"nigari/configs/report"
	"nigari/experiments"

	"github.com/hashicorp/hcl/v2"
)

// resolveInherits gives a wrapper its inherited variables and outputs, and checks a module's calls. It runs
// once the module's children are loaded, and takes the diagnostics of loading them. If those hold an
// error it adds none, since any that it found could follow from a base that is missing or incomplete.
func (c *Config) resolveInherits(ctx context.Context, children map[string]*Config, diags hcl.Diagnostics) hcl.Diagnostics {
	m := c.Module
	incomplete, withFlags := diags.HasErrors() || len(children) < len(m.ModuleCalls), len(m.ActiveExperiments) > 0
	var moreDiags hcl.Diagnostics
	for _, name := range slices.Sorted(maps.Keys(children)) {
		child := children[name].Module
		moreDiags = moreDiags.Extend(m.checkArguments(m.ModuleCalls[name], child)).Extend(bindPreviousNames(m.ModuleCalls[name], children[name]))
		incomplete = incomplete || (child.Inheritance != nil && child.Inheritance.broken)
		withFlags = withFlags || len(child.ActiveExperiments) > 0
	}
	if len(m.InheritingCalls()) > 0 {
		moreDiags = moreDiags.Extend(m.inherit(ctx, c.actsAsRoot()))
		moreDiags = moreDiags.Extend(m.inheritProviderAliases())
		c.inheritProviderNames()
	}
	if m.Inheritance != nil {
		c.recordSecrets()
		if undecoded := m.Inheritance.undecoded; undecoded.HasErrors() {
			diags, incomplete = undecoded.Extend(diags), true
		}
	}
	if !incomplete {
		diags = diags.Extend(moreDiags)
	}
	if withFlags {
		return report.Cap(diags) // Each call of one wrapper has repeated its errors.
	}
	return diags
}

func (m *Module) checkArguments(call *ModuleCall, callee *Module) hcl.Diagnostics {
	if call.Config == nil { // as in "tofu init -from-module"
		return nil
	}
	var diags hcl.Diagnostics
	if callee.Variables["inherits"] == nil {
		diags = block.RefuseArgument(call.Config, m.Enables(experiments.ModuleInherits))
	}
	if len(diags) == 0 && len(m.ActiveExperiments) == 0 && callee.Inheritance == nil {
		return nil
	}
	callee.Interface().RecordArguments(&Secrets, m.locals(), call.Config)
	if call.ForEach != nil {
		arguments, _ := call.Config.JustAttributes()
		for name, argument := range arguments {
			callee.Interface().RecordForEach(&Secrets, m.locals(), call.ForEach, name, argument.Expr)
		}
	}
	return diags.Extend(callee.Interface().CheckArguments(call.Config))
}

// recordSecrets notes where the module writes values for the secret variables of its bases, now that those are loaded.
func (c *Config) recordSecrets() {
	view := c.Module.Interface()
	if len(view.Calls) > 0 {
		view.RecordSecrets(&Secrets)
	}
	if !c.actsAsRoot() {
		return
	}
	view.RecordRoot(&Secrets)
	for _, file := range c.Root.Module.Tests {
		values := []map[string]hcl.Expression{file.Variables}
		for _, run := range file.Runs {
			values = append(values, run.Variables)
		}
		for _, each := range values {
			for name, expr := range each {
				Secrets.RecordValue(name, expr)
			}
		}
	}
}

// inherit adds the inherited variables and outputs to a wrapper.
func (m *Module) inherit(ctx context.Context, root bool) hcl.Diagnostics {
	wrapper := m.Interface()
	diags := wrapper.Resolve(root, reservedVariableNames())
	for _, call := range wrapper.Calls {
		call.LoadBase = nil
		m.ModuleCalls[call.Name].Config = call.Body()
	}
	for _, name := range slices.Sorted(maps.Keys(wrapper.Variables)) {
		if v := wrapper.Variables[name]; v.Base != nil {
			m.Variables[name] = m.inheritedVariable(v)
			diags = diags.Extend(m.Variables[name].decodeAddedRules())
		}
	}
	diags = m.allowCrossReferences(diags)
	for name, o := range wrapper.Outputs {
		if o.Base != nil {
			m.Outputs[name] = inheritedOutput(o, root)
		}
	}
	if !diags.HasErrors() && m.StaticEvaluator != nil {
		for _, pc := range m.ProviderConfigs {
			diags = diags.Extend(pc.decodeStaticFields(ctx, m.StaticEvaluator))
		}
	}
	return diags
}

func reservedVariableNames() []string {
	var names []string
	for _, attr := range moduleBlockSchema.Attributes {
		names = append(names, attr.Name)
	}
	for _, nested := range moduleBlockSchema.Blocks {
		names = append(names, nested.Type)
	}
	return names
}
