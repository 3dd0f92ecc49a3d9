// SPDX-License-Identifier: MPL-2.0

package states

import (
	"sync"

	"github.com/opentofu/opentofu/internal/addrs"
)

// callIndex holds, for each module call, the keys in State.Modules of those of
// its instances that have or had outputs.
type callIndex struct {
	mu        sync.Mutex // for readers, who share the state's lock
	instances map[callKey]map[string]struct{}
}

type callKey struct {
	parent, name string
}

// note is called with the state's write lock, before a module gains an output.
func (x *callIndex) note(module *Module) {
	if x.instances != nil && len(module.OutputValues) == 0 {
		x.add(module.Addr)
	}
}

func (x *callIndex) add(addr addrs.ModuleInstance) {
	if addr.IsRoot() {
		return
	}
	parent, call := addr.Call()
	key := callKey{parent.String(), call.Name}
	if x.instances[key] == nil {
		x.instances[key] = map[string]struct{}{}
	}
	x.instances[key][addr.String()] = struct{}{}
}

// moduleOutputs is State.ModuleOutputs without a scan of every module.
func (x *callIndex) moduleOutputs(state *State, parent addrs.ModuleInstance, call addrs.ModuleCall) []*OutputValue {
	var outputs []*OutputValue
	for _, module := range x.modules(state, parent, call) {
		for _, output := range module.OutputValues {
			outputs = append(outputs, output)
		}
	}
	return outputs
}

// ModuleOutputsNamed is ModuleOutputs for one output of every instance.
func (s *SyncState) ModuleOutputsNamed(parent addrs.ModuleInstance, call addrs.ModuleCall, name string) []*OutputValue {
	s.lock.RLock()
	defer s.lock.RUnlock()
	var outputs []*OutputValue
	for _, module := range s.calls.modules(s.state, parent, call) {
		if output := module.OutputValues[name]; output != nil {
			outputs = append(outputs, output.DeepCopy())
		}
	}
	return outputs
}

func (x *callIndex) modules(state *State, parent addrs.ModuleInstance, call addrs.ModuleCall) []*Module {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.instances == nil {
		x.instances = map[callKey]map[string]struct{}{}
		for _, module := range state.Modules {
			x.add(module.Addr)
		}
	}
	var modules []*Module
	for key := range x.instances[callKey{parent.String(), call.Name}] {
		if module := state.Modules[key]; module != nil {
			modules = append(modules, module)
		}
	}
	return modules
}
