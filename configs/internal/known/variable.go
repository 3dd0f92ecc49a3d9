package known

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/arguments"
	"nigari/configs/inherit"
	"nigari/configs/steps"
)

// handed is what a variable gets from its caller, before any default or conversion.
type handed struct {
	input steps.Input
	reads []*Value
}

func handing(written *Value) handed {
	if written == nil {
		return handed{}
	}
	return handed{steps.Input{Value: written.Value}, []*Value{written}}
}

// Variable returns var.NAME as the instance reads it, with a mark on each part that must not be shown.
func (i *Instance) Variable(name string) *Value {
	return i.config.withoutSecrets(i.variable(name))
}

func (i *Instance) variable(name string) *Value {
	v := i.Module.Variables[name]
	return i.once("var."+name, v.DeclRange, func() *Value {
		given := i.given(v)
		val, gaps := cty.DynamicVal, []Gap(nil)
		if v.Base != nil {
			in := &stepScope{i, &given.reads}
			effective, down, diags := v.Evaluate(given.input, in)
			if val = effective; diags.HasErrors() {
				val, gaps, down = cty.DynamicVal, failure(v.DeclRange, diags), steps.Input{Value: cty.DynamicVal}
				given.reads = append(given.reads, &Value{Value: val, gaps: gaps})
			}
			i.handed[name] = handed{input: down, reads: given.reads}
		} else if p := v.Layer().Preview(given.input); p.Err == nil {
			val = p.Effective
		} else {
			gaps = []Gap{{v.DeclRange, fmt.Sprintf(`var.%s gets no value that suits it, which "tofu plan" explains`, name)}}
		}
		result := (&Value{Value: val, gaps: gaps}).madeFrom(given.reads)
		result.origin = func(path []string) Place { return i.originInVariable(v, val, path) }
		if i.parent == nil {
			result.rootVariable = name
		}
		if v.Secret() {
			return i.config.markAs(result, v.Sensitive, v.Ephemeral)
		}
		return result.hiddenIf(i.Module.IsSecret(v))
	})
}

// inheritedAs returns the parent's variable that inherits v, or nil.
func (i *Instance) inheritedAs(v *inherit.Variable) *inherit.Variable {
	if i.parent == nil || i.call.Inherits == nil {
		return nil
	}
	return i.call.Inherits.Inherited(v.Name)
}

func (i *Instance) given(v *inherit.Variable) handed {
	written, outer := i.written(v), i.inheritedAs(v)
	if outer == nil {
		return handing(written)
	}
	above := i.parent.variable(outer.Name)
	down, done := i.parent.handed[outer.Name]
	if !done { // It is being worked out, and needs this variable through super.
		return handing(above)
	}
	if written != nil {
		return handed{outer.Layer().Transformed(written.Value, down.input), []*Value{written}}
	}
	// The first of these carries the variable's name if it is the root's, and says if it holds secrets.
	named := &Value{rootVariable: above.rootVariable, holdsSecrets: above.holdsSecrets}
	return handed{input: down.input, reads: append([]*Value{named}, down.reads...)}
}

// written returns what the instance's call, or the root's inputs, give a variable, or nil.
func (i *Instance) written(v *inherit.Variable) *Value {
	caller := scope{in: i.parent, callee: i}
	switch {
	case i.parent == nil:
		return i.rootInput(v)
	case i.call.Arguments[v.Name] != nil:
		expr := i.call.Arguments[v.Name].Expr
		return i.once("the argument "+v.Name, expr.Range(), func() *Value { return caller.eval(expr) })
	case i.call.From == nil:
		return nil
	}
	from := i.once("from", i.call.From.Range(), func() *Value { return caller.eval(i.call.From) })
	block := i.parent.Module.ArgumentBlocks[i.call.Name]
	all, problem := arguments.Read(block, i.Module.Module.Module, from.Value)
	val, set := all.Of(v.Name)
	switch {
	case problem != "":
		return unknown(i.call.From.Range(), "from is not an object or a list of objects")
	case !set:
		return nil
	}
	picked := derived(val, from)
	picked.isPart = true
	picked.origin = func(path []string) Place {
		if path = append([]string{v.Name}, path...); block.Merge.Value {
			return originInMerged(from, val, path)
		}
		return originInLast(from, path)
	}
	return picked
}

func (i *Instance) rootInput(v *inherit.Variable) *Value {
	name := v.Name
	for _, other := range v.OtherNames() {
		if _, given := i.config.inputs.Variables[other]; given {
			name = other
		}
	}
	input, given := i.config.inputs.Variables[name]
	outside := Place{Outside: "-var"}
	if input.FromEnvironment {
		outside.Outside = "TF_VAR_" + name
	}
	switch {
	case !given && v.Required():
		return unknown(v.DeclRange, fmt.Sprintf("var.%s has no value; give it one with -var or -var-file", v.Name))
	case !given:
		return nil
	case input.Expr != nil:
		return i.once("the input "+v.Name, input.Expr.Range(), func() *Value { return scope{}.eval(input.Expr) })
	case i.takesText(v):
		return &Value{Value: cty.StringVal(input.Text), origin: always(outside)}
	}
	if expr, diags := hclsyntax.ParseExpression([]byte(input.Text), "", hcl.InitialPos); !diags.HasErrors() {
		if val, diags := expr.Value(nil); !diags.HasErrors() {
			return &Value{Value: val, origin: always(outside)}
		}
	}
	return unknown(v.DeclRange, fmt.Sprintf("the value of var.%s in %s is not a constant in HCL syntax", v.Name, outside.Outside))
}

// takesText reports whether -var gives a variable its text as a string, and does not parse it.
func (i *Instance) takesText(v *inherit.Variable) bool {
	untyped := v.Type == cty.DynamicPseudoType && i.Module.Declaration(v)["type"] == nil
	return v.Type.IsPrimitiveType() || (untyped && !v.Layer().TakesCollections())
}

// stepScope lets package steps evaluate a wrapper's computed defaults. It adds them to reads.
type stepScope struct {
	in    *Instance
	reads *[]*Value
}

func (s *stepScope) Eval(expr hcl.Expression) (cty.Value, hcl.Diagnostics) {
	v := scope{in: s.in}.eval(expr)
	*s.reads = append(*s.reads, v)
	return v.Value, nil
}

func (s *stepScope) Below(call string) steps.Scope {
	switch e := s.in.expand(call); {
	case !e.isKnown:
		*s.reads = append(*s.reads, e.by)
		return unknownScope{s}
	case len(e.instances) == 0:
		return nil
	default:
		return &stepScope{e.instances[0], s.reads}
	}
}

func (s *stepScope) MarkSensitive(val cty.Value) cty.Value { return s.in.config.markSensitive(val) }
func (*stepScope) HasSensitive(val cty.Value) bool         { return val.ContainsMarked() }
func (*stepScope) HasEphemeral(cty.Value) bool             { return false }
func (*stepScope) DropDeprecated(val cty.Value) cty.Value  { return val }

// unknownScope is that of a call which may be disabled.
type unknownScope struct {
	steps.Marks
}

func (unknownScope) Eval(hcl.Expression) (cty.Value, hcl.Diagnostics) { return cty.DynamicVal, nil }
func (s unknownScope) Below(string) steps.Scope                       { return s }
