// SPDX-License-Identifier: MPL-2.0

package plugins

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/providers"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

type schemaOnly struct {
	providers.Interface
	schema  providers.ProviderSchema
	onClose func()
}

func (p schemaOnly) GetProviderSchema(context.Context) providers.ProviderSchema { return p.schema }

func (p schemaOnly) Close(context.Context) error {
	p.onClose()
	return nil
}

func TestSpares(t *testing.T) {
	addr := addrs.NewDefaultProvider("test")
	for name, c := range map[string]struct {
		steps  []string
		broken bool
		closed []bool // of each process, in the order in which they started
	}{
		"not asked for":      {steps: []string{"schema", "new"}, closed: []bool{true, false}},
		"used once":          {steps: []string{"keep", "schema", "new", "new", "end"}, closed: []bool{false, false}},
		"never used":         {steps: []string{"keep", "schema", "end", "new"}, closed: []bool{true, false}},
		"after the end":      {steps: []string{"keep", "end", "schema", "new"}, closed: []bool{true, false}},
		"inside another":     {steps: []string{"keep", "keep", "schema", "end", "new"}, closed: []bool{false}},
		"error with schemas": {steps: []string{"keep", "schema", "new"}, broken: true, closed: []bool{true, false}},
	} {
		t.Run(name, func(t *testing.T) {
			var schema providers.ProviderSchema
			if c.broken {
				schema.Diagnostics = tfdiags.Diagnostics{}.Append(errors.New("broken"))
			}
			var closed []bool
			manager := NewLibrary(ProviderFactories{addr: func() (providers.Interface, error) {
				i := len(closed)
				closed = append(closed, false)
				return schemaOnly{schema: schema, onClose: func() { closed[i] = true }}, nil
			}}, nil).NewProviderManager()
			runSpareSteps(t.Context(), manager, addr, c.steps)
			if !slices.Equal(closed, c.closed) {
				t.Errorf("closed %v, want %v", closed, c.closed)
			}
		})
	}
}

func runSpareSteps(ctx context.Context, manager ProviderManager, addr addrs.Provider, steps []string) {
	var end func()
	for _, step := range steps {
		switch step {
		case "keep":
			ctx, end = KeepSpares(ctx)
		case "end":
			end()
		case "schema":
			manager.GetProviderSchema(ctx, addr)
		case "new":
			manager.NewProvider(ctx, addr)
		}
	}
}
