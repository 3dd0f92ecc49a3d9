package expand

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/expand/internal/editor"
	"nigari/configs/steps"
	"nigari/configs/tree"
)

// staticArguments returns the arguments that OpenTofu evaluates as it loads a module.
func (e *expansion) staticArguments(m *tree.Module) []hcl.Expression {
	var exprs []hcl.Expression
	for _, block := range e.blocks(m) {
		for _, name := range map[string][]string{"provider": {"for_each"}, "module": {"source", "version"}}[block.Type] {
			if attr := editor.Attributes(block.Body)[name]; attr != nil {
				exprs = append(exprs, attr.Expr)
			}
		}
	}
	return exprs
}

// readsStatically returns the objects that a module's static arguments read, directly or through locals.
func (e *expansion) readsStatically(m *tree.Module) map[string]bool {
	if e.static[m.Dir] == nil {
		e.static[m.Dir] = map[string]bool{}
		for _, expr := range m.WithLocals(e.staticArguments(m)...) {
			for _, traversal := range expr.Variables() {
				e.static[m.Dir][addressOf(traversal)] = true
			}
		}
	}
	return e.static[m.Dir]
}

// checkStaticUses refuses a value that is needed as modules load, and that plain HCL gets from a module.
func (u *unit) checkStaticUses() {
	var values needs
	check := func(at hcl.Range, read []string) {
		if values == nil {
			values = u.valueNeeds()
		}
		for name := range values.closure(read) {
			if strings.HasPrefix(name, "module.") {
				u.e.refuse(at, "Value is not static in plain HCL",
					"This is needed for a module's source or a provider's for_each, which cannot read the output of a module. "+
						"But in plain HCL this value would come from such an output, because it uses super or has to be converted "+
						"to an object type.\n\n"+
						"Declare the variable in this module with a variable block, and pass it to the base.")
			}
		}
	}
	for _, expr := range u.e.staticArguments(u.Module) {
		check(expr.Range(), u.reads(expr))
	}
	for _, s := range u.spreads {
		if s.static {
			check(s.From.Range(), u.reads(s.From))
		}
	}
	for _, v := range u.variables {
		if !v.declared.static {
			continue
		}
		arguments := u.arguments[v.Call.Name]
		if transform := v.layer.Find(steps.Transform); transform != nil {
			check(transform.Range, u.reads(transform.Expr))
		} else if i := slices.IndexFunc(arguments, func(a editor.Argument) bool { return a.Name == v.Base.CurrentName() }); i >= 0 {
			check(v.Refinement.DeclRange, readBy(arguments[i].Value))
		}
	}
}
