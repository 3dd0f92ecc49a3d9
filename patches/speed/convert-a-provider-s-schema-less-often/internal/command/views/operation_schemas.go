// SPDX-License-Identifier: MPL-2.0

package views

import (
	"maps"
	"slices"

	"github.com/opentofu/opentofu/internal/command/jsonplan"
	"github.com/opentofu/opentofu/internal/providers"
	"github.com/opentofu/opentofu/internal/tofu"
)

// schemasOf keeps the types of these changes, which are all that the renderer looks up.
func schemasOf(all *tofu.Schemas, changed, drift []jsonplan.ResourceChange) *tofu.Schemas {
	shown := map[string]bool{}
	for _, change := range slices.Concat(changed, drift) {
		shown[change.Type] = true
	}
	keepShown := func(types map[string]providers.Schema) map[string]providers.Schema {
		types = maps.Clone(types)
		maps.DeleteFunc(types, func(name string, _ providers.Schema) bool { return !shown[name] })
		return types
	}
	few := *all
	few.Providers = maps.Clone(all.Providers)
	for addr, schema := range few.Providers {
		schema.ResourceTypes, schema.DataSources = keepShown(schema.ResourceTypes), keepShown(schema.DataSources)
		few.Providers[addr] = schema
	}
	return &few
}
