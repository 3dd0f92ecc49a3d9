// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"testing"

	"github.com/opentofu/opentofu/internal/addrs"
)

func TestAddressesAreGroupedByTheirKeys(t *testing.T) {
	groups := byInstanceKey([]addrs.AbsResourceInstance{
		mustResourceInstanceAddr("module.m[0].a.b[0]"), mustResourceInstanceAddr("module.m[1].a.b[0]"),
		mustResourceInstanceAddr(`a.b["0"]`), mustResourceInstanceAddr("a.b"),
	})
	for key, want := range map[addrs.InstanceKey]int{addrs.IntKey(0): 2, addrs.StringKey("0"): 1, addrs.NoKey: 1, addrs.IntKey(1): 0} {
		if len(groups[key]) != want {
			t.Errorf("the key %v has %v", key, groups[key])
		}
	}
}
