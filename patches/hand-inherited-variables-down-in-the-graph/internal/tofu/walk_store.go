// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"reflect"
	"sync"
)

// walkStore holds what Nigari's patches keep during one walk of a graph, beside upstream's state and
// variable values. It has one value, called a slot, of each type that is asked for. So a patch
// can keep something here without an edit to this file or to upstream's.
type walkStore struct {
	slots sync.Map // of *T, by the reflect.Type of T
}

// slotOf returns the walk's T, which starts as the zero value. It returns nil
// outside a walk, and for the mock context of upstream's tests.
func slotOf[T any](store *walkStore) *T {
	if store == nil {
		return nil
	}
	slot, ok := store.slots.Load(reflect.TypeFor[T]())
	if !ok {
		slot, _ = store.slots.LoadOrStore(reflect.TypeFor[T](), new(T))
	}
	return slot.(*T)
}

func storeOf(evalCtx EvalContext) *walkStore {
	if builtin, ok := evalCtx.(*BuiltinEvalContext); ok && builtin.Evaluator != nil {
		return builtin.Evaluator.store
	}
	return nil
}
