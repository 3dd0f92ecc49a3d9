// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"maps"
	"slices"

	"nigari/configs/arguments"
	"nigari/configs/block"
	"nigari/experiments"

	"github.com/hashicorp/hcl/v2"
)

// argumentsCall is an alias, so that upstream's file can have a field of this type without a new import.
type argumentsCall = arguments.Call

// decodeArguments takes the arguments blocks out of the module's calls.
func (m *Module) decodeArguments() hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, name := range slices.Sorted(maps.Keys(m.ModuleCalls)) {
		mc := m.ModuleCalls[name]
		if !m.Enables(experiments.ModuleArguments) {
			diags = diags.Extend(block.RefuseArguments(mc.Config, true))
			continue
		}
		decoded, remain, moreDiags := block.DecodeArguments(mc.Config)
		if mc.Config, diags = remain, diags.Extend(moreDiags); decoded == nil {
			continue
		}
		view := m.Interface()
		if view.ArgumentBlocks == nil {
			view.ArgumentBlocks = map[string]*block.Arguments{}
		}
		mc.Arguments, view.ArgumentBlocks[name] = &arguments.Call{Arguments: decoded}, decoded
	}
	return diags
}

// bindArguments runs once the module's children are loaded, and so have all their variables.
func (m *Module) bindArguments(children map[string]*Config, diags hcl.Diagnostics) hcl.Diagnostics {
	for _, name := range slices.Sorted(maps.Keys(children)) {
		switch mc, callee := m.ModuleCalls[name], children[name].Module; {
		case mc.Arguments != nil:
			callee.Interface().RecordFrom(&Secrets, m.Interface(), mc.Arguments.From)
			callee.Interface().RecordForEach(&Secrets, m.Interface(), mc.ForEach, "", mc.Arguments.From)
			mc.Config = mc.Arguments.Bind(mc.Config, callee.Interface())
		case mc.Config == nil || diags.HasErrors() || callee.Variables["arguments"] != nil:
		case m.Enables(experiments.ModuleArguments):
			diags = diags.Extend(block.RefuseArgumentsArgument(mc.Config))
		default:
			diags = diags.Extend(block.RefuseArguments(mc.Config, false))
		}
	}
	return diags
}
