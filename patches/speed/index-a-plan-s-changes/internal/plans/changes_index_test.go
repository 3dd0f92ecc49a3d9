// SPDX-License-Identifier: MPL-2.0

package plans

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/opentofu/opentofu/internal/addrs"
)

func TestOutputIndexAgreesWithAScan(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	changes := NewChanges()
	sync := changes.SyncWrapper()
	for range 5000 {
		var module addrs.ModuleInstance
		for range r.IntN(3) {
			module = module.Child([]string{"a", "b"}[r.IntN(2)], []addrs.InstanceKey{addrs.NoKey, addrs.IntKey(0), addrs.StringKey("0")}[r.IntN(3)])
		}
		addr := module.OutputValue([]string{"x", "y"}[r.IntN(2)])
		if changes.OutputValue(addr) == nil {
			sync.AppendOutputChange(&OutputChangeSrc{Addr: addr})
		} else if size := len(changes.Outputs); r.IntN(2) == 0 {
			if sync.RemoveOutputChange(addr); changes.OutputValue(addr) != nil || len(changes.Outputs) != size-1 {
				t.Fatalf("removing %s left %d of %d", addr, len(changes.Outputs), size)
			}
		}
		if sync.GetOutputChange(addr) != changes.OutputValue(addr) {
			t.Fatalf("a wrong change for %s", addr)
		}
		got, want := sync.GetOutputChanges(module, addrs.ModuleCall{Name: "a"}), changes.OutputValues(module, addrs.ModuleCall{Name: "a"})
		if len(got) != len(want) || slices.ContainsFunc(want, func(c *OutputChangeSrc) bool { return !slices.Contains(got, c) }) {
			t.Fatalf("wrong changes below %s", module)
		}
	}
}
