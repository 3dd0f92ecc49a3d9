package expand

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/expand/internal/editor"
	"nigari/configs/internal/traverse"
	"nigari/configs/tree"
	"nigari/experiments"
)

// settingsOf returns the expressions in a terraform block's nested blocks of a type.
func settingsOf(block *hcl.Block, header hcl.BlockHeaderSchema) []hcl.Expression {
	var exprs []hcl.Expression
	content, _, _ := block.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{header}})
	for _, inner := range content.Blocks {
		exprs = append(exprs, editor.Expressions(inner)...)
	}
	return exprs
}

var backendHeader = hcl.BlockHeaderSchema{Type: "backend", LabelNames: []string{"type"}}

// usedEarly returns the variables that static evaluation uses, here or in a module that they are passed to.
func (e *expansion) usedEarly(m *tree.Module) map[string]bool {
	if e.early[m] != nil {
		return e.early[m]
	}
	used := map[string]bool{}
	for name, v := range m.Variables {
		if v.Base != nil && e.usedEarly(m.Children[v.Call.Name])[v.Base.Name] {
			used[name] = true
		}
	}
	for _, expr := range m.WithLocals(e.earlyExpressions(m)...) {
		for _, traversal := range expr.Variables() {
			if name := traverse.NameAfter("var", traversal); name != "" {
				used[name] = true
			}
		}
	}
	e.early[m] = used
	return used
}

// earlyExpressions returns those of a module's expressions that static evaluation needs.
func (e *expansion) earlyExpressions(m *tree.Module) []hcl.Expression {
	exprs := e.staticArguments(m)
	for _, block := range e.blocks(m).OfType("terraform") {
		exprs = slices.Concat(exprs, settingsOf(block, backendHeader), settingsOf(block, hcl.BlockHeaderSchema{Type: "encryption"}))
	}
	for call, child := range m.Children {
		for name := range e.usedEarly(child) {
			if attr := argument(e.declarations(m, "module", call), name); attr != nil {
				exprs = append(exprs, attr.Expr)
			} else if spread := m.ArgumentBlocks[call]; spread != nil {
				exprs = append(exprs, spread.From)
			}
		}
	}
	return exprs
}

// checkEarlyRules warns of the rules that Nigari runs before static evaluation, and stock only at plan.
func (u *unit) checkEarlyRules(rules []rule) {
	if !u.enables(experiments.VariableValidationCrossref) {
		return
	}
	for _, r := range rules {
		if r.Condition != nil && u.e.usedEarly(u.Module)[r.variable] && u.isDecidedEarly(r) {
			u.e.warn(r.DeclRange, "Rule runs later",
				"Nigari runs this rule before it uses var.%s in a module's source, a backend or the like. "+
					"Stock OpenTofu runs it only at plan. So there, init goes ahead with a value that the rule refuses, "+
					"or fails with another message. "+
					"Check the value before init.", r.variable)
		}
	}
}

func (u *unit) isDecidedEarly(r rule) bool {
	for _, expr := range u.WithLocals(r.Condition) {
		for _, traversal := range expr.Variables() {
			if !slices.Contains([]string{"var", "local", "path", "terraform", "tofu"}, traversal.RootName()) {
				return false
			}
		}
	}
	return true
}
