// SPDX-License-Identifier: MPL-2.0

package views

import (
	"testing"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/command/jsonplan"
	"github.com/opentofu/opentofu/internal/providers"
	"github.com/opentofu/opentofu/internal/tofu"
)

func TestOnlyTheShownSchemasAreKept(t *testing.T) {
	provider := addrs.NewDefaultProvider("test")
	all := &tofu.Schemas{Providers: map[addrs.Provider]providers.ProviderSchema{provider: {
		ResourceTypes: map[string]providers.Schema{"changed": {}, "drifted": {}, "other": {}},
		DataSources:   map[string]providers.Schema{"read": {}, "other": {}},
	}}}
	few := schemasOf(all, []jsonplan.ResourceChange{{Type: "changed"}, {Type: "read"}}, []jsonplan.ResourceChange{{Type: "drifted"}}).Providers[provider]
	if _, kept := few.ResourceTypes["other"]; kept || len(few.ResourceTypes) != 2 || len(few.DataSources) != 1 {
		t.Errorf("got %v", few)
	}
	if len(all.Providers[provider].ResourceTypes) != 3 {
		t.Error("the schemas that it was given have changed")
	}
}
