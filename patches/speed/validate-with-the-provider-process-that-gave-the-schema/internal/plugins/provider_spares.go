// SPDX-License-Identifier: MPL-2.0

package plugins

import (
	"context"
	"sync"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/providers"
)

// spares are provider processes that have given their schema, and done nothing else.
// That is the first thing that any process may be asked, so each is as good as a new one.
type spares struct {
	mu   sync.Mutex
	idle map[spareKey]providers.Interface // nil once they are closed
}

type spareKey struct {
	library *library
	addr    addrs.Provider
}

// sparesKey is the key of a context's *spares.
type sparesKey struct{}

// KeepSpares returns a context in which the process that gives a provider's schema goes on
// as its next instance. The function ends those that were not needed.
func KeepSpares(ctx context.Context) (context.Context, func()) {
	if ctx.Value(sparesKey{}) != nil {
		return ctx, func() {}
	}
	s := &spares{idle: map[spareKey]providers.Interface{}}
	return context.WithValue(ctx, sparesKey{}, s), func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, provider := range s.idle {
			_ = provider.Close(context.WithoutCancel(ctx))
		}
		s.idle = nil
	}
}

// keepOrClose takes a provider that has just been asked for the entry's schema.
func (l *library) keepOrClose(ctx context.Context, addr addrs.Provider, provider providers.Interface, entry *providerSchemaEntry) {
	if s, ok := ctx.Value(sparesKey{}).(*spares); ok && !entry.diags.HasErrors() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.idle != nil {
			s.idle[spareKey{l, addr}] = provider
			return
		}
	}
	_ = provider.Close(context.WithoutCancel(ctx))
}

func (l *library) spareOrNew(ctx context.Context, addr addrs.Provider) (providers.Interface, error) {
	if s, ok := ctx.Value(sparesKey{}).(*spares); ok {
		s.mu.Lock()
		provider := s.idle[spareKey{l, addr}]
		delete(s.idle, spareKey{l, addr})
		s.mu.Unlock()
		if provider != nil {
			return provider, nil
		}
	}
	return l.providerFactories.NewInstance(addr)
}
