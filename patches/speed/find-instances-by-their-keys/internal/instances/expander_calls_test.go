// SPDX-License-Identifier: MPL-2.0

package instances

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
)

func TestOnlyTheInstancesOfTheNamedCallAreFound(t *testing.T) {
	e, root := NewExpander(), addrs.RootModuleInstance
	e.SetModuleCount(root, addrs.ModuleCall{Name: "counted"}, 2)
	e.SetModuleCount(root, addrs.ModuleCall{Name: "none"}, 0)
	e.SetModuleForEach(root, addrs.ModuleCall{Name: "each"}, map[string]cty.Value{"b": cty.True, "a": cty.True})
	for _, call := range []string{"counted", "each"} {
		for _, parent := range e.ExpandModule(addrs.Module{call}) {
			e.SetModuleSingle(parent, addrs.ModuleCall{Name: "inner"})
		}
	}
	for call, want := range map[string][]string{
		"counted": {"module.counted[0].module.inner", "module.counted[1].module.inner"},
		"each":    {`module.each["a"].module.inner`, `module.each["b"].module.inner`},
		"none":    nil,
	} {
		var got []string
		for _, instance := range e.ExpandModule(addrs.Module{call, "inner"}) {
			got = append(got, instance.String())
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}
