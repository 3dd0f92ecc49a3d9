// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"context"
	"slices"
	"sync"

	"nigari/lang/quick"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/lang/evalchecks"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// forEachValues holds a *forEachValue for each resourceKey, during one walk.
type forEachValues struct {
	sync.Map
}

type forEachValue struct {
	once     sync.Once
	shared   bool
	elements map[string]cty.Value
	warnings tfdiags.Diagnostics
}

// sharedForEach evaluates a resource's for_each once for all of its instances, each of which asks for it to find its own
// each.value. They all wait for what it reads. It returns false if the expression fails, since the error names the
// instance, or if its value may still differ from one to the next, as that of uuid() does.
func sharedForEach(
	ctx context.Context, expr hcl.Expression, evalCtx EvalContext, asker addrs.Targetable,
) (map[string]cty.Value, tfdiags.Diagnostics, bool) {
	instance, isInstance := asker.(addrs.AbsResourceInstance)
	values := slotOf[forEachValues](storeOf(evalCtx))
	if expr == nil || !isInstance || values == nil {
		return nil, nil, false
	}
	entry, _ := values.LoadOrStore(resourceKey{instance.Module.String(), instance.Resource.Resource}, &forEachValue{})
	value := entry.(*forEachValue)
	value.once.Do(func() {
		// In an apply, one instance may write a file before the next reads it.
		if planning := evalCtx.(*BuiltinEvalContext).Evaluator.Operation == walkPlan; quick.Repeatable(expr, planning) {
			value.elements, value.warnings = evalchecks.EvaluateForEachExpression(expr, evalContextScope(ctx, evalCtx), asker)
			value.shared = !value.warnings.HasErrors()
		}
	})
	return value.elements, slices.Clone(value.warnings), value.shared
}
