// SPDX-License-Identifier: MPL-2.0

package command

import (
	"fmt"
	"slices"

	"nigari/cache"
	nigariVersion "nigari/version"

	"github.com/opentofu/opentofu/internal/getproviders"
	tfplugin "github.com/opentofu/opentofu/internal/plugin"
	tfplugin6 "github.com/opentofu/opentofu/internal/plugin6"
	"github.com/opentofu/opentofu/internal/providercache"
	"github.com/opentofu/opentofu/internal/providers"
	"github.com/opentofu/opentofu/version"
)

// rememberedProvider connects a provider that the lock file selects to Nigari's opt-in provider cache.
type rememberedProvider struct {
	installed   *providercache.CachedProvider
	workingDirs []string

	// verified is set once the cache has given a checksum that the lock file has.
	verified *cache.Package
}

func (m *Meta) rememberedProvider(installed *providercache.CachedProvider) *rememberedProvider {
	return &rememberedProvider{installed: installed, workingDirs: []string{".", m.WorkingDir.OriginalWorkingDir()}}
}

// MatchesAnyHash lets the cache accept a package, but never refuse one. Each refusal and error is upstream's own.
func (r *rememberedProvider) MatchesAnyHash(allowed []getproviders.Hash) (bool, error) {
	pkg := cache.Lookup(r.installed.PackageDir, r.workingDirs, func(dir string) (string, error) {
		hash, err := getproviders.PackageHashV1(getproviders.PackageLocalDir(dir))
		return hash.String(), err
	})
	if pkg == nil || !slices.Contains(allowed, getproviders.Hash(pkg.Checksum)) {
		return r.installed.MatchesAnyHash(allowed)
	}
	r.verified = pkg
	return true, nil
}

// withSchema makes a factory's instances look in the cache before they ask for the schema.
// Each process is still started, so one that cannot start fails where it always did.
func (r *rememberedProvider) withSchema(factory providers.Factory) providers.Factory {
	return func() (providers.Interface, error) {
		instance, err := factory()
		if r.verified != nil {
			switch p := instance.(type) {
			case *tfplugin.GRPCProvider:
				p.SchemaCache = r.backed(p.SchemaCache)
			case *tfplugin6.GRPCProvider:
				p.SchemaCache = r.backed(p.SchemaCache)
			}
		}
		return instance, err
	}
}

// backed puts the cache behind inMemory, which holds a provider's schema for one run.
func (r *rememberedProvider) backed(inMemory providers.SchemaCache) providers.SchemaCache {
	return func(ask func() providers.ProviderSchema) providers.ProviderSchema {
		return inMemory(func() providers.ProviderSchema {
			name := fmt.Sprintln(r.installed.Provider, version.String(), nigariVersion.Number)
			schema, found := cache.LoadSchema[providers.ProviderSchema](r.verified, name)
			if found {
				return schema
			}
			if schema = ask(); isWorthKeeping(schema) && schema.Validate(r.installed.Provider) == nil {
				schema.Validated = true
				cache.SaveSchema(r.verified, name, schema)
			}
			return schema
		})
	}
}

// fewestTypesKept is the size from which a schema is kept. A smaller one arrives in a few
// milliseconds. Asking for it each time also keeps right the providers that make their
// few types from a file.
const fewestTypesKept = 200

// isWorthKeeping follows the plugin protocol: only a provider with the capability
// get_provider_schema_optional lets its caller "use a cached copy of the provider's schema".
func isWorthKeeping(schema providers.ProviderSchema) bool {
	return schema.ServerCapabilities.GetProviderSchemaOptional && len(schema.Diagnostics) == 0 && !schema.IdentitiesFailed &&
		len(schema.ResourceTypes)+len(schema.DataSources) >= fewestTypesKept
}
