package inherit

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/report"
	"nigari/configs/steps"
)

// Expression returns the value of an inherited output. root says that the
// wrapper is a root module.
//
// It refers to the one output of the base, whatever the call's repetition. A
// splat or for expression would wait for the whole module, and take on the
// marks of all its outputs.
func (o *Output) Expression(root bool, marks steps.Marks) hcl.Expression {
	return &forwardedOutput{o, root, marks}
}

// CopiedOutput returns the call and the name of the base's output, if expr is
// that output and no more: of one instance, and without a mark to add or drop.
func CopiedOutput(expr hcl.Expression) (call, name string, ok bool) {
	e, ok := expr.(*forwardedOutput)
	if !ok || e.root || e.Call.Repeated || e.Sensitive || e.Ephemeral || e.Deprecated != "" {
		return "", "", false
	}
	return e.Call.Name, e.Base.Name, true
}

type forwardedOutput struct {
	*Output
	root  bool
	marks steps.Marks
}

func (e *forwardedOutput) traversal() hcl.Traversal {
	return hcl.Traversal{
		hcl.TraverseRoot{Name: "module", SrcRange: e.Range()},
		hcl.TraverseAttr{Name: e.Call.Name, SrcRange: e.Range()},
		hcl.TraverseAttr{Name: e.Base.Name, SrcRange: e.Range()},
	}
}

func (e *forwardedOutput) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	call, diags := e.traversal()[:2].TraverseAbs(ctx)
	if diags.HasErrors() {
		return cty.DynamicVal, diags
	}
	// The wrapper's output is deprecated in its own right, for those who read it.
	val := e.marks.DropDeprecated(e.fromCall(call))
	switch {
	case e.Sensitive:
		// At plan, OpenTofu forgets that a deprecated or ephemeral output is
		// declared sensitive. It does not forget a mark.
		return e.marks.MarkSensitive(val), nil
	case e.root && e.marks.HasSensitive(val):
		return cty.DynamicVal, hcl.Diagnostics{report.Error(e.Range(), "Output refers to sensitive values", fmt.Sprintf(
			"The inherited output %q, declared at %s, holds sensitive data, and a root module must say so. Add this to the inherits block:\n"+
				"    output %q { sensitive = true }\nOr add %q to except_outputs.",
			e.Name, report.Place(e.DeclRange), e.Base.Name, e.Base.Name))}
	}
	return val, nil
}

func (e *forwardedOutput) fromCall(call cty.Value) cty.Value {
	if !e.Call.Repeated || !call.IsKnown() {
		return e.fromInstance(call)
	}
	if call.Type().IsTupleType() {
		items := call.AsValueSlice()
		for i, instance := range items {
			items[i] = e.fromInstance(instance)
		}
		return cty.TupleVal(items)
	}
	entries := call.AsValueMap()
	for key, instance := range entries {
		entries[key] = e.fromInstance(instance)
	}
	return cty.ObjectVal(entries)
}

func (e *forwardedOutput) fromInstance(instance cty.Value) cty.Value {
	switch {
	case instance.IsNull():
		return cty.NullVal(cty.DynamicPseudoType)
	case !instance.IsKnown() || !instance.Type().HasAttribute(e.Base.Name):
		return cty.DynamicVal
	}
	if val := instance.GetAttr(e.Base.Name); val.Type() != cty.NilType {
		return val
	}
	return cty.NullVal(cty.DynamicPseudoType) // an override_module that omits it
}

func (e *forwardedOutput) Variables() []hcl.Traversal { return []hcl.Traversal{e.traversal()} }
func (e *forwardedOutput) Range() hcl.Range           { return e.Call.DeclRange }
func (e *forwardedOutput) StartRange() hcl.Range      { return e.Range() }
