// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"fmt"
	"maps"
	"slices"

	"nigari/configs/inherit"
	"nigari/configs/report"

	"github.com/hashicorp/hcl/v2"

	"github.com/opentofu/opentofu/internal/addrs"
)

// inheritProviderAliases gives a wrapper the configuration_aliases of its bases, and each call of a base the providers
// argument that hands them on. It leaves a call alone that has such an argument. The default configurations need no
// entry there, since OpenTofu finds those in the modules above.
func (m *Module) inheritProviderAliases() hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, call := range m.InheritingCalls() {
		base := m.Inheritance.bases[call]
		if base == nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(base.ProviderRequirements.RequiredProviders)) {
			required := base.ProviderRequirements.RequiredProviders[name]
			needed := slices.DeleteFunc(slices.Clone(required.Aliases), base.configuresProvider)
			if len(needed) == 0 || m.writesProviders(call.Name) {
				continue
			}
			own, moreDiags := m.requireForAliases(call, required)
			if diags = diags.Extend(moreDiags); own == nil {
				continue
			}
			for _, alias := range needed {
				m.handOnAlias(call, own, alias)
			}
		}
	}
	return diags
}

// configuresProvider reports whether the module has a provider block for an alias that no caller can replace.
// An empty block only stands for a configuration that is passed in.
func (m *Module) configuresProvider(alias addrs.LocalProviderConfig) bool {
	pc := m.ProviderConfigs[alias.StringCompact()]
	if pc == nil {
		return false
	}
	_, diags := pc.Config.Content(&hcl.BodySchema{})
	return diags.HasErrors() || pc.Version.Required != nil
}

// writesProviders reports whether a call has a providers argument, which may be empty.
func (m *Module) writesProviders(call string) bool {
	return slices.ContainsFunc(m.Interface().Blocks, func(b *hcl.Block) bool {
		if b.Type != "module" || b.Labels[0] != call {
			return false
		}
		content, _, _ := b.Body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "providers"}}})
		return content.Attributes["providers"] != nil
	})
}

// requireForAliases returns the wrapper's entry for a provider of its base, which it adds if need be.
// A provider block with the base's name for the provider, and without an entry, is taken to be one of that provider.
func (m *Module) requireForAliases(call *inherit.Call, required *RequiredProvider) (*RequiredProvider, hcl.Diagnostics) {
	if own := m.requirementFor(required.Type); own != nil {
		return own, nil
	}
	name := required.Name
	for _, pc := range m.ProviderConfigs {
		if m.ImpliedProviderForUnqualifiedType(pc.Name) == required.Type {
			name = pc.Name
		}
	}
	meant := m.ImpliedProviderForUnqualifiedType(name)
	declared := m.ProviderRequirements.RequiredProviders[name] != nil
	if !declared && (meant == required.Type || !m.hasResourcesOf(meant)) {
		m.addRequirement(name, required)
		return m.ProviderRequirements.RequiredProviders[name], nil
	}
	entry := name
	if declared {
		entry = "base_" + name
	}
	return nil, hcl.Diagnostics{report.Error(call.DeclRange, "Provider alias cannot be inherited", fmt.Sprintf(
		"The base of %s has configuration_aliases for the provider %s, which it calls %q. In this module that name means %s. "+
			"Add the base's provider to this module's required_providers, as in:\n    %s = { source = %[2]q }",
		call, required.Type.ForDisplay(), name, meant.ForDisplay(), entry))}
}

// handOnAlias passes one alias to a base. The wrapper's callers must pass it in turn, unless the wrapper has a provider block for it.
func (m *Module) handOnAlias(call *inherit.Call, own *RequiredProvider, alias addrs.LocalProviderConfig) {
	inWrapper := addrs.LocalProviderConfig{LocalName: own.Name, Alias: alias.Alias}
	if m.ProviderConfigs[inWrapper.StringCompact()] == nil && !slices.Contains(own.Aliases, inWrapper) {
		own.Aliases = append(own.Aliases, inWrapper)
	}
	refer := func(to addrs.LocalProviderConfig) *ProviderConfigRef {
		return &ProviderConfigRef{Name: to.LocalName, NameRange: call.DeclRange, Alias: to.Alias, AliasRange: &call.DeclRange}
	}
	mc := m.ModuleCalls[call.Name]
	if !slices.ContainsFunc(mc.Providers, func(passed PassedProviderConfig) bool { return passed.InChild.Addr() == alias }) {
		mc.Providers = append(mc.Providers, PassedProviderConfig{InChild: refer(alias), InParent: refer(inWrapper)})
	}
}

// handsOnAliases reports whether the call's providers come from inheritProviderAliases.
func (mc *ModuleCall) handsOnAliases() bool {
	return mc.Inherits != nil && len(mc.Providers) > 0 && mc.Providers[0].InChild.NameRange == mc.Inherits.DeclRange
}

// ExplainMissingProvider replaces OpenTofu's error for a call that passes a configuration which does not exist, if nobody
// wrote that it should. That happens in a root wrapper, which has no caller to pass the aliases that it takes over.
func (mc *ModuleCall) ExplainMissingProvider(passed PassedProviderConfig, missing error) error {
	if !mc.handsOnAliases() {
		return missing
	}
	return hcl.Diagnostics{report.Error(mc.Inherits.DeclRange, "Missing required provider configuration", fmt.Sprintf(
		"The base of %s needs the provider configuration %s. This module takes that need over, and as the root module "+
			"it has no caller to pass one. Add a block such as:\n    provider %q { alias = %q }\n"+
			"Or choose a configuration with a providers argument in the module block.",
		mc.Inherits, passed.InChild.Addr().StringCompact(), passed.InParent.Name, passed.InParent.Alias))}
}
