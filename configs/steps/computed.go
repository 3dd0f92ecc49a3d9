package steps

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/block"
)

// view evaluates computed defaults for one layer.
//
// A layer can evaluate its own. Those below it belong to other modules. They are
// hidden from it, unless its default reads super, which reveals them.
type view struct {
	from  *Layer
	scope Scope // from's scope, or nil to hide every computed default
	memo  *Memo // nil until a default is evaluated, since most variables have none to evaluate

	// revealed holds the defaults of [Layer.Revealed], once one of them is asked for.
	revealed map[*block.Default]bool

	// reached is the layer whose scope was last looked up, and reachedScope that scope.
	reached      *Layer
	reachedScope Scope
}

// evaluate returns the result of a step's computed default, or false if it is hidden.
func (v *view) evaluate(step Step) (result, bool) {
	if v.scope == nil || (step.Layer != v.from && !v.reveals(step)) {
		return result{}, false
	}
	if v.memo == nil {
		v.memo = memoOf(v.scope)
	}
	key := memoKey{of: step.Default}
	if r, ok := v.memo.load(key); ok {
		return r, true
	}
	scope := v.scopeOf(step.Layer)
	if scope == nil {
		return result{}, false
	}
	return v.memo.store(key, step.evaluate(scope, v.memo)), true
}

func (v *view) reveals(step Step) bool {
	if v.revealed == nil {
		v.revealed = map[*block.Default]bool{}
		for revealed := range v.from.revealed() {
			v.revealed[revealed.Default] = true
		}
	}
	return v.revealed[step.Default]
}

// scopeOf returns the scope of a layer at or below from, or nil if a call on the
// way is disabled. A fold asks for ever lower layers, so it goes on from the last.
func (v *view) scopeOf(layer *Layer) Scope {
	if v.reached == nil || len(layer.Steps) > len(v.reached.Steps) {
		v.reached, v.reachedScope = v.from, v.scope
	}
	for v.reached != layer {
		nested, ok := v.reachedScope.(NestedScope)
		if !ok {
			return nil
		}
		v.reached, v.reachedScope = v.reached.Below, nested.Below(v.reached.Call.Name)
	}
	return v.reachedScope
}

// evaluate works out the step's computed default in the scope of its layer.
func (s Step) evaluate(scope Scope, memo *Memo) result {
	super := s.super(scope, memo)
	if super.diags.HasErrors() {
		return result{cty.DynamicVal, super.diags}
	}
	val, diags := scope.Eval(s.Default.WithSuper(super.value))
	if !diags.HasErrors() {
		diags = diags.Extend(s.checkComputed(val, scope))
	}
	if diags.HasErrors() {
		val = cty.DynamicVal
	}
	return result{val, union(super.diags, diags)}
}

// union adds those of more that diags lacks. One default's diagnostics reach a
// fold twice: from its own step, and through the super of the default above it.
func union(diags, more hcl.Diagnostics) hcl.Diagnostics {
	diags = slices.Clip(diags)
	for _, diag := range more {
		if !slices.Contains(diags, diag) {
			diags = append(diags, diag)
		}
	}
	return diags
}
