package source

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"nigari/configs/block"
	"nigari/configs/internal/traverse"
	"nigari/configs/report"
	"nigari/internal/sorted"
	"nigari/internal/suggest"
)

// CheckReferences finds the names that a module, or one below it, reads and does
// not declare, such as a variable or an output that its base has dropped. It
// looks at what makes up the interface, which needs no provider's schema.
func (m *Module) CheckReferences() hcl.Diagnostics {
	var diags hcl.Diagnostics
	calls := m.unknownCalls()
	check := func(call *Call, exprs ...hcl.Expression) {
		for _, expr := range exprs {
			before := len(diags)
			for _, traversal := range expr.Variables() {
				if summary, detail := m.undeclared(traversal, call); summary != "" {
					diags = diags.Append(report.Error(traversal.SourceRange(), summary, detail))
				}
			}
			if len(diags) == before {
				diags = diags.Extend(m.checkOutputs(expr, calls))
			}
		}
	}
	for _, name := range sorted.Keys(m.Variables) {
		if v := m.Variables[name]; v.Base != nil {
			check(nil, v.Refinement.Computed()...)
			for _, rule := range v.Refinement.Rules {
				check(nil, rule.Condition)
			}
		}
	}
	for _, name := range sorted.Keys(m.Locals) {
		check(nil, m.Locals[name])
	}
	for _, name := range sorted.Keys(m.Called) {
		c := m.Called[name]
		for _, attr := range []*hcl.Attribute{c.Count, c.ForEach, c.Enabled} {
			if attr != nil {
				check(nil, attr.Expr)
			}
		}
		for _, argument := range sorted.Keys(c.Arguments) {
			check(c, c.Arguments[argument].Expr)
		}
		if c.From != nil {
			check(c, c.From)
		}
		diags = diags.Extend(c.Callee.CheckReferences())
	}
	for _, name := range sorted.Keys(m.Outputs) {
		if value := m.Attributes("output", name)["value"]; value != nil {
			check(nil, value.Expr)
		}
	}
	return diags
}

// undeclared returns the error for a reference, if any. call is the one in whose arguments it stands, or nil.
func (m *Module) undeclared(traversal hcl.Traversal, call *Call) (summary, detail string) {
	root := traversal.RootName()
	name := traverse.NameAfter(root, traversal)
	lacks := func(noun, name string, others []string) string {
		return fmt.Sprintf("This module has no %s %q.%s Correct the name, or declare the %s.", noun, name, suggest.Sentence(name, others), noun)
	}
	switch root {
	case "var":
		if hint := m.HintUndeclared(name); m.Variables[name] == nil && hint != "" {
			return "Reference to undeclared input variable", fmt.Sprintf("This module has no variable %q.%s", name, hint)
		} else if name != "" && m.Variables[name] == nil {
			return "Reference to undeclared input variable", lacks("variable", name, sorted.Keys(m.Variables))
		}
	case "local":
		if name != "" && m.Locals[name] == nil {
			return "Reference to undeclared local value", lacks("local", name, sorted.Keys(m.Locals))
		}
	case "module":
		if name != "" && m.Called[name] == nil {
			return "Reference to undeclared module", lacks("call", name, sorted.Keys(m.Called))
		}
	case "each":
		if call == nil || call.ForEach == nil {
			return `Reference to "each" in context without for_each`, "Only the arguments of a block with for_each can read each. Add for_each, or remove this reference."
		}
	case "count":
		if call == nil || call.Count == nil {
			return `Reference to "count" in non-counted context`, "Only the arguments of a block with count can read count. Add count, or remove this reference."
		}
	case "path", "terraform", "tofu", "super":
	default:
		kind, address := "resource", root+"."+name
		if len(traversal) > 2 && (root == "data" || root == "ephemeral" || root == "resource") {
			kind, address = root, name+"."+traverse.Name(traversal[2])
		}
		if name == "" {
			return "Invalid reference", fmt.Sprintf("%s names nothing in this module. Write var.%[1]s for a variable, local.%[1]s for a local, or quotes for a string.", root)
		} else if m.Declarations(kind, address) == nil {
			return "Reference to undeclared resource", lacks(kind+" block", address, m.labels(kind))
		}
	}
	return "", ""
}

func (m *Module) labels(kind string) []string {
	var all []string
	for _, b := range m.Blocks.OfType(kind) {
		all = append(all, strings.Join(b.Labels, "."))
	}
	return all
}

// unknownCalls is the value of "module" as validate has it: each output is there, and unknown.
func (m *Module) unknownCalls() cty.Value {
	calls := map[string]cty.Value{}
	for name, c := range m.Called {
		outputs := map[string]cty.Type{}
		for output := range c.Callee.Outputs {
			outputs[output] = cty.DynamicPseudoType
		}
		ty := cty.Object(outputs)
		if c.Count != nil {
			ty = cty.List(ty)
		} else if c.ForEach != nil {
			ty = cty.Map(ty)
		}
		calls[name] = cty.UnknownVal(ty)
	}
	return cty.ObjectVal(calls)
}

var anyFunction = function.New(&function.Spec{
	VarParam: &function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true},
	Type:     function.StaticReturnType(cty.DynamicPseudoType),
	Impl:     func([]cty.Value, cty.Type) (cty.Value, error) { return cty.DynamicVal, nil },
})

// checkOutputs evaluates, since a missing output is no error inside try() or in a branch that is not taken.
func (m *Module) checkOutputs(expr hcl.Expression, calls cty.Value) hcl.Diagnostics {
	ctx := &hcl.EvalContext{Variables: map[string]cty.Value{}, Functions: map[string]function.Function{}}
	for _, traversal := range expr.Variables() {
		ctx.Variables[traversal.RootName()] = cty.DynamicVal
	}
	if _, reads := ctx.Variables["module"]; !reads {
		return nil
	}
	ctx.Variables["module"] = calls
	for _, called := range (block.Wrapped{Expression: expr}).Functions() {
		// Left undefined, these two do not have their arguments evaluated.
		if name := strings.TrimPrefix(called.RootName(), "core::"); name != "try" && name != "can" {
			ctx.Functions[called.RootName()] = anyFunction
		}
	}
	var found hcl.Diagnostics
	_, diags := expr.Value(ctx)
	for _, diag := range diags {
		if diag.Summary == "Unsupported attribute" {
			found = found.Append(report.Error(*diag.Subject, diag.Summary, m.explainOutput(expr, diag)))
		}
	}
	return found
}

func (m *Module) explainOutput(expr hcl.Expression, diag *hcl.Diagnostic) string {
	for _, traversal := range expr.Variables() {
		c := m.Called[traverse.NameAfter("module", traversal)]
		if c == nil {
			continue
		}
		for _, step := range traversal[2:] {
			if name := traverse.Name(step); step.SourceRange() == *diag.Subject && c.Callee.Outputs[name] == nil {
				hint := cmp.Or(c.Callee.HintOutput(name), suggest.Sentence(name, sorted.Keys(c.Callee.Outputs)))
				return fmt.Sprintf("%s has no output %q.%s Correct the name, or remove this reference.", c, name, hint)
			}
		}
	}
	return diag.Detail + ` "tofu interface module.NAME" lists the outputs of a call.`
}
