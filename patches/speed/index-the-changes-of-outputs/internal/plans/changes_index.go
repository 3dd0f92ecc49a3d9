// SPDX-License-Identifier: MPL-2.0

package plans

import (
	"slices"

	"github.com/opentofu/opentofu/internal/addrs"
)

// outputIndex finds the positions of changes in Changes.Outputs.
type outputIndex struct {
	byCall map[callKey]map[string]positions // by the output's name
	size   int
}

// callKey is a module call in one instance of its parent. It is zero for the root.
type callKey struct {
	parent, name string
}

// positions are those of one output, in each instance of a call.
type positions map[addrs.InstanceKey][]int

func keysOf(addr addrs.AbsOutputValue) (callKey, string, addrs.InstanceKey) {
	if addr.Module.IsRoot() {
		return callKey{}, addr.OutputValue.Name, addrs.NoKey
	}
	parent, call := addr.Module.CallInstance()
	return callKey{parent.String(), call.Call.Name}, addr.OutputValue.Name, call.Key
}

// outputs returns the index, after adding what was appended since its last use.
// The caller holds the lock.
func (cs *ChangesSync) outputs() map[callKey]map[string]positions {
	index := &cs.index
	if index.byCall == nil || index.size > len(cs.changes.Outputs) {
		*index = outputIndex{byCall: map[callKey]map[string]positions{}}
	}
	for ; index.size < len(cs.changes.Outputs); index.size++ {
		call, name, key := keysOf(cs.changes.Outputs[index.size].Addr)
		if index.byCall[call] == nil {
			index.byCall[call] = map[string]positions{}
		}
		if index.byCall[call][name] == nil {
			index.byCall[call][name] = positions{}
		}
		index.byCall[call][name][key] = append(index.byCall[call][name][key], index.size)
	}
	return index.byCall
}

func (cs *ChangesSync) outputValue(addr addrs.AbsOutputValue) *OutputChangeSrc {
	call, name, key := keysOf(addr)
	if found := cs.outputs()[call][name][key]; len(found) > 0 {
		return cs.changes.Outputs[found[0]]
	}
	return nil
}

func (cs *ChangesSync) outputValues(parent addrs.ModuleInstance, module addrs.ModuleCall) []*OutputChangeSrc {
	var found []*OutputChangeSrc
	for _, each := range cs.outputs()[callKey{parent.String(), module.Name}] {
		found = cs.appendOutputs(found, each)
	}
	return found
}

// GetOutputChangesNamed is GetOutputChanges for one output of every instance.
func (cs *ChangesSync) GetOutputChangesNamed(parent addrs.ModuleInstance, module addrs.ModuleCall, name string) []*OutputChangeSrc {
	cs.lock.Lock()
	defer cs.lock.Unlock()
	return cs.appendOutputs(nil, cs.outputs()[callKey{parent.String(), module.Name}][name])
}

func (cs *ChangesSync) appendOutputs(found []*OutputChangeSrc, all positions) []*OutputChangeSrc {
	for _, inInstance := range all {
		for _, position := range inInstance {
			found = append(found, cs.changes.Outputs[position])
		}
	}
	return found
}

// removeOutput fills the gap with the last change. Their order means nothing,
// as it is that in which parallel nodes finished.
func (cs *ChangesSync) removeOutput(addr addrs.AbsOutputValue) {
	byCall := cs.outputs()
	call, name, key := keysOf(addr)
	found := byCall[call][name][key]
	if len(found) == 0 {
		return
	}
	byCall[call][name][key] = found[1:]

	all, gap := cs.changes.Outputs, found[0]
	last := len(all) - 1
	if gap != last {
		call, name, key = keysOf(all[last].Addr)
		moved := byCall[call][name][key]
		moved[slices.Index(moved, last)], all[gap] = gap, all[last]
	}
	cs.changes.Outputs, cs.index.size = all[:last], last
}
