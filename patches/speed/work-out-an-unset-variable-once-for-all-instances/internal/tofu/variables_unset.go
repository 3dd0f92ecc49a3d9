// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"nigari/configs/arguments"
	"nigari/configs/inherit"

	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
)

// A variable that no caller sets has its default in every instance of its
// module. It is then worked out once, and its two nodes visit no instance.

// sharedDefaults is the walk's slot for those values, by module. The lock of
// the walk's variable values guards it.
type sharedDefaults struct {
	modules map[string]*sharedModule
}

type sharedModule struct {
	values map[string]cty.Value

	// instances are those that the configuration declares. One that is only in
	// state has no variables: its prevent_destroy must not see a default.
	instances map[string]bool
}

// valuesWith returns the map that holds a variable of a module instance, whose
// address as text is key. The caller holds the lock.
func valuesWith(e *Evaluator, all map[string]map[string]cty.Value, module addrs.ModuleInstance, key, name string) map[string]cty.Value {
	if _, own := all[key][name]; own || e == nil || e.store == nil {
		return all[key]
	}
	shared := slotOf[sharedDefaults](e.store).modules[module.Module().String()]
	if shared == nil || !shared.instances[key] {
		return all[key]
	}
	if _, ok := shared.values[name]; ok || all[key] == nil {
		return shared.values
	}
	return all[key]
}

func (c *BuiltinEvalContext) isShared(module addrs.Module, name string) bool {
	c.VariableValuesLock.Lock()
	defer c.VariableValuesLock.Unlock()
	shared := slotOf[sharedDefaults](c.Evaluator.store).modules[module.String()]
	return shared != nil && shared.values[name].Type() != cty.NilType
}

func (c *BuiltinEvalContext) share(module addrs.Module, name string, val cty.Value) {
	c.VariableValuesLock.Lock()
	defer c.VariableValuesLock.Unlock()
	slot, key := slotOf[sharedDefaults](c.Evaluator.store), module.String()
	if slot.modules == nil {
		slot.modules = map[string]*sharedModule{}
	}
	if slot.modules[key] == nil {
		slot.modules[key] = &sharedModule{map[string]cty.Value{}, map[string]bool{}}
		for _, instance := range c.InstanceExpander().ExpandModule(module) {
			slot.modules[key].instances[instance.String()] = true
		}
	}
	slot.modules[key].values[name] = val
}

// shareDefault reports whether it has given every instance its value.
func (n *nodeExpandModuleVariable) shareDefault(evalCtx EvalContext) bool {
	if storeOf(evalCtx) == nil {
		return false
	}
	c := evalCtx.(*BuiltinEvalContext)
	if forward, ok := n.Expr.(*inherit.Forward); ok {
		if !c.isShared(n.Module[:len(n.Module)-1-forward.Past], forward.Variable.Name) {
			return false
		}
	} else if n.isSetInAnyInstance(evalCtx) || !handsDownNothing(n.Config) {
		return false
	}
	val, diags := prepareFinalInputVariableValue(n.Addr.Absolute(n.Module.UnkeyedInstanceShim()), &InputValue{}, n.Config)
	if len(diags) == 0 {
		c.share(n.Module, n.Addr.Name, val)
	}
	return len(diags) == 0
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

// handsDownNothing reports whether no layer below needs to know more of an unset
// variable than that it is unset: none refines it, transforms it or has a rule.
func handsDownNothing(cfg *configs.Variable) bool {
	v := cfg.Inherited
	for ; v != nil && v.Base != nil; v = v.Base {
		if !v.IsPassedThrough() {
			return false
		}
	}
	return v == nil || len(v.Rules) == 0
}

// hasNothingToDo reports whether no instance has anything to work out or check.
func (n *nodeVariableReference) hasNothingToDo(evalCtx EvalContext) bool {
	return storeOf(evalCtx) != nil && len(n.Config.Validations) == 0 &&
		((n.Config.Inherited == nil && n.Config.Deprecated == "") || evalCtx.(*BuiltinEvalContext).isShared(n.Module, n.Addr.Name))
}
