// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"sync"

	"nigari/configs/arguments"
	"nigari/configs/inherit"

	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/instances"
)

// unsetVariables is the walk's slot for the variables that no caller sets. Each has its default
// in every instance of its module, so that is worked out once, and stored for no instance.
//
// [configs.Lean] knows many of them before there is a graph, and those get no nodes.
// The input node of any other finds it out, and then neither of its nodes visits an instance.
type unsetVariables struct {
	defaults sync.Map // of unsetVariable, by *configs.Variable

	once sync.Once
	lean *configs.Lean
}

type unsetVariable struct {
	values map[string]cty.Value // with the one variable, in the form that OpenTofu keeps a module's

	// expander tells which instances the configuration declares. One that is only in state has
	// no variables, and its prevent_destroy must not see a default. It is nil for a variable
	// without nodes, since no module with such a prevent_destroy has any of those.
	expander *instances.Expander
}

// unset returns a variable's entry, if it is known to be unset.
func (e *Evaluator) unset(variable *configs.Variable) (unsetVariable, bool) {
	slot := slotOf[unsetVariables](e.store)
	if entry, ok := slot.defaults.Load(variable); ok {
		return entry.(unsetVariable), true
	}
	slot.once.Do(func() { slot.lean = e.Config.Lean() })
	if slot.lean == nil || !slot.lean.Unset[variable] {
		return unsetVariable{}, false
	}
	return e.storeDefault(variable, nil)
}

// storeDefault makes a variable's entry, unless being unset has an error or a warning to report.
func (e *Evaluator) storeDefault(variable *configs.Variable, expander *instances.Expander) (unsetVariable, bool) {
	val, diags := prepareFinalInputVariableValue(addrs.RootModuleInstance.InputVariable(variable.Name), &InputValue{}, variable)
	entry := unsetVariable{map[string]cty.Value{variable.Name: val}, expander}
	if len(diags) == 0 {
		slotOf[unsetVariables](e.store).defaults.Store(variable, entry)
	}
	return entry, len(diags) == 0
}

// orUnset returns the values of a module instance's variables, unless they lack this one because it is unset.
func (e *Evaluator) orUnset(values map[string]cty.Value, module addrs.ModuleInstance, name string) map[string]cty.Value {
	if _, own := values[name]; own || e == nil || e.store == nil {
		return values
	}
	config := e.Config.DescendentForInstance(module)
	if config == nil {
		return values
	}
	entry, ok := e.unset(config.Module.Variables[name])
	if !ok || (entry.expander != nil && len(entry.expander.GetDeepestExistingModuleInstance(module)) < len(module)) {
		return values
	}
	return entry.values
}

func isUnset(evalCtx EvalContext, module addrs.Module, name string) bool {
	_, ok := evalCtx.(*BuiltinEvalContext).Evaluator.unset(configOf(evalCtx).Descendent(module).Module.Variables[name])
	return ok
}

// shareDefault stores the default of a variable that no instance sets, and reports whether it has.
func (n *nodeExpandModuleVariable) shareDefault(evalCtx EvalContext) bool {
	if storeOf(evalCtx) == nil {
		return false
	}
	if forward, ok := n.Expr.(*inherit.Forward); ok {
		if !isUnset(evalCtx, n.Module[:len(n.Module)-1-forward.Past], forward.Variable.Name) {
			return false
		}
	} else if n.isSetInAnyInstance(evalCtx) || !n.Config.HandsDownNothing() {
		return false
	}
	_, ok := evalCtx.(*BuiltinEvalContext).Evaluator.storeDefault(n.Config, evalCtx.InstanceExpander())
	return ok
}

func (n *nodeExpandModuleVariable) isSetInAnyInstance(evalCtx EvalContext) bool {
	pick, ok := n.Expr.(*arguments.Pick)
	if !ok {
		return n.Expr != nil
	}
	byInstance, evaluated := argumentsOf(evalCtx, n.Module)
	for _, values := range byInstance {
		if pick.In(values) != nil {
			return true
		}
	}
	return !evaluated
}

// hasNothingToDo reports whether no instance has anything to work out or check.
func (n *nodeVariableReference) hasNothingToDo(evalCtx EvalContext) bool {
	return storeOf(evalCtx) != nil && len(n.Config.Validations) == 0 &&
		((n.Config.Inherited == nil && n.Config.Deprecated == "") || isUnset(evalCtx, n.Module, n.Addr.Name))
}
