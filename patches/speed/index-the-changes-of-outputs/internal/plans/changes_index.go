// SPDX-License-Identifier: MPL-2.0

package plans

import (
	"slices"

	"github.com/opentofu/opentofu/internal/addrs"
)

// outputIndex finds the positions of changes in Changes.Outputs.
type outputIndex struct {
	byCall map[callKey]map[outputKey][]int
	size   int
}

// callKey is a module call in one instance of its parent. It is zero for the root.
type callKey struct {
	parent, name string
}

type outputKey struct {
	instance addrs.InstanceKey
	name     string
}

func keysOf(addr addrs.AbsOutputValue) (callKey, outputKey) {
	if addr.Module.IsRoot() {
		return callKey{}, outputKey{name: addr.OutputValue.Name}
	}
	parent, call := addr.Module.CallInstance()
	return callKey{parent.String(), call.Call.Name}, outputKey{call.Key, addr.OutputValue.Name}
}

// outputs returns the index, after adding what was appended since its last use.
// The caller holds the lock.
func (cs *ChangesSync) outputs() map[callKey]map[outputKey][]int {
	index := &cs.index
	if index.byCall == nil || index.size > len(cs.changes.Outputs) {
		*index = outputIndex{byCall: map[callKey]map[outputKey][]int{}}
	}
	for ; index.size < len(cs.changes.Outputs); index.size++ {
		call, output := keysOf(cs.changes.Outputs[index.size].Addr)
		if index.byCall[call] == nil {
			index.byCall[call] = map[outputKey][]int{}
		}
		index.byCall[call][output] = append(index.byCall[call][output], index.size)
	}
	return index.byCall
}

func (cs *ChangesSync) outputValue(addr addrs.AbsOutputValue) *OutputChangeSrc {
	call, output := keysOf(addr)
	if positions := cs.outputs()[call][output]; len(positions) > 0 {
		return cs.changes.Outputs[positions[0]]
	}
	return nil
}

func (cs *ChangesSync) outputValues(parent addrs.ModuleInstance, module addrs.ModuleCall) []*OutputChangeSrc {
	var found []*OutputChangeSrc
	for _, positions := range cs.outputs()[callKey{parent.String(), module.Name}] {
		for _, position := range positions {
			found = append(found, cs.changes.Outputs[position])
		}
	}
	return found
}

// removeOutput fills the gap with the last change. Their order means nothing,
// as it is that in which parallel nodes finished.
func (cs *ChangesSync) removeOutput(addr addrs.AbsOutputValue) {
	byCall := cs.outputs()
	call, output := keysOf(addr)
	positions := byCall[call][output]
	if len(positions) == 0 {
		return
	}
	byCall[call][output] = positions[1:]

	all, gap := cs.changes.Outputs, positions[0]
	last := len(all) - 1
	if gap != last {
		call, output = keysOf(all[last].Addr)
		moved := byCall[call][output]
		moved[slices.Index(moved, last)], all[gap] = gap, all[last]
	}
	cs.changes.Outputs, cs.index.size = all[:last], last
}
