// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"fmt"
	"sync"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/plans"
	"github.com/opentofu/opentofu/internal/states"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

func TestAKeptResourceValueFollowsItsStateAndChanges(t *testing.T) {
	plain := Evaluator{
		Operation: walkPlan, Plugins: simpleMockPluginLibrary(),
		State: states.NewState().SyncWrapper(), Changes: plans.NewChanges().SyncWrapper(),
		Config: testModuleInline(t, map[string]string{"main.tf": `resource "test_object" "a" { count = 3 }`}),
	}
	keeping := plain
	keeping.store = &walkStore{}
	instance := func(i int) addrs.AbsResourceInstance {
		return mustResourceInstanceAddr(fmt.Sprintf("test_object.a[%d]", i))
	}
	set := func(i int, status states.ObjectStatus) {
		object := &states.ResourceInstanceObjectSrc{Status: status, AttrsJSON: fmt.Appendf(nil, `{"test_number": %d}`, i)}
		plain.State.SetResourceInstanceCurrent(instance(i), object, addrs.AbsProviderConfig{}, nil)
	}
	plan := func(i int, action plans.Action) {
		ty := simpleTestSchema().ImpliedType()
		after, _ := plans.NewDynamicValue(cty.UnknownVal(ty), ty)
		plain.Changes.AppendResourceInstanceChange(&plans.ResourceInstanceChangeSrc{
			Addr: instance(i), ChangeSrc: plans.ChangeSrc{Action: action, After: after},
		})
	}

	narrowed := 0
	for i, step := range []func(){
		func() {},
		func() { set(0, states.ObjectReady) },
		func() { set(2, states.ObjectReady) },
		func() { set(1, states.ObjectPlanned) }, // This is an error until it has a change.
		func() { plan(1, plans.Create) },
		func() { plan(2, plans.Delete) },
		func() { plain.Changes.RemoveResourceInstanceChange(instance(2), states.CurrentGen) },
		func() { plain.State.DeposeResourceInstanceObject(instance(0)) },
		func() { plain.State.RemoveResource(instance(0).ContainingResource()) },
	} {
		step()
		resource, data := instance(0).Resource.Resource, &evaluationStateData{Evaluator: &keeping, Operation: walkPlan}
		afresh := &evaluationStateData{Evaluator: &plain, Operation: walkPlan}
		want, wantDiags := afresh.GetResource(t.Context(), resource, tfdiags.SourceRange{})
		var readers sync.WaitGroup
		for range 3 {
			readers.Go(func() {
				if got, diags := data.GetResource(t.Context(), resource, tfdiags.SourceRange{}); !got.RawEquals(want) || len(diags) != len(wantDiags) {
					t.Errorf("step %d:\n got %#v\nwant %#v", i, got, want)
				}
			})
		}
		readers.Wait()
		for key := range 3 {
			if got, ok := data.ReadInstance(t.Context(), instance(key).Resource, tfdiags.SourceRange{}); ok {
				if narrowed++; !got.RawEquals(want.Index(cty.NumberIntVal(int64(key)))) {
					t.Errorf("step %d: instance %d is %#v", i, key, got)
				}
			}
		}
	}
	if narrowed != 16 {
		t.Errorf("%d instances were read alone", narrowed)
	}
}

func TestEachInstanceEvaluatesAnImpureForEach(t *testing.T) {
	config := testModuleInline(t, map[string]string{"main.tf": `
resource "test_object" "pure" { for_each = { a = upper("a") } }
resource "test_object" "impure" { for_each = { a = uuid() } }`})
	evalCtx := &BuiltinEvalContext{pathSet: true, Evaluator: &Evaluator{Operation: walkApply, Config: config, store: &walkStore{}}}
	for name, want := range map[string]bool{"test_object.pure": true, "test_object.impure": false} {
		expr, asker := config.Module.ManagedResources[name].ForEach, mustResourceInstanceAddr(name+`["a"]`)
		first, _ := evaluateForEachExpression(t.Context(), expr, evalCtx, asker)
		second, _ := evaluateForEachExpression(t.Context(), expr, evalCtx, asker)
		if _, _, shared := sharedForEach(t.Context(), expr, evalCtx, asker); shared != want || first["a"].RawEquals(second["a"]) != want {
			t.Errorf("%s: shared is %t, and the values are %#v and %#v", name, shared, first, second)
		}
	}
}
