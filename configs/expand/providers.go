package expand

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/expand/internal/editor"
	"nigari/configs/tree"
	"nigari/internal/sorted"
)

// In Nigari a wrapper can use its bases' names for providers, so that a caller can write providers = { acme = acme.west }.
// Stock wants the wrapper to declare them, so its required_providers gains an entry for each, with the source.
// The configuration_aliases that a wrapper takes over go into those entries, and into a providers argument of its call.

// requiredProviders returns the sources in a module's own required_providers, by local name.
func (e *expansion) requiredProviders(m *tree.Module) map[string]string {
	sources := map[string]string{}
	for _, block := range e.blocks(m).OfType("terraform") {
		for _, required := range editor.Nested(block.Body, "required_providers") {
			for name, attr := range editor.Attributes(required.Body) {
				sources[name] = impliedSource(name)
				entries, _ := hcl.ExprMap(attr.Expr) // The old form has only a version.
				for _, entry := range entries {
					key, _ := entry.Key.Value(nil)
					if val, _ := entry.Value.Value(nil); key.RawEquals(cty.StringVal("source")) && val.Type() == cty.String {
						sources[name] = val.AsString()
					}
				}
			}
		}
	}
	return sources
}

// impliedSource returns the provider that a local name stands for without an entry, or in an entry without a source.
func impliedSource(name string) string {
	if name == "terraform" {
		return "terraform.io/builtin/terraform"
	}
	return "hashicorp/" + name
}

// providersOfBases returns the sources that a wrapper's bases require, by local name. The nearest base counts.
func (e *expansion) providersOfBases(m *tree.Module) map[string]string {
	sources := map[string]string{}
	for _, c := range m.Calls {
		base := m.Children[c.Name]
		for _, found := range []map[string]string{e.requiredProviders(base), e.providersOfBases(base)} {
			for name, source := range found {
				if sources[name] == "" {
					sources[name] = source
				}
			}
		}
	}
	return sources
}

// sameProvider compares two sources by their namespace and type.
func sameProvider(a, b string) bool {
	a, b = "/"+strings.ToLower(a), "/"+strings.ToLower(b)
	return strings.HasSuffix(a, b) || strings.HasSuffix(b, a)
}

// usesProviderName reports whether one of the module's own blocks belongs to the provider with a local name.
func (u *unit) usesProviderName(name string) bool {
	return slices.ContainsFunc(u.e.blocks(u.Module), func(block *hcl.Block) bool {
		if !slices.Contains([]string{"provider", "resource", "data", "ephemeral"}, block.Type) {
			return false
		}
		used, _, _ := strings.Cut(block.Labels[0], "_")
		if attr := editor.Attributes(block.Body)["provider"]; attr != nil && block.Type != "provider" {
			used, _, _ = strings.Cut(head(endpoint(attr)), ".")
		}
		return used == name
	})
}

// handOnAliases gives each call that hands on aliases a providers argument.
// It returns the sources of those providers, by the module's own names for them.
func (u *unit) handOnAliases() map[string]string {
	sources := map[string]string{}
	for _, call := range sorted.Keys(u.HandedAliases) {
		var passed []editor.Setting
		for _, alias := range u.HandedAliases[call] {
			name, _, _ := strings.Cut(alias.InWrapper, ".")
			sources[name], passed = alias.Source, append(passed, editor.Setting{Name: alias.InBase, Value: editor.Keyword(alias.InWrapper)})
		}
		block := u.declarations("module", call)[0]
		u.fileOf(block).AddSetting(block, "# These are the configuration_aliases of the base.",
			editor.Setting{Name: "providers", Value: editor.Object(passed)})
	}
	return sources
}

// aliasesByProvider returns the configuration_aliases that the module declares or takes over, by its name for their provider.
func (u *unit) aliasesByProvider() map[string][]string {
	aliases := map[string][]string{}
	for _, alias := range u.ProviderAliases {
		name, _, _ := strings.Cut(alias, ".")
		aliases[name] = append(aliases[name], alias)
	}
	return aliases
}

// declareAliases writes aliases into the module's own entry for a provider. An entry in an override file replaces the others.
func (u *unit) declareAliases(name string, aliases []string) {
	var required hcl.Blocks
	for _, block := range u.e.blocks(u.Module).OfType("terraform") {
		required = append(required, editor.Nested(block.Body, "required_providers")...)
	}
	entry := argument(required, name)
	u.file(entry.Range.Filename).SetAliases(entry.Expr, aliases)
}

// providerBlocks adds the entries to the module's required_providers block. If it has none, it returns a new one.
func (u *unit) providerBlocks() []string {
	if len(u.Calls) == 0 {
		return nil
	}
	own, inherited := u.e.requiredProviders(u.Module), u.e.providersOfBases(u.Module)
	handed, aliases := u.handOnAliases(), u.aliasesByProvider()
	for name := range handed {
		if own[name] != "" && len(aliases[name]) > 0 {
			u.declareAliases(name, aliases[name])
		}
	}
	var entries []editor.Setting
	var lines []string
	// The names in the aliases come first, since two bases may have different names for one provider.
	for _, name := range slices.Concat(sorted.Keys(handed), sorted.Keys(inherited)) {
		source := cmp.Or(handed[name], inherited[name])
		hasOtherName := slices.ContainsFunc(sorted.Keys(own), func(other string) bool { return sameProvider(own[other], source) })
		meansOther := handed[name] == "" && !sameProvider(source, impliedSource(name)) && u.usesProviderName(name)
		if own[name] != "" || hasOtherName || meansOther {
			continue
		}
		own[name] = source
		entry := editor.ProviderEntry(source, aliases[name])
		entries, lines = append(entries, editor.Setting{Name: name, Value: entry}), append(lines, name+" = "+entry.Native())
	}
	if len(entries) == 0 {
		return nil
	}
	const note = "# These are the providers of the base, so that a caller can pass them to this module."
	for _, f := range u.Files {
		for _, block := range u.file(f.Name).Blocks.OfType("terraform") {
			if !f.Override && len(editor.Nested(block.Body, "required_providers")) > 0 {
				u.file(f.Name).AddSettings(block, "required_providers", note, entries)
				return nil
			}
		}
	}
	return []string{note + "\n" + block("terraform", block("required_providers", lines...))}
}
