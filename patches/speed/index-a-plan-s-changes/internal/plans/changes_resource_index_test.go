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
	changes := NewChanges()
	sync := changes.SyncWrapper()
	for range 5000 {
		module := []addrs.ModuleInstance{nil, addrs.RootModuleInstance.Child("m", key())}[r.IntN(2)]
		addr := module.ResourceInstance([]addrs.ResourceMode{addrs.ManagedResourceMode, addrs.DataResourceMode}[r.IntN(2)], "t", "n", key())
		deposed := []states.DeposedKey{states.NotDeposed, "00000001"}[r.IntN(2)]
		if r.IntN(5) < 2 {
			sync.AppendResourceInstanceChange(&ResourceInstanceChangeSrc{Addr: addr, DeposedKey: deposed})
		} else {
			first := changes.ResourceInstanceDeposed(addr, deposed)
			want := slices.DeleteFunc(slices.Clone(changes.Resources), func(c *ResourceInstanceChangeSrc) bool { return c == first })
			if sync.RemoveResourceInstanceChange(addr, deposed); !slices.Equal(changes.Resources, want) {
				t.Fatalf("removing %s left the wrong changes", addr)
			}
		}
		if sync.ofInstance(addr).ResourceInstance(addr) != changes.ResourceInstance(addr) {
			t.Fatalf("a wrong change for %s", addr)
		}
		if resource := addr.ConfigResource(); !slices.Equal(sync.ofResource(resource).InstancesForConfigResource(resource), changes.InstancesForConfigResource(resource)) {
			t.Fatalf("wrong changes for %s", resource)
		}
	}
}
