// SPDX-License-Identifier: MPL-2.0

package tofu

import "github.com/opentofu/opentofu/internal/addrs"

// byInstanceKey groups addresses, so that one can be looked for among those with its key.
func byInstanceKey(all []addrs.AbsResourceInstance) map[addrs.InstanceKey][]addrs.AbsResourceInstance {
	groups := make(map[addrs.InstanceKey][]addrs.AbsResourceInstance, len(all))
	for _, addr := range all {
		groups[addr.Resource.Key] = append(groups[addr.Resource.Key], addr)
	}
	return groups
}

// byAddress does the same for the instances of a module.
func byAddress(all []addrs.ModuleInstance) map[string][]addrs.ModuleInstance {
	groups := make(map[string][]addrs.ModuleInstance, len(all))
	for i, addr := range all {
		groups[addr.String()] = all[i : i+1]
	}
	return groups
}
