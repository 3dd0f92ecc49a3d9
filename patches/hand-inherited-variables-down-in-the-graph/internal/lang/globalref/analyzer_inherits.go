// SPDX-License-Identifier: MPL-2.0

package globalref

import (
	"slices"

	"github.com/opentofu/opentofu/internal/addrs"
)

// metaReferencesDefaults returns what an inherited variable's defaults read, so
// that a plan shows the drift of a resource that reaches the base through one.
func (a *Analyzer) metaReferencesDefaults(module addrs.ModuleInstance, addr addrs.InputVariable) []Reference {
	cfg := a.ModuleConfig(module)
	if cfg == nil {
		return nil
	}
	refs := absoluteRefs(module, cfg.Variables[addr.Name].ComputedDefaultReferences())
	for _, revealed := range cfg.Variables[addr.Name].RevealedDefaults() {
		refs = append(refs, absoluteRefs(slices.Concat(module, revealed.Calls.UnkeyedInstanceShim()), revealed.Refs)...)
	}
	return refs
}
