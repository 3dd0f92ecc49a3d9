// SPDX-License-Identifier: MPL-2.0

package refactoring

import (
	"slices"

	"nigari/configs/moves"

	"github.com/hashicorp/hcl/v2"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/plans"
	"github.com/opentofu/opentofu/internal/states"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// ExplainLayers goes over a finished plan. It corrects the reason for destroying
// an adopted object, and warns if objects are lost to a change of layers.
func ExplainLayers(cfg *configs.Config, state *states.State, plan *plans.Changes) tfdiags.Diagnostics {
	hasWrapper := cfg.HasWrapper()
	if hasWrapper {
		blameRemovedBlocks(cfg, plan)
	}
	does := map[moves.Action]bool{}
	for _, change := range plan.Resources {
		does[actionOf(change.Action)] = true
	}
	// There is nothing to explain unless the plan destroys something, or a wrapper's plan
	// creates one object while it does something else to another.
	if !does[moves.Destroy] && (!hasWrapper || !does[moves.Create] || len(does) == 1) {
		return nil
	}

	var changes []*moves.Change
	for _, change := range plan.Resources {
		if resource := change.Addr.Resource; resource.Resource.Mode == addrs.ManagedResourceMode && change.DeposedKey == states.NotDeposed {
			changes = append(changes, &moves.Change{
				Module: pathOf(change.Addr.Module), Resource: resource.Resource.String(), Key: keyText(resource.Key),
				Action: actionOf(change.Action), Before: pathOf(change.PrevRunAddr.Module),
			})
		}
	}
	var inState []moves.Path
	for _, module := range state.Modules {
		inState = append(inState, pathOf(module.Addr))
	}
	if warning := moves.Advise(describeModule(cfg, true), changes, inState); warning != nil {
		return tfdiags.Diagnostics{}.Append(warning)
	}
	return nil
}

// blameRemovedBlocks gives an adopted object in a removed block the reason that it
// has on a direct call. OpenTofu takes it for one that a moved block has misplaced.
func blameRemovedBlocks(cfg *configs.Config, plan *plans.Changes) {
	removed := findRemoveStatements(cfg, nil)
	for _, change := range plan.Resources {
		if change.ActionReason == plans.ResourceInstanceDeleteBecauseNoMoveTarget && len(change.Addr.Module) > len(change.PrevRunAddr.Module) &&
			slices.ContainsFunc(removed, func(s *RemoveStatement) bool { return s.From.TargetContains(change.Addr) }) {
			change.ActionReason = plans.ResourceInstanceDeleteBecauseNoResourceConfig
		}
	}
}

func actionOf(action plans.Action) moves.Action {
	switch {
	case action == plans.Create:
		return moves.Create
	case action == plans.Delete:
		return moves.Destroy
	case action == plans.Update:
		return moves.Update
	case action.IsReplace():
		return moves.Replace
	}
	return moves.Keep
}

func pathOf(module addrs.ModuleInstance) moves.Path {
	path := make(moves.Path, len(module))
	for i, step := range module {
		path[i] = moves.Step{Name: step.Name, Key: keyText(step.InstanceKey)}
	}
	return path
}

func keyText(key addrs.InstanceKey) string {
	if key == addrs.NoKey {
		return ""
	}
	return key.String()
}

func describeModule(cfg *configs.Config, local bool) *moves.Module {
	m := &moves.Module{Dir: cfg.Module.SourceDir, Local: local, Children: map[string]*moves.Module{}, Resources: map[string]hcl.Range{}}
	for name, resource := range cfg.Module.ManagedResources {
		m.Resources[name] = resource.DeclRange
	}
	for _, block := range cfg.Module.Moved {
		m.MovedTo = append(m.MovedTo, block.To.String())
	}
	m.Withheld = moves.Withheld(layer{cfg})
	for name, childCfg := range cfg.Children {
		call := cfg.Module.ModuleCalls[name]
		child := describeModule(childCfg, local && !call.EntersNewPackage())
		child.CallRange, child.Inherited = call.DeclRange, call.Inherits != nil
		switch {
		case call.Count != nil:
			child.Keys = moves.IntKeys
		case call.ForEach != nil:
			child.Keys, child.ConstantKeys = moves.StringKeys, len(call.ForEach.Variables()) == 0
		}
		m.Children[name] = child
	}
	return m
}
