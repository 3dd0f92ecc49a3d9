// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"nigari/configs/arguments"
	"nigari/configs/block"
	"nigari/experiments"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// argumentsCall spares upstream's file an import.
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

// staticVariables is the call's Variables, with those that its arguments block sets.
func (m *Module) staticVariables(ctx context.Context, mc *ModuleCall) StaticModuleVariables {
	if mc.Arguments == nil || m.StaticEvaluator == nil {
		return mc.Variables
	}
	written, _ := mc.Config.JustAttributes()
	return func(v *Variable) (cty.Value, hcl.Diagnostics) {
		if written[v.Name] != nil {
			return mc.Variables(v)
		}
		from, diags := m.StaticEvaluator.Evaluate(ctx, mc.Arguments.From, StaticIdentifier{
			Module: m.StaticEvaluator.call.addr.Child(mc.Name), Subject: "var." + v.Name, DeclRange: mc.Arguments.From.Range(),
		})
		if diags.HasErrors() {
			diags[0].Detail += fmt.Sprintf("\n\nAll of from must be known this early, since it may set var.%s. To avoid that, write %[1]s in the module block.", v.Name)
			return cty.DynamicVal, diags
		}
		values, _ := arguments.Merge(from) // A walk reports what is wrong with it.
		if val, set := values.Of(v.Name); set {
			return val, diags
		}
		return mc.Variables(v)
	}
}
