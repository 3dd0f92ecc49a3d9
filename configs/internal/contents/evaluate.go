package contents

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/arguments"
	"nigari/configs/block"
	"nigari/configs/inherit"
	"nigari/configs/internal/traverse"
	"nigari/configs/steps"
)

// evaluator works out a module's values without providers or state. Whatever needs
// those, fails, or is a secret, is unknown. It is a [steps.NestedScope].
type evaluator struct {
	*Reader
	at     *site
	caller *evaluator

	// withDefaults gives the top module's optional variables their defaults. Otherwise all are unknown.
	withDefaults bool

	// assumed holds what a caller is taken to give for some of the top module's variables.
	assumed map[string]steps.Input

	values   map[string]cty.Value // of locals and variables, by their names as parts
	handed   map[string]steps.Input
	children map[string]*evaluator
	memo     *steps.Memo
}

// evaluators are those of one module for a caller who sets only what is required, and for any caller.
type evaluators struct {
	byDefault, forAll *evaluator
}

func (r *Reader) evaluators() evaluators {
	return evaluators{r.evaluator(r.top, nil, true, new(steps.Memo)), r.evaluator(r.top, nil, false, new(steps.Memo))}
}

func (r *Reader) evaluator(at *site, caller *evaluator, withDefaults bool, memo *steps.Memo) *evaluator {
	return &evaluator{
		Reader: r, at: at, caller: caller, withDefaults: withDefaults, memo: memo,
		values: map[string]cty.Value{}, handed: map[string]steps.Input{}, children: map[string]*evaluator{},
	}
}

func (e evaluators) below(call string) evaluators {
	return evaluators{e.byDefault.child(call), e.forAll.child(call)}
}

// child stands for all instances of a call at once, since each and count are unknown.
func (e *evaluator) child(call string) *evaluator {
	if e.children[call] == nil {
		e.children[call] = e.evaluator(e.at.children[call], e, e.withDefaults, e.memo)
	}
	return e.children[call]
}

// in returns the evaluator of any module, given that of the top one.
func (e *evaluator) in(at *site) *evaluator {
	if at.caller == nil {
		return e
	}
	return e.in(at.caller).child(strings.TrimPrefix(at.call.String(), "module."))
}

func (e *evaluator) value(expr hclsyntax.Expression) cty.Value {
	if expr == nil || e.secrets[placed{e.at, expr.Range()}] != public {
		return cty.DynamicVal
	}
	val, _ := e.Eval(expr)
	return val
}

// Eval returns no errors: what fails is unknown.
func (e *evaluator) Eval(expr hcl.Expression) (cty.Value, hcl.Diagnostics) {
	ctx := &hcl.EvalContext{Functions: e.functions, Variables: map[string]cty.Value{}}
	// A function that is missing would look like a failure to try().
	if slices.ContainsFunc(block.Wrapped{Expression: expr}.Functions(), func(name hcl.Traversal) bool {
		_, exists := e.functions[name.RootName()]
		return !exists
	}) {
		return cty.DynamicVal, nil
	}
	named := map[string]map[string]cty.Value{"var": {}, "local": {}, "module": {}}
	for _, reference := range expr.Variables() {
		root := reference.RootName()
		ctx.Variables[root] = cty.DynamicVal
		if name := traverse.NameAfter(root, reference); name == "" {
			delete(named, root)
		} else if named[root] != nil {
			named[root][name] = e.lookUp(root, name, reference, named[root][name])
		}
	}
	for root, values := range named {
		ctx.Variables[root] = cty.ObjectVal(values)
	}
	val, diags := expr.Value(ctx)
	if diags.HasErrors() || val.ContainsMarked() {
		return cty.DynamicVal, nil
	}
	return val, nil
}

// lookUp returns the value of root.name. For a call, that is the outputs in earlier and the one that the reference reads.
func (e *evaluator) lookUp(root, name string, reference hcl.Traversal, earlier cty.Value) cty.Value {
	switch child := e.at.children[name]; {
	case root == "var" && e.at.Variables[name] != nil:
		return e.variable(e.at.Variables[name])
	case root == "local" && e.at.Locals[name] != nil:
		return e.once("local."+name, func() cty.Value { return e.value(toNative(e.at.Locals[name])) })
	case root != "module" || child == nil || len(reference) < 3 || earlier != cty.NilVal && !earlier.IsKnown():
	case child.call.Count == nil && child.call.ForEach == nil && child.call.Enabled == nil && child.Outputs[traverse.Name(reference[2])] != nil:
		o, callee := child.Outputs[traverse.Name(reference[2])], e.child(name)
		outputs := map[string]cty.Value{o.Name: callee.once("output."+o.Name, func() cty.Value { return callee.value(child.outputValue(o)) })}
		if earlier != cty.NilVal {
			maps.Copy(outputs, earlier.AsValueMap())
		}
		return cty.ObjectVal(outputs)
	}
	return cty.DynamicVal
}

func (e *evaluator) once(name string, work func() cty.Value) cty.Value {
	if _, done := e.values[name]; !done {
		e.values[name] = cty.DynamicVal // for a value that needs itself
		e.values[name] = work()
	}
	return e.values[name]
}

var unknownInput = steps.Input{Value: cty.DynamicVal}

func (e *evaluator) variable(v *inherit.Variable) cty.Value {
	return e.once("var."+v.Name, func() cty.Value {
		if e.handed[v.Name] = unknownInput; e.secretVariables[v] != public {
			return cty.DynamicVal
		}
		if v.Base == nil {
			if preview := v.Layer().Preview(e.given(v)); preview.Err == nil {
				return preview.Effective
			}
			return cty.DynamicVal
		}
		value, handed, diags := v.Evaluate(e.given(v), e)
		if diags.HasErrors() {
			return cty.DynamicVal
		}
		e.handed[v.Name] = handed
		return value
	})
}

func (e *evaluator) given(v *inherit.Variable) steps.Input {
	if in, assumed := e.assumed[v.Name]; assumed {
		return in
	}
	switch f := e.at.feedOf(v.Name); {
	case e.caller == nil && (!e.withDefaults || v.Required()):
		return unknownInput
	case f.inherited != nil:
		e.caller.variable(f.inherited)
		if f.argument == nil {
			return e.caller.handed[f.inherited.Name]
		}
		return f.inherited.Layer().Transformed(e.caller.value(f.argument), e.caller.handed[f.inherited.Name])
	case f.argument == nil:
		return steps.Input{}
	case e.at.call.Arguments[v.Name] != nil:
		return steps.Input{Value: e.caller.value(f.argument)}
	default:
		values, problem := arguments.Read(e.caller.at.ArgumentBlocks[e.at.call.Name], e.at.Module.Module.Module, e.caller.value(f.argument))
		if value, set := values.Of(v.Name); problem != "" {
			return unknownInput
		} else if set {
			return steps.Input{Value: value}
		}
		return steps.Input{}
	}
}

func (e *evaluator) Below(call string) steps.Scope { return e.child(call) }
func (e *evaluator) Memo() *steps.Memo             { return e.memo }

// Secrets are unknown here, so no value needs a mark.

func (*evaluator) MarkSensitive(val cty.Value) cty.Value  { return val }
func (*evaluator) DropDeprecated(val cty.Value) cty.Value { return val }
func (*evaluator) HasSensitive(cty.Value) bool            { return false }
func (*evaluator) HasEphemeral(cty.Value) bool            { return false }
