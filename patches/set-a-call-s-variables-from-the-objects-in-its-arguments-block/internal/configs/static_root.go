// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"nigari/configs/steps"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// rootCall returns how the root module above this one is called. All static values come from there in the end.
func (m *Module) rootCall() *StaticModuleCall {
	for m.StaticEvaluator.call.caller.config != nil {
		m = m.StaticEvaluator.call.caller.config.Module
	}
	return &m.StaticEvaluator.call
}

// viewRootVariables changes how static evaluation gets the root module's variables, in every module,
// until restore is called. A configuration is loaded by one goroutine, so nothing else sees the change.
func (m *Module) viewRootVariables(view func(StaticModuleVariables) StaticModuleVariables) (restore func()) {
	root := m.rootCall()
	vars, memo := root.vars, root.memo
	root.vars, root.memo = view(vars), nil
	return func() { root.vars, root.memo = vars, memo }
}

// staticMemo is an alias, so that upstream's file can have a field of this type without a new import.
type staticMemo = steps.Memo

// Memo implements nigari/configs/steps.MemoScope. Each view of the root's variables has one of its own.
func (w staticWrapper) Memo() *steps.Memo {
	root := w.eval.cfg.rootCall()
	if root.memo == nil {
		root.memo = &steps.Memo{}
	}
	return root.memo
}

// withoutPrompts is a view in which a required variable without a value is unknown. The user is not asked for it.
func withoutPrompts(given StaticModuleVariables) StaticModuleVariables {
	return func(v *Variable) (cty.Value, hcl.Diagnostics) {
		if !v.Required() {
			return given(v)
		}
		probe := *v
		probe.Default = cty.DynamicVal
		return given(&probe)
	}
}
