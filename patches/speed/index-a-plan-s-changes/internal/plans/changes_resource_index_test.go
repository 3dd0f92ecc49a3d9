// SPDX-License-Identifier: MPL-2.0

package plans

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/states"
)

func TestResourceIndexAgreesWithAScan(t *testing.T) {
	r := rand.New(rand.NewPCG(15, 15))
	key := func() addrs.InstanceKey {
		return []addrs.InstanceKey{addrs.NoKey, addrs.IntKey(0), addrs.StringKey("0")}[r.IntN(3)]
	}
	same := func(a, b []*ResourceInstanceChangeSrc) bool {
		return len(a) == len(b) && !slices.ContainsFunc(b, func(c *ResourceInstanceChangeSrc) bool { return !slices.Contains(a, c) })
	}
	changes := NewChanges()
	sync := changes.SyncWrapper()
	for range 5000 {
		module := []addrs.ModuleInstance{nil, addrs.RootModuleInstance.Child("m", key())}[r.IntN(2)]
		addr := module.ResourceInstance([]addrs.ResourceMode{addrs.ManagedResourceMode, addrs.DataResourceMode}[r.IntN(2)], "t", "n", key())
		deposed := []states.DeposedKey{states.NotDeposed, "00000001"}[r.IntN(2)]
		resource := addr.ContainingResource()
		version, size := sync.ResourceVersion(resource), len(changes.Resources)
		if first := changes.ResourceInstanceDeposed(addr, deposed); first == nil && r.IntN(2) == 0 {
			sync.AppendResourceInstanceChange(&ResourceInstanceChangeSrc{
				Addr: addr, DeposedKey: deposed, ChangeSrc: ChangeSrc{Action: []Action{NoOp, Create}[r.IntN(2)]},
			})
		} else {
			want := slices.DeleteFunc(slices.Clone(changes.Resources), func(c *ResourceInstanceChangeSrc) bool { return c == first })
			if sync.RemoveResourceInstanceChange(addr, deposed); !same(changes.Resources, want) {
				t.Fatalf("removing %s left the wrong changes", addr)
			}
		}
		if sync.ofInstance(addr).ResourceInstance(addr) != changes.ResourceInstance(addr) {
			t.Fatalf("a wrong change for %s", addr)
		}
		if !same(sync.ofResource(resource).InstancesForAbsResource(resource), changes.InstancesForAbsResource(resource)) {
			t.Fatalf("wrong changes for %s", resource)
		}
		if (sync.ResourceVersion(resource) == version) != (len(changes.Resources) == size) {
			t.Fatalf("the version of %s does not follow its changes", resource)
		}
		from := []addrs.ModuleInstance{nil, addrs.RootModuleInstance.Child("m", key())}[r.IntN(2)]
		want := slices.ContainsFunc(changes.InstancesForConfigResource(resource.Config()), func(c *ResourceInstanceChangeSrc) bool {
			return c.Action != NoOp && (!c.Addr.Module.IsForModule(from.Module()) || c.Addr.Module.Equal(from))
		})
		if sync.HasPendingChanges(resource.Config(), from) != want {
			t.Fatalf("from %s, that %s has pending changes is %t", from, resource, want)
		}
	}
}
