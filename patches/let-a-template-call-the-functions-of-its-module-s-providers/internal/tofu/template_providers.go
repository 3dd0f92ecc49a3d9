// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"context"
	"fmt"
	"log"
	"maps"
	"slices"
	"sync"

	"nigari/experiments"
	"nigari/lang/template"

	"github.com/zclconf/go-cty/cty/function"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/lang"
	"github.com/opentofu/opentofu/internal/providers"
)

// Which provider a template calls is not known until its text is, and that may be
// in the middle of a walk. So templates do not use the graph's providers. They get an
// unconfigured one, which the first call starts, and the end of the walk closes.

// templateProviders is the part of the walkStore that holds those providers.
type templateProviders struct {
	modules sync.Map // of *lang.TemplateProviders, by *configs.Module

	mu      sync.Mutex
	started map[addrs.Provider]providers.Interface
}

// templateProvidersOf returns nil for a module without the flag.
func (c *BuiltinEvalContext) templateProvidersOf(module *configs.Module) *lang.TemplateProviders {
	if !module.Enables(experiments.TemplateFunction) || storeOf(c) == nil {
		return nil
	}
	slot := slotOf[templateProviders](storeOf(c))
	known, ok := slot.modules.Load(module)
	if !ok {
		known, _ = slot.modules.LoadOrStore(module, &lang.TemplateProviders{Function: func(name string) (function.Function, error) {
			return slot.function(context.Background(), c.Plugins, module, name)
		}})
	}
	return known.(*lang.TemplateProviders)
}

func (t *templateProviders) function(ctx context.Context, plugins *contextPlugins, module *configs.Module, name string) (function.Function, error) {
	called, err := addrs.ParseFunction(name).AsProviderFunction()
	if err != nil {
		return function.Function{}, err
	}
	required := module.ProviderRequirements.RequiredProviders
	if required[called.ProviderName] == nil {
		return function.Function{}, template.UnknownProvider(called.ProviderName, slices.Sorted(maps.Keys(required)))
	}
	addr := required[called.ProviderName].Type
	schema, diags := plugins.providers.GetProviderSchema(ctx, addr)
	if diags.HasErrors() {
		return function.Function{}, diags.Err()
	}
	spec, ok := schema.Functions[called.Function]
	if !ok {
		return function.Function{}, template.UnknownProviderFunction(called.ProviderName, called.Function, slices.Sorted(maps.Keys(schema.Functions)))
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	if t.started[addr] == nil {
		log.Printf("[DEBUG] Starting %s for a template", addr)
		provider, diags := plugins.providers.NewProvider(ctx, addr)
		if diags.HasErrors() {
			return function.Function{}, fmt.Errorf("starting %s: %w", addr, diags.Err())
		}
		if t.started == nil {
			t.started = map[addrs.Provider]providers.Interface{}
		}
		t.started[addr] = provider
	}
	return providerFunction(ctx, called.Function, spec, t.started[addr]), nil
}

// closeTemplateProviders ends a walk. The console goes on, and starts them again.
func (s *walkStore) closeTemplateProviders(ctx context.Context) {
	t := slotOf[templateProviders](s)
	t.mu.Lock()
	defer t.mu.Unlock()
	for addr, provider := range t.started {
		if err := provider.Close(context.WithoutCancel(ctx)); err != nil {
			log.Printf("[WARN] Closing %s: %s", addr, err)
		}
	}
	t.started = nil
}
