package expand

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/expand/internal/editor"
	"nigari/configs/expand/term"
	"nigari/configs/tree"
	"nigari/internal/sorted"
)

// In Nigari a wrapper can use its bases' names for providers, so that a caller can write providers = { acme = acme.west }.
// Stock wants the wrapper to declare them, so its required_providers gains an entry for each, with the source alone.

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

func impliedSource(name string) string { return "hashicorp/" + name }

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

// providerBlocks adds the entries to the module's required_providers block. If it has none, it returns a new one.
func (u *unit) providerBlocks() []string {
	if len(u.Calls) == 0 {
		return nil
	}
	own, inherited := u.e.requiredProviders(u.Module), u.e.providersOfBases(u.Module)
	var entries []editor.Setting
	var lines []string
	for _, name := range sorted.Keys(inherited) {
		source := inherited[name]
		hasOtherName := slices.ContainsFunc(sorted.Keys(own), func(other string) bool { return sameProvider(own[other], source) })
		if own[name] != "" || hasOtherName || !sameProvider(source, impliedSource(name)) && u.usesProviderName(name) {
			continue
		}
		own[name] = source
		entries = append(entries, editor.Setting{Name: name, Value: editor.ProviderSource(source)})
		lines = append(lines, name+" = { source = "+term.Quote(source)+" }")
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
