// SPDX-License-Identifier: MPL-2.0

package instances

import (
	"iter"

	"github.com/opentofu/opentofu/internal/addrs"
)

// instancesOf yields the instances of one of the module's calls.
func (m *expanderModule) instancesOf(call string, exp expansion) iter.Seq2[addrs.ModuleInstanceStep, *expanderModule] {
	return func(yield func(addrs.ModuleInstanceStep, *expanderModule) bool) {
		for _, key := range exp.instanceKeys() {
			step := addrs.ModuleInstanceStep{Name: call, InstanceKey: key}
			if !yield(step, m.childInstances[step]) {
				return
			}
		}
	}
}
