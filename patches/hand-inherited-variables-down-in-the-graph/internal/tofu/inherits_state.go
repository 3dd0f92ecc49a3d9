// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/states"
)

// wrappersInUse returns the addresses of the wrappers that have objects below them.
// After an apply OpenTofu forgets the outputs of a module without resources. A test
// reads those of a wrapper as it would the base's, so they stay, in memory.
func wrappersInUse(root *configs.Config, state *states.State) map[string]bool {
	inUse := map[string]bool{}
	for _, module := range state.Modules {
		holds := false
		for _, resource := range module.Resources {
			holds = holds || len(resource.Instances) > 0
		}
		for at, i := root, 0; holds && at != nil && i < len(module.Addr); i++ {
			if len(at.Module.InheritingCalls()) > 0 {
				inUse[module.Addr[:i].String()] = true
			}
			at = at.Children[module.Addr[i].Name]
		}
	}
	return inUse
}
