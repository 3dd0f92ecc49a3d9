// SPDX-License-Identifier: MPL-2.0

package states

import (
	"sync"

	"github.com/opentofu/opentofu/internal/addrs"
)

// watchedLock is the state's lock. It ends the version of each resource that a writer may have changed.
// That is every resource, unless the writer has named one or none. So a writer that says nothing is safe.
type watchedLock struct {
	sync.RWMutex
	versions map[resourceKey]uint64 // of the resources that somebody has asked about
	latest   uint64
}

type resourceKey struct {
	module   string
	resource addrs.Resource
}

func (l *watchedLock) Lock() {
	l.RWMutex.Lock()
	l.versions = nil
}

func (l *watchedLock) lockFor(addr addrs.AbsResource) {
	l.RWMutex.Lock()
	if len(l.versions) > 0 {
		delete(l.versions, resourceKey{addr.Module.String(), addr.Resource})
	}
}

func (l *watchedLock) lockForNoResource() {
	l.RWMutex.Lock()
}

// ResourceVersion returns a number that is the same only for as long as the resource's state is.
func (s *SyncState) ResourceVersion(addr addrs.AbsResource) uint64 {
	key := resourceKey{addr.Module.String(), addr.Resource}
	s.lock.lockForNoResource()
	defer s.lock.Unlock()
	if s.lock.versions == nil {
		s.lock.versions = map[resourceKey]uint64{}
	}
	if s.lock.versions[key] == 0 {
		s.lock.latest++
		s.lock.versions[key] = s.lock.latest
	}
	return s.lock.versions[key]
}

// LockToRead is Lock for a caller that changes nothing, so that all that is known about the state still holds.
func (s *SyncState) LockToRead() *State {
	s.lock.lockForNoResource()
	return s.state
}
