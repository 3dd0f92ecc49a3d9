package steps_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/steps"
)

// counting is a scope that counts evaluations and steps down to a base.
type counting struct {
	scope
	memo  *steps.Memo
	calls *int
}

func (s counting) Memo() *steps.Memo { return s.memo }

func (s counting) Eval(expr hcl.Expression) (cty.Value, hcl.Diagnostics) {
	*s.calls++
	return s.scope.Eval(expr)
}

func (s counting) Below(call string) steps.Scope {
	*s.calls++
	return counting{s.scope.Below(call).(scope), s.memo, s.calls}
}

// deepChains are the layers to repeat, and then the base.
var deepChains = map[string]chain{
	"just super":         {`default = super`, options},
	"just super, merged": {`default = super; merge = true`, options},
	"extended":           {`default = merge(super, { a = 5 })`, options},
	"extended, merged":   {`default = merge(super, { a = 5 }); merge = true`, options},
	"super twice":        {`default = { a = super.b, b = super.a }; merge = true`, options},
	"transformed":        {`default = merge(super, { a = 5 }); merge = true; v = merge(var.v, { b = 6 })`, options},
	"element defaults":   {`default = merge(super, { p = {} }); merge = true; element_default = { size = local.here }`, pools},
	"every other layer":  {`default = merge(super, { p = local.here }); merge = true`, `default = { q = local.here }; merge = true`, ``, tags},
	"between constants":  {`default = super; element_default = { size = local.here }`, `default = { p = {} }; merge = true`, pools},
	"unknown":            {`default = merge(super, unknown_map); merge = true`, tags},
	"failing":            {`default = merge(super, local.null.key); merge = true`, `default = unknown_map`, tags},
}

func (c chain) repeated(times int) chain {
	return append(slices.Repeat(c[:len(c)-1], times), c[len(c)-1])
}

func TestCostGrowsInStepWithTheDepth(t *testing.T) {
	for name, c := range deepChains {
		for _, input := range []string{unset, `null`, `{}`, `dynamic`} {
			// This is the validate walk, which also checks the defaults that are not needed.
			cost := func(c chain) (calls int) {
				memo := new(steps.Memo)
				c.runIn(t, input, func(l *steps.Layer) steps.Scope {
					s := counting{scopeOf(l), memo, &calls}
					_ = l.CheckDefaults(s) // Only its cost matters here.
					return s
				})
				return calls
			}
			if shallow, deep := cost(c.repeated(4)), cost(c.repeated(40)); shallow == 0 || deep > 15*shallow {
				t.Errorf("%s, given %s: %d calls at depth 4, and %d at depth 40", name, input, shallow, deep)
			}
		}
	}
}

func TestOneLayerEvaluatesEachDefaultOnceWithoutASharedMemo(t *testing.T) {
	const depth = 40
	var calls int
	layer := deepChains["extended, merged"].repeated(depth).layer(t)
	got, _, diags := layer.Evaluate(steps.Input{}, counting{scopeOf(layer), nil, &calls})
	expect(t, "value", `{a=5,b=2}`, show(got)+listed(diags))
	expect(t, "evaluations and steps down", fmt.Sprint(depth+depth-1), fmt.Sprint(calls))
}

func TestSharingAMemoChangesNoResult(t *testing.T) {
	for name, c := range deepChains {
		for _, input := range []string{unset, `null`, `{}`, `dynamic`, `sensitive({})`} {
			memo := new(steps.Memo)
			shared := c.repeated(3).runIn(t, input, func(l *steps.Layer) steps.Scope { return counting{scopeOf(l), memo, new(int)} })
			expect(t, name+", given "+input, c.repeated(3).run(t, input), shared)
		}
	}
}

func TestAnErrorBelowIsReportedOnce(t *testing.T) {
	c := append(slices.Repeat(chain{`default = super; merge = true`}, 30), `default = local.null.key; merge = true`, tags)
	expect(t, "error", `w1.tf:3: Attempt to get attribute from null value: This value is null, so it does not have any attributes.`, c.run(t, `{}`))
}
