package steps

import (
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/block"
)

// Memo remembers the results of computed defaults. Without it, each layer whose
// default reads super would evaluate all the defaults below it again.
//
// The zero Memo is empty, and it is safe for concurrent use.
type Memo struct {
	results sync.Map // of result, by memoKey
}

// MemoScope is a Scope that shares a [Memo] with the scopes above and below it.
// Each default of a chain is then evaluated once. With any other Scope it is
// evaluated once for each layer that needs it.
type MemoScope interface {
	Scope

	// Memo returns the same Memo in a wrapper and in its base, unless the call has
	// count or for_each. Two instances of one module never share a Memo. It may
	// return nil, to share nothing.
	Memo() *Memo
}

// memoOf returns the scope's Memo, or else a new one.
func memoOf(scope Scope) *Memo {
	if sharing, ok := scope.(MemoScope); ok {
		if memo := sharing.Memo(); memo != nil {
			return memo
		}
	}
	return new(Memo)
}

type memoKey struct {
	of    *block.Default
	super bool // This is the super that the default reads, and not the default's own value.
}

// result is the outcome of an evaluation. The value is unknown if there are errors.
type result struct {
	value cty.Value
	diags hcl.Diagnostics
}

func (m *Memo) load(key memoKey) (result, bool) {
	stored, ok := m.results.Load(key)
	r, _ := stored.(result)
	return r, ok
}

func (m *Memo) store(key memoKey, r result) result {
	m.results.Store(key, r)
	return r
}
