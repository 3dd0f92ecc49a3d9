// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"maps"
	"slices"

	"github.com/opentofu/opentofu/internal/addrs"
)

// inheritProviderNames lets a wrapper use its bases' local names for providers without
// declaring them again: in the providers argument of its own call, and in that of a base's call.
// It takes the source alone, and only for those names, since no others need an entry.
func (c *Config) inheritProviderNames() {
	m := c.Module
	if !c.actsAsRoot() {
		for _, passed := range c.Parent.Module.ModuleCalls[c.Path[len(c.Path)-1]].Providers {
			m.requireProvider(passed.InChild.Name, m.providerOfBases(passed.InChild.Name))
		}
	}
	for _, call := range m.InheritingCalls() {
		for _, passed := range m.ModuleCalls[call.Name].Providers {
			m.requireProvider(passed.InParent.Name, m.providerOfBases(passed.InParent.Name))
		}
	}
}

// providerOfBases returns the entry of that name in the nearest base's required_providers, or nil.
func (m *Module) providerOfBases(name string) *RequiredProvider {
	for _, call := range m.InheritingCalls() {
		base := m.Inheritance.bases[call]
		if base == nil {
			continue
		}
		if required := base.ProviderRequirements.RequiredProviders[name]; required != nil {
			return required
		}
		if required := base.providerOfBases(name); required != nil {
			return required
		}
	}
	return nil
}

// requireProvider adds an entry to required_providers, unless the module has
// another name for that provider, or uses the name for another provider.
func (m *Module) requireProvider(name string, like *RequiredProvider) {
	if like == nil || m.ProviderRequirements.RequiredProviders[name] != nil || m.requirementFor(like.Type) != nil {
		return
	}
	hasBlock := slices.ContainsFunc(slices.Collect(maps.Values(m.ProviderConfigs)), func(p *Provider) bool { return p.Name == name })
	if implied := m.ImpliedProviderForUnqualifiedType(name); implied == like.Type || !hasBlock && !m.hasResourcesOf(implied) {
		m.addRequirement(name, like)
	}
}

// requirementFor returns the module's entry for a provider, under any name, or nil.
func (m *Module) requirementFor(provider addrs.Provider) *RequiredProvider {
	for _, name := range slices.Sorted(maps.Keys(m.ProviderRequirements.RequiredProviders)) {
		if required := m.ProviderRequirements.RequiredProviders[name]; required.Type == provider {
			return required
		}
	}
	return nil
}

func (m *Module) hasResourcesOf(provider addrs.Provider) bool {
	for _, resources := range []map[string]*Resource{m.ManagedResources, m.DataResources, m.EphemeralResources} {
		for _, r := range resources {
			if r.Provider == provider {
				return true
			}
		}
	}
	return false
}

func (m *Module) addRequirement(name string, like *RequiredProvider) {
	m.ProviderRequirements.RequiredProviders[name] = &RequiredProvider{Name: name, Source: like.Source, Type: like.Type, DeclRange: like.DeclRange}
	m.ProviderLocalNames[like.Type] = name
}
