// SPDX-License-Identifier: MPL-2.0

package states

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
)

func TestIndexedOutputsAreThoseOfAScan(t *testing.T) {
	r := rand.New(rand.NewPCG(20, 20))
	module := func() addrs.ModuleInstance {
		addr := addrs.RootModuleInstance
		for range 1 + r.IntN(2) {
			addr = addr.Child([]string{"a", "b"}[r.IntN(2)], addrs.IntKey(r.IntN(2)))
		}
		return addr
	}
	names := func(outputs []*OutputValue) (found []string) {
		for _, output := range outputs {
			found = append(found, output.Addr.String())
		}
		slices.Sort(found)
		return found
	}
	state := NewState()
	synced := state.SyncWrapper()
	for range 3000 {
		output := module().OutputValue([]string{"x", "y"}[r.IntN(2)])
		switch r.IntN(6) {
		case 0, 1, 2:
			synced.SetOutputValue(output, cty.True, false, "")
		case 3:
			synced.RemoveOutputValue(output)
		case 4:
			synced.RemoveModule(output.Module)
		default:
			synced.Lock().EnsureModule(output.Module).SetOutputValue("z", cty.True, false, "")
			synced.Unlock()
		}
		parent, call := module().Call()
		if diff := cmp.Diff(names(state.ModuleOutputs(parent, call)), names(synced.ModuleOutputs(parent, call))); diff != "" {
			t.Fatal(diff)
		}
	}
}
