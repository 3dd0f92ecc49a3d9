package known

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"nigari/configs/block"
	"nigari/configs/internal/traverse"
	"nigari/internal/sorted"
)

// scope is where an expression stands. The zero scope is for constants, such as those in a .tfvars file.
type scope struct {
	in     *Instance
	callee *Instance // for an argument: the instance that receives it, and gives each and count their values
	super  *Value    // for a default that reads super, while its origins are looked for
}

// unknownResult stands in for a function that only a plan can call. Leaving it
// out would be an error, which try() would take for a result.
var unknownResult = function.New(&function.Spec{
	VarParam: &function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true},
	Type:     function.StaticReturnType(cty.DynamicPseudoType),
	Impl:     func([]cty.Value, cty.Type) (cty.Value, error) { return cty.DynamicVal, nil },
})

// eval never fails: an expression with errors is unknown, and has a gap that says so.
func (s scope) eval(expr hcl.Expression) *Value {
	finder := &originFinder{scope: s}
	result := &Value{origin: func(path []string) Place { return finder.origin(expr, path) }}
	var ctx *hcl.EvalContext
	var references []hcl.Traversal
	var gaps []Gap
	if s.in != nil {
		references = expr.Variables()
		ctx = (&hcl.EvalContext{Functions: s.in.config.functions}).NewChild()
		ctx.Variables, result.reads = s.bind(references)
		ctx.Functions = map[string]function.Function{}
		for _, called := range (block.Wrapped{Expression: expr}).Functions() {
			result.callsSensitive = result.callsSensitive || strings.TrimPrefix(called.RootName(), "core::") == "sensitive"
			if _, exists := s.in.config.functions[called.RootName()]; !exists {
				ctx.Functions[called.RootName()] = unknownResult
				gaps = append(gaps, Gap{called.SourceRange(), called.RootName() + "() needs a plan"})
			}
		}
	}
	result.references, result.context = references, ctx
	val, diags := expr.Value(ctx)
	switch result.Value = val; {
	case diags.HasErrors():
		result.Value, result.gaps, result.failed = cty.DynamicVal, failure(expr.Range(), diags), true
	case !val.IsWhollyKnown():
		for i, read := range result.reads {
			if read.isKnown() {
				continue
			}
			if part, _ := references[i].TraverseAbs(ctx); !part.IsWhollyKnown() {
				result.needs = append(result.needs, read)
			}
		}
		if result.gaps = gaps; result.isKnown() {
			result.gaps = []Gap{{expr.Range(), unexplained}}
		}
	}
	return result
}

// unexplained is the gap of an expression that is unknown for none of its own references, as one with super can be.
const unexplained = "the expression needs a plan"

// failure keeps only an error's summary, since its detail may quote a secret.
func failure(at hcl.Range, diags hcl.Diagnostics) []Gap {
	first := diags[slices.IndexFunc(diags, func(diag *hcl.Diagnostic) bool { return diag.Severity == hcl.DiagError })]
	if first.Subject != nil && first.Subject.Filename != "" {
		at = *first.Subject
	}
	return []Gap{{at, fmt.Sprintf(`the error %q, which "tofu plan" explains`, first.Summary)}}
}

// bind returns the variables of an evaluation context, and the value behind each reference.
func (s scope) bind(references []hcl.Traversal) (map[string]cty.Value, []*Value) {
	// A call is one object, so it needs the outputs of all references to it.
	outputs := map[string][]string{}
	for _, traversal := range references {
		if call := traverse.NameAfter("module", traversal); s.in.Module.Called[call] != nil {
			outputs[call] = append(outputs[call], s.in.outputsRead(traversal)...)
		}
	}
	variables, named, reads := map[string]cty.Value{}, map[string]map[string]cty.Value{}, make([]*Value, len(references))
	for i, traversal := range references {
		root := traversal.RootName()
		name := traverse.NameAfter(root, traversal)
		if root == "module" && s.in.Module.Called[name] != nil {
			reads[i] = s.in.callValue(name, slices.Compact(slices.Sorted(slices.Values(outputs[name]))))
		} else {
			reads[i] = s.lookUp(traversal)
		}
		switch {
		case root == "super" && s.super != nil:
			variables[root] = s.super.Value
		case name == "":
			variables[root] = cty.DynamicVal
		case named[root] == nil:
			named[root] = map[string]cty.Value{name: reads[i].Value}
		default:
			named[root][name] = reads[i].Value
		}
	}
	for root, values := range named {
		variables[root] = cty.ObjectVal(values)
	}
	return variables, reads
}

// lookUp returns the value of the first two steps of a reference to anything but a call.
func (s scope) lookUp(traversal hcl.Traversal) *Value {
	root, at := traversal.RootName(), traversal.SourceRange()
	name, m := traverse.NameAfter(root, traversal), s.in.Module
	switch address := root + "." + name; {
	case root == "super" && s.super != nil:
		return s.super
	case root == "var" && m.Variables[name] != nil:
		return s.in.variable(name)
	case root == "local" && m.Locals[name] != nil:
		return s.in.once(address, m.Locals[name].Range(), func() *Value {
			return scope{in: s.in}.eval(m.Locals[name]).hiddenIf(s.in.config.ledger.Touches(m.Locals[name].Range()))
		})
	case s.callee != nil && s.callee.each != nil && (address == "each.value" || address == "count.index"):
		return s.callee.each
	case s.callee != nil && s.callee.each != nil && address == "each.key":
		return derived(s.callee.Key, s.callee.each)
	case address == "path.module":
		return constant(cty.StringVal(filepath.ToSlash(m.Dir)), at)
	case address == "path.root":
		return constant(cty.StringVal(filepath.ToSlash(s.in.config.root.Module.Dir)), at)
	case address == "terraform.workspace" || address == "tofu.workspace":
		return constant(cty.StringVal(s.in.config.inputs.Workspace), at)
	case slices.Contains([]string{"var", "local", "module", "each", "count"}, root):
		return unknown(at, address+" does not exist here")
	case slices.Contains([]string{"path", "terraform", "tofu"}, root):
		return unknown(at, address+" needs a plan")
	case slices.Contains([]string{"data", "ephemeral", "resource"}, root) && len(traversal) > 2:
		return unknown(at, address+"."+traverse.Name(traversal[2])+" needs a provider or state")
	default:
		return unknown(at, address+" needs a provider or state")
	}
}

// outputsRead returns the one output that a reference to a call names, or else all.
// Reading no more than that lets a caller feed one output back into another input.
func (i *Instance) outputsRead(traversal hcl.Traversal) []string {
	call, at := i.Module.Called[traverse.NameAfter("module", traversal)], 2
	if call.Count != nil || call.ForEach != nil {
		at++
	}
	if at < len(traversal) && call.Callee.Outputs[traverse.Name(traversal[at])] != nil {
		return []string{traverse.Name(traversal[at])}
	}
	return sorted.Keys(call.Callee.Outputs)
}

// callValue returns module.NAME, with only some of its outputs.
func (i *Instance) callValue(name string, outputs []string) *Value {
	at := i.Module.Declarations("module", name)[0].DefRange
	return i.once(fmt.Sprintf("module.%s (%s)", name, strings.Join(outputs, ", ")), at, func() *Value {
		return i.gather(name, at, func(instance *Instance) *Value {
			values, reads := map[string]cty.Value{}, []*Value{}
			for _, output := range outputs {
				values[output], reads = instance.output(output).Value, append(reads, instance.output(output))
			}
			return (&Value{Value: cty.ObjectVal(values), origin: func(path []string) Place {
				if len(path) == 0 || !slices.Contains(outputs, path[0]) {
					return Place{Range: at}
				}
				return instance.output(path[0]).origin(path[1:])
			}}).madeFrom(reads)
		})
	})
}

// gather takes a value from each instance of a call. It returns a tuple of them for
// count, an object for for_each, and else the one value, or null if the call is disabled.
func (i *Instance) gather(name string, at hcl.Range, valueIn func(*Instance) *Value) *Value {
	call, e := i.Module.Called[name], i.expand(name)
	switch repeated := call.Count != nil || call.ForEach != nil; {
	case !e.isKnown:
		return derived(cty.DynamicVal, e.by)
	case !repeated && len(e.instances) == 0:
		return derived(cty.NullVal(cty.DynamicPseudoType), e.by)
	case !repeated:
		return valueIn(e.instances[0])
	}
	reads, byKey := []*Value{}, map[string]*Value{}
	list, object := []cty.Value{}, map[string]cty.Value{}
	for _, instance := range e.instances {
		v := valueIn(instance)
		key, _ := keyText(instance.Key)
		reads, byKey[key], list, object[key] = append(reads, v), v, append(list, v.Value), v.Value
	}
	result := &Value{Value: cty.ObjectVal(object).WithSameMarks(e.by.Value), origin: func(path []string) Place {
		if len(path) == 0 || byKey[path[0]] == nil {
			return Place{Range: at}
		}
		return byKey[path[0]].origin(path[1:])
	}}
	if call.Count != nil {
		result.Value = cty.TupleVal(list)
	}
	result.madeFrom(reads).reads = append(reads, e.by)
	return result
}

func (i *Instance) output(name string) *Value {
	o := i.Module.Outputs[name]
	return i.once("output."+name, o.DeclRange, func() *Value {
		var v *Value
		if o.Base != nil {
			v = i.gather(o.Call.Name, o.Call.DeclRange, func(base *Instance) *Value { return base.output(o.Base.Name) })
		} else if attr := i.Module.Attributes("output", name)["value"]; attr != nil {
			v = scope{in: i}.eval(attr.Expr)
		} else {
			v = unknown(o.DeclRange, "the output has no value")
		}
		return i.config.markAs(v, o.Sensitive, o.Ephemeral)
	})
}
