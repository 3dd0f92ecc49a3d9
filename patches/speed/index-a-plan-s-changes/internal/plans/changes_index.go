// SPDX-License-Identifier: MPL-2.0

package plans

import (
	"slices"

	"github.com/opentofu/opentofu/internal/addrs"
)

// outputIndex finds the positions of changes in Changes.Outputs.
type outputIndex struct {
	byCall map[callKey]callOutputs
	size   int
}

// callKey is a module call in one instance of its parent. It is zero for the root.
type callKey struct {
	parent, name string
}

// callOutputs holds the positions for each instance of a call, by the output's name.
type callOutputs map[addrs.InstanceKey]map[string][]int

func keysOf(module addrs.ModuleInstance) (callKey, addrs.InstanceKey) {
	if module.IsRoot() {
		return callKey{}, addrs.NoKey
	}
	parent, call := module.CallInstance()
	return callKey{parent.String(), call.Call.Name}, call.Key
}

// outputs returns the index, after adding what was appended since its last use.
// The caller holds the lock.
func (cs *ChangesSync) outputs() map[callKey]callOutputs {
	index := &cs.index
	if index.byCall == nil || index.size > len(cs.changes.Outputs) {
		*index = outputIndex{byCall: map[callKey]callOutputs{}}
	}
	for ; index.size < len(cs.changes.Outputs); index.size++ {
		addr := cs.changes.Outputs[index.size].Addr
		call, key := keysOf(addr.Module)
		if index.byCall[call] == nil {
			index.byCall[call] = callOutputs{}
		}
		if index.byCall[call][key] == nil {
			index.byCall[call][key] = map[string][]int{}
		}
		byName := index.byCall[call][key]
		byName[addr.OutputValue.Name] = append(byName[addr.OutputValue.Name], index.size)
	}
	return index.byCall
}

func (cs *ChangesSync) outputsOf(module addrs.ModuleInstance) map[string][]int {
	call, key := keysOf(module)
	return cs.outputs()[call][key]
}

func (cs *ChangesSync) outputValue(addr addrs.AbsOutputValue) *OutputChangeSrc {
	if positions := cs.outputsOf(addr.Module)[addr.OutputValue.Name]; len(positions) > 0 {
		return cs.changes.Outputs[positions[0]]
	}
	return nil
}

func (cs *ChangesSync) outputValues(parent addrs.ModuleInstance, module addrs.ModuleCall) []*OutputChangeSrc {
	var found []*OutputChangeSrc
	for _, byName := range cs.outputs()[callKey{parent.String(), module.Name}] {
		for _, positions := range byName {
			found = cs.appendOutputs(found, positions)
		}
	}
	return found
}

// GetOutputChangesNamed is GetOutputChanges for one output of every instance.
func (cs *ChangesSync) GetOutputChangesNamed(parent addrs.ModuleInstance, module addrs.ModuleCall, name string) []*OutputChangeSrc {
	cs.lock.Lock()
	defer cs.lock.Unlock()
	var found []*OutputChangeSrc
	for _, byName := range cs.outputs()[callKey{parent.String(), module.Name}] {
		found = cs.appendOutputs(found, byName[name])
	}
	return found
}

func (cs *ChangesSync) appendOutputs(found []*OutputChangeSrc, positions []int) []*OutputChangeSrc {
	for _, position := range positions {
		found = append(found, cs.changes.Outputs[position])
	}
	return found
}

// removeOutput fills the gap with the last change. Their order means nothing,
// as it is that in which parallel nodes finished.
func (cs *ChangesSync) removeOutput(addr addrs.AbsOutputValue) {
	byName := cs.outputsOf(addr.Module)
	positions := byName[addr.OutputValue.Name]
	if len(positions) == 0 {
		return
	}
	byName[addr.OutputValue.Name] = positions[1:]

	all, gap := cs.changes.Outputs, positions[0]
	last := len(all) - 1
	if gap != last {
		moved := cs.outputsOf(all[last].Addr.Module)[all[last].Addr.OutputValue.Name]
		moved[slices.Index(moved, last)], all[gap] = gap, all[last]
	}
	cs.changes.Outputs, cs.index.size = all[:last], last
}
