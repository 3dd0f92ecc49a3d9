// SPDX-License-Identifier: MPL-2.0

package plans

import (
	"slices"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/states"
)

// resourceIndex finds changes in Changes.Resources.
type resourceIndex struct {
	byInstance map[string][]*ResourceInstanceChangeSrc // in the order in which they were added
	byResource map[string]*resourceChanges
	places     map[*ResourceInstanceChangeSrc]*places

	// pending counts the pending changes of each resource in the configuration, in all instances of its module.
	pending map[string]int

	size int
}

// places are the positions of a change in Changes.Resources and among those of its resource.
type places struct {
	inPlan, inResource int
}

// resourceChanges are those of a resource in one instance of its module.
type resourceChanges struct {
	all     []*ResourceInstanceChangeSrc
	pending int    // how many of them do something to a current object
	version uint64 // how many have been added or removed
}

// indexed returns the index, after adding what was appended since its last use.
// The caller holds the lock, here and below.
func (cs *ChangesSync) indexed() *resourceIndex {
	index := &cs.resources
	if index.byInstance == nil || index.size > len(cs.changes.Resources) {
		*index = resourceIndex{
			byInstance: map[string][]*ResourceInstanceChangeSrc{},
			byResource: map[string]*resourceChanges{},
			places:     map[*ResourceInstanceChangeSrc]*places{},
			pending:    map[string]int{},
		}
	}
	for ; index.size < len(cs.changes.Resources); index.size++ {
		change := cs.changes.Resources[index.size]
		instance, resource := change.Addr.String(), index.count(change, +1)
		index.places[change] = &places{inPlan: index.size, inResource: len(resource.all)}
		index.byInstance[instance], resource.all = append(index.byInstance[instance], change), append(resource.all, change)
	}
	return index
}

// count notes that a change comes or goes, and returns the entry of its resource.
func (index *resourceIndex) count(change *ResourceInstanceChangeSrc, by int) *resourceChanges {
	key := change.Addr.ContainingResource().String()
	resource := index.byResource[key]
	if resource == nil {
		resource = &resourceChanges{}
		index.byResource[key] = resource
	}
	if change.Action != NoOp && change.DeposedKey == states.NotDeposed {
		resource.pending += by
		index.pending[change.Addr.ConfigResource().String()] += by
	}
	resource.version++
	return resource
}

func (cs *ChangesSync) changesOf(addr addrs.AbsResource) resourceChanges {
	if resource := cs.indexed().byResource[addr.String()]; resource != nil {
		return *resource
	}
	return resourceChanges{}
}

// ofInstance and ofResource return the few changes that upstream's scans can match.
func (cs *ChangesSync) ofInstance(addr addrs.AbsResourceInstance) *Changes {
	return &Changes{Resources: cs.indexed().byInstance[addr.String()]}
}

func (cs *ChangesSync) ofResource(addr addrs.AbsResource) *Changes {
	return &Changes{Resources: cs.changesOf(addr).all}
}

// removeResource fills each gap with the last change. Their order means nothing, as it is that in which parallel nodes finished.
func (cs *ChangesSync) removeResource(addr addrs.AbsResourceInstance, key states.DeposedKey) {
	change := cs.ofInstance(addr).ResourceInstanceDeposed(addr, key)
	if change == nil {
		return
	}
	index, instance := &cs.resources, addr.String()
	fill := func(all []*ResourceInstanceChangeSrc, place func(*places) *int) []*ResourceInstanceChangeSrc {
		gap, last := *place(index.places[change]), all[len(all)-1]
		all[gap], *place(index.places[last]) = last, gap
		return all[:len(all)-1]
	}
	resource := index.count(change, -1)
	resource.all = fill(resource.all, func(p *places) *int { return &p.inResource })
	cs.changes.Resources = fill(cs.changes.Resources, func(p *places) *int { return &p.inPlan })
	index.byInstance[instance] = slices.DeleteFunc(index.byInstance[instance], func(c *ResourceInstanceChangeSrc) bool { return c == change })
	delete(index.places, change)
	index.size--
}

// ResourceVersion returns a number that is the same only for as long as the resource's changes are.
func (cs *ChangesSync) ResourceVersion(addr addrs.AbsResource) uint64 {
	cs.lock.Lock()
	defer cs.lock.Unlock()
	return cs.changesOf(addr).version
}

// HasPendingChanges reports whether anything is planned for a current object of a resource.
// If the one who asks is in an instance of the resource's own module, only that instance counts.
func (cs *ChangesSync) HasPendingChanges(addr addrs.ConfigResource, from addrs.ModuleInstance) bool {
	cs.lock.Lock()
	defer cs.lock.Unlock()
	if from.IsForModule(addr.Module) {
		return cs.changesOf(addr.Absolute(from)).pending > 0
	}
	return cs.indexed().pending[addr.String()] > 0
}
