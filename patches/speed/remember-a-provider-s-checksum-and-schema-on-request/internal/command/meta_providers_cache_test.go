// SPDX-License-Identifier: MPL-2.0

//go:build linux || darwin || freebsd

package command

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs/configschema"
	"github.com/opentofu/opentofu/internal/getproviders"
	tfplugin "github.com/opentofu/opentofu/internal/plugin"
	tfplugin6 "github.com/opentofu/opentofu/internal/plugin6"
	"github.com/opentofu/opentofu/internal/providercache"
	"github.com/opentofu/opentofu/internal/providers"
)

// largeSchema has each kind of part that a schema can have.
func largeSchema() providers.ProviderSchema {
	attributes := map[string]*configschema.Attribute{"key": {Type: cty.Map(cty.String), Optional: true, Sensitive: true, Description: "K"}}
	object := &configschema.Object{Attributes: attributes, Nesting: configschema.NestingSingle}
	thing := providers.Schema{Version: 2, IdentitySchema: object, IdentitySchemaVersion: 1, Block: &configschema.Block{
		Attributes: map[string]*configschema.Attribute{"nested": {NestedType: object, Computed: true}},
		BlockTypes: map[string]*configschema.NestedBlock{
			"rule": {Block: configschema.Block{Attributes: attributes}, Nesting: configschema.NestingSet, MaxItems: 3},
		},
	}}
	parameter := providers.FunctionParameterSpec{Name: "v", Type: cty.DynamicPseudoType, DescriptionFormat: providers.TextFormattingPlain}
	schema := providers.ProviderSchema{
		Provider:           providers.Schema{Block: &configschema.Block{Ephemeral: true}},
		ResourceTypes:      map[string]providers.Schema{},
		EphemeralResources: map[string]providers.Schema{"test_thing": thing},
		ServerCapabilities: providers.ServerCapabilities{GetProviderSchemaOptional: true, PlanDestroy: true},
		Functions: map[string]providers.FunctionSpec{
			"f": {Parameters: []providers.FunctionParameterSpec{parameter}, VariadicParameter: &parameter, Return: cty.Bool},
		},
	}
	for i := range fewestTypesKept {
		schema.ResourceTypes[fmt.Sprint("test_thing_", i)] = thing
	}
	return schema
}

func TestRememberedProviderIsAskedForItsSchemaOnce(t *testing.T) {
	t.Setenv("NIGARI_PROVIDER_CACHE", "1")
	t.Setenv("XDG_CACHE_HOME", "")
	installed := &providercache.CachedProvider{Provider: addrs.NewDefaultProvider("test"), PackageDir: t.TempDir()}
	if err := os.WriteFile(filepath.Join(installed.PackageDir, "terraform-provider-test"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	hash, err := installed.Hash()
	if err != nil {
		t.Fatal(err)
	}
	time.Sleep(300 * time.Millisecond) // The cache ignores a package that has only just changed.

	five, six := &tfplugin.GRPCProvider{}, &tfplugin6.GRPCProvider{}
	for instance, inMemory := range map[providers.Interface]*providers.SchemaCache{five: &five.SchemaCache, six: &six.SchemaCache} {
		t.Setenv("HOME", t.TempDir())
		asked, want := 0, largeSchema()
		want.Validated = true
		for range 2 {
			r := &rememberedProvider{installed: installed}
			if matches, err := r.MatchesAnyHash([]getproviders.Hash{"zh:other", hash}); !matches || err != nil {
				t.Fatalf("got %t and %v", matches, err)
			}
			*inMemory = providers.NewSchemaCache()
			if _, err := r.withSchema(providers.FactoryFixed(instance))(); err != nil {
				t.Fatal(err)
			}
			got := (*inMemory)(func() providers.ProviderSchema {
				asked++
				return largeSchema()
			})
			if asked != 1 || !reflect.DeepEqual(got, want) {
				t.Errorf("%T was asked %d times, and gave %#v", instance, asked, got)
			}
		}
	}
}
