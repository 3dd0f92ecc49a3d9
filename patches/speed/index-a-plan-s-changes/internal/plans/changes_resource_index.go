// SPDX-License-Identifier: MPL-2.0

package plans

import (
	"slices"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/states"
)

// resourceIndex finds changes in Changes.Resources. Its lists keep their order.
type resourceIndex struct {
	byInstance, byResource map[string][]*ResourceInstanceChangeSrc
	size                   int
}

// indexed returns the index, after adding what was appended since its last use.
// The caller holds the lock, here and below.
func (cs *ChangesSync) indexed() *resourceIndex {
	index := &cs.resources
	if index.byInstance == nil || index.size > len(cs.changes.Resources) {
		*index = resourceIndex{byInstance: map[string][]*ResourceInstanceChangeSrc{}, byResource: map[string][]*ResourceInstanceChangeSrc{}}
	}
	for ; index.size < len(cs.changes.Resources); index.size++ {
		change := cs.changes.Resources[index.size]
		instance, resource := change.Addr.String(), change.Addr.ConfigResource().String()
		index.byInstance[instance] = append(index.byInstance[instance], change)
		index.byResource[resource] = append(index.byResource[resource], change)
	}
	return index
}

// ofInstance and ofResource return the few changes that upstream's scans can match.
func (cs *ChangesSync) ofInstance(addr addrs.AbsResourceInstance) *Changes {
	return &Changes{Resources: cs.indexed().byInstance[addr.String()]}
}

func (cs *ChangesSync) ofResource(addr addrs.ConfigResource) *Changes {
	return &Changes{Resources: cs.indexed().byResource[addr.String()]}
}

func (cs *ChangesSync) removeResource(addr addrs.AbsResourceInstance, key states.DeposedKey) {
	change := cs.ofInstance(addr).ResourceInstanceDeposed(addr, key)
	if change == nil {
		return
	}
	without := func(changes []*ResourceInstanceChangeSrc) []*ResourceInstanceChangeSrc {
		i := slices.Index(changes, change)
		return append(changes[:i], changes[i+1:]...)
	}
	index, instance, resource := &cs.resources, addr.String(), addr.ConfigResource().String()
	index.byInstance[instance], index.byResource[resource] = without(index.byInstance[instance]), without(index.byResource[resource])
	cs.changes.Resources = without(cs.changes.Resources)
	index.size--
}
