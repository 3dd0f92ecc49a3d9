// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"context"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/lang"
	"github.com/opentofu/opentofu/internal/plans"
	"github.com/opentofu/opentofu/internal/states"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

var _ lang.ModuleReader = (*evaluationStateData)(nil)

// ReadModule runs GetModule on only the outputs that refs name. If they may
// reach more, it reuses the whole value until one of its outputs changes.
func (d *evaluationStateData) ReadModule(ctx context.Context, call addrs.ModuleCall, refs []*addrs.Reference, complete bool) (cty.Value, tfdiags.Diagnostics) {
	if complete {
		narrow := *d
		if narrow.picked = d.pickOutputs(call, refs); narrow.picked != nil {
			return narrow.GetModule(ctx, call, refs[0].SourceRange)
		}
	}
	values := slotOf[moduleValues](d.Evaluator.store)
	if values == nil {
		return d.GetModule(ctx, call, refs[0].SourceRange)
	}
	entry, _ := values.LoadOrStore(moduleValueKey{d.ModulePath.String(), call}, &moduleValue{})
	cached := entry.(*moduleValue)
	cached.once.Do(func() { cached.val, cached.diags = d.GetModule(ctx, call, refs[0].SourceRange) })
	return cached.val, cached.diags
}

// moduleValues holds a *moduleValue for each moduleValueKey, during one walk.
type moduleValues struct {
	sync.Map
}

type moduleValueKey struct {
	parent string
	call   addrs.ModuleCall
}

type moduleValue struct {
	once  sync.Once
	val   cty.Value
	diags tfdiags.Diagnostics
}

// forgetModuleValue is called after an output has changed. An entry is stored
// before it is computed, so none that could have missed the change survives.
func forgetModuleValue(evalCtx EvalContext, output addrs.AbsOutputValue) {
	if values := slotOf[moduleValues](storeOf(evalCtx)); values != nil && !output.Module.IsRoot() {
		parent, call := output.Module.Call()
		values.Delete(moduleValueKey{parent.String(), call})
	}
}

// pickedOutputs are the outputs of a call that one expression names. GetModule sees them in place of all the outputs.
type pickedOutputs struct {
	configs map[string]*configs.Output
	states  []*states.OutputValue
	changes []*plans.OutputChangeSrc
}

// pickOutputs returns nil unless each of refs names an output that has a value,
// so that whatever can go wrong sees the whole module, as on stock.
func (d *evaluationStateData) pickOutputs(call addrs.ModuleCall, refs []*addrs.Reference) *pickedOutputs {
	parent := d.Evaluator.Config.DescendentForInstance(d.ModulePath)
	if parent == nil || parent.Children[call.Name] == nil {
		return nil
	}
	callConfig, picked := parent.Module.ModuleCalls[call.Name], &pickedOutputs{configs: map[string]*configs.Output{}}
	for _, ref := range refs {
		subject, ok := ref.Subject.(addrs.ModuleCallInstanceOutput)
		config := parent.Children[call.Name].Module.Outputs[subject.Name]
		if !ok || config == nil {
			return nil
		}
		picked.configs[subject.Name] = config
		if !fitsKey(callConfig, subject.Call.Key) {
			if callConfig.Inherits == nil || ref.SourceRange.ToHCL() != callConfig.Inherits.DeclRange {
				return nil
			}
			// An inherited output reads its one output of every instance.
			picked.states = d.Evaluator.State.ModuleOutputsNamed(d.ModulePath, call, subject.Name)
			picked.changes = d.Evaluator.Changes.GetOutputChangesNamed(d.ModulePath, call, subject.Name)
			continue
		}
		addr := subject.AbsOutputValue(d.ModulePath)
		if change := d.Evaluator.Changes.GetOutputChange(addr); change != nil {
			picked.changes = append(picked.changes, change) // It overrides the state.
		} else if state := d.Evaluator.State.OutputValue(addr); state != nil {
			picked.states = append(picked.states, state)
		} else {
			return nil
		}
	}
	return picked
}

func fitsKey(call *configs.ModuleCall, key addrs.InstanceKey) bool {
	switch key.(type) {
	case addrs.IntKey:
		return call.Count != nil
	case addrs.StringKey:
		return call.ForEach != nil
	}
	return call.Count == nil && call.ForEach == nil
}

func (d *evaluationStateData) outputConfigs(module *configs.Module) map[string]*configs.Output {
	if d.picked != nil {
		return d.picked.configs
	}
	return module.Outputs
}

func (d *evaluationStateData) outputStates(call addrs.ModuleCall) []*states.OutputValue {
	if d.picked != nil {
		return d.picked.states
	}
	return d.Evaluator.State.ModuleOutputs(d.ModulePath, call)
}

func (d *evaluationStateData) outputChanges(call addrs.ModuleCall) []*plans.OutputChangeSrc {
	if d.picked != nil {
		return d.picked.changes
	}
	return d.Evaluator.Changes.GetOutputChanges(d.ModulePath, call)
}
