// Package known works out the values in a configuration that need no provider and
// no state, and where each part of them is written. With these two modules:
//
//	1  module "logs" {                1  variable "tags" {}
//	2    source = "./bucket"
//	3    tags = merge(local.common, {
//	4      Key = aws_kms_key.k.id
//	5    })
//	6  }
//	7  locals { common = { Team = "web" } }
//
// the variable tags of module.logs has two [Leaf] values. Team is "web", from line 7.
// Key, from line 4, is unknown, and a [Gap] names aws_kms_key.k as the cause.
//
// A value is only worked out when it is asked for, and then once. What wrappers do
// to it is decided by package steps, as in a plan.
package known

import (
	"fmt"
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"nigari/configs/internal/literal"
	"nigari/configs/internal/source"
	"nigari/configs/secrets"
	"nigari/configs/tree"
	"nigari/lang"
	"nigari/lang/template"
)

// configuration is what all module instances share.
type configuration struct {
	root      *Instance
	inputs    tree.Inputs
	functions map[string]function.Function
	ledger    *secrets.Ledger
	secrets   *secretValues // filled by findSecrets
}

// Instance is one instance of a module.
type Instance struct {
	Module  *source.Module
	Address string // empty for the root

	// Key is cty.NilVal for a call without count and for_each. If they are not known,
	// one instance with an unknown key stands for all.
	Key cty.Value

	config *configuration
	parent *Instance
	call   *source.Call // the parent's, which makes this instance
	each   *Value       // each.value, or nil

	values map[string]*Value // by an address such as var.tags
	handed map[string]handed // what each inherited variable hands down
	calls  map[string]*expansion
}

// Root returns the root module's instance. ledger has the places of the configuration's secrets.
func Root(m *source.Module, inputs tree.Inputs, builtIn map[string]function.Function, ledger *secrets.Ledger) *Instance {
	functions := maps.Clone(builtIn)
	for _, prefix := range []string{"", "core::"} {
		functions[prefix+"matrix"] = lang.Matrix(cty.Value.ContainsMarked)
		functions[prefix+"deepmerge"] = lang.DeepMerge()
		functions[prefix+"template"] = template.Function(template.Host{Functions: functions, IsSecret: cty.Value.ContainsMarked})
		for _, name := range []string{"timestamp", "plantimestamp", "uuid", "bcrypt", "ephemeralasnull"} {
			delete(functions, prefix+name) // Their results differ from run to run, or depend on marks that only a plan has.
		}
	}
	config := &configuration{inputs: inputs, functions: functions, ledger: ledger}
	config.root = newInstance(config, m)
	return config.root
}

func newInstance(config *configuration, m *source.Module) *Instance {
	return &Instance{Module: m, config: config, values: map[string]*Value{}, handed: map[string]handed{}, calls: map[string]*expansion{}}
}

// once returns a value of the instance, and works it out if this is the first time.
func (i *Instance) once(name string, at hcl.Range, workOut func() *Value) *Value {
	if i.values[name] == nil {
		i.values[name] = unknown(at, name+" needs itself")
		i.values[name] = workOut()
	}
	return i.values[name]
}

// expansion is what the count, for_each or enabled of a call comes to.
type expansion struct {
	instances []*Instance
	by        *Value // the argument's value, or nil if the call has none
	isKnown   bool
}

// mostInstances keeps a mistyped count from using up the memory.
const mostInstances = 100_000

// Instances returns the instances of one of the module's calls, in the order of their keys.
func (i *Instance) Instances(call string) []*Instance {
	return i.expand(call).instances
}

func (i *Instance) expand(name string) *expansion {
	if i.calls[name] != nil {
		return i.calls[name]
	}
	call := i.Module.Called[name]
	e := &expansion{isKnown: true}
	attr := call.Repetition()
	if attr == nil {
		e.instances = []*Instance{i.child(call, cty.NilVal, nil)}
		i.calls[name] = e
		return e
	}
	i.calls[name] = &expansion{by: unknown(attr.Range, fmt.Sprintf("the %s of %s needs itself", attr.Name, call))}
	e.by = scope{in: i}.eval(attr.Expr)
	if e.instances, e.isKnown = i.children(call, e.by); !e.isKnown {
		if e.by.IsWhollyKnown() {
			e.by = unknown(attr.Range, fmt.Sprintf("the %s of %s is not valid, or above %d", attr.Name, call, mostInstances))
		}
		key := cty.DynamicVal
		if attr == call.Enabled {
			key = cty.NilVal
		}
		e.instances = []*Instance{i.child(call, key, derived(cty.DynamicVal, e.by))}
	}
	i.calls[name] = e
	return e
}

// children also reports whether the value of count, for_each or enabled says what they are.
func (i *Instance) children(call *source.Call, by *Value) (all []*Instance, isKnown bool) {
	val, marks := by.Unmark()
	if !val.IsKnown() || val.IsNull() {
		return nil, false
	}
	switch ty := val.Type(); {
	case call.Count != nil:
		count, err := convert.Convert(val, cty.Number)
		if err != nil || !count.AsBigFloat().IsInt() || count.GreaterThan(cty.NumberIntVal(mostInstances)).True() {
			return nil, false
		}
		n, _ := count.AsBigFloat().Int64()
		for index := range n {
			all = append(all, i.child(call, cty.NumberIntVal(index), derived(cty.NumberIntVal(index), by)))
		}
		return all, n >= 0
	case call.ForEach == nil:
		enabled, err := convert.Convert(val, cty.Bool)
		if err == nil && enabled.True() {
			all = []*Instance{i.child(call, cty.NilVal, nil)}
		}
		return all, err == nil
	case !ty.IsMapType() && !ty.IsObjectType() && !ty.IsSetType():
		return nil, false
	}
	for it := val.ElementIterator(); it.Next(); {
		key, element := it.Element()
		if !key.IsKnown() || key.IsNull() || key.Type() != cty.String {
			return nil, false
		}
		each := derived(element.WithMarks(marks), by)
		each.isPart = true
		each.origin = func(path []string) Place { return by.origin(append([]string{key.AsString()}, path...)) }
		all = append(all, i.child(call, key.WithMarks(marks), each))
	}
	return all, true
}

func (i *Instance) child(call *source.Call, key cty.Value, each *Value) *Instance {
	child := newInstance(i.config, call.Callee)
	child.parent, child.call, child.Key, child.each, child.Address = i, call, key, each, i.AddressOf(call.Name)
	switch {
	case key == cty.NilVal:
	case key.IsMarked():
		child.Address += "[" + source.Hidden + "]"
	case !key.IsKnown():
		child.Address += "[*]"
	default:
		child.Address += "[" + literal.Line.Value(key) + "]"
	}
	return child
}

// AddressOf returns the whole address of one of the module's calls.
func (i *Instance) AddressOf(call string) string {
	if i.Address == "" {
		return "module." + call
	}
	return i.Address + ".module." + call
}
