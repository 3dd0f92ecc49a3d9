// Package source answers the questions about a module's text that both
// "tofu interface" and "tofu collapse" ask: which arguments a call has, which
// variables an expression reads, whether two expressions say the same, and which
// of them are secrets.
package source

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/inherit"
	"nigari/configs/tree"
	"nigari/internal/sorted"
)

// Module is a module with its blocks found by name.
type Module struct {
	*tree.Module
	Called map[string]*Call

	blocks map[[2]string]hcl.Blocks
}

// Call is a module block, with or without an inherits block.
type Call struct {
	Name     string
	Callee   *Module
	Inherits *inherit.Call // or nil

	// Arguments are those that set a variable of the callee.
	Arguments hcl.Attributes

	// Each of these is nil if it is not stated.
	Count, ForEach, Enabled *hcl.Attribute
}

func (c *Call) String() string {
	return "module." + c.Name
}

// Index indexes a module and all below it.
func Index(t *tree.Module) *Module {
	m := &Module{Module: t, Called: map[string]*Call{}, blocks: map[[2]string]hcl.Blocks{}}
	for _, b := range t.Blocks {
		if len(b.Labels) == 1 {
			key := [2]string{b.Type, b.Labels[0]}
			m.blocks[key] = append(m.blocks[key], b)
		}
	}
	for name, child := range t.Children {
		all := m.Attributes("module", name)
		c := &Call{Name: name, Callee: Index(child), Arguments: all, Count: all["count"], ForEach: all["for_each"], Enabled: m.enabled(name)}
		maps.DeleteFunc(c.Arguments, func(name string, _ *hcl.Attribute) bool { return child.Variables[name] == nil })
		m.Called[name] = c
	}
	for _, c := range t.Calls {
		if m.Called[c.Name] != nil {
			m.Called[c.Name].Inherits = c
		}
	}
	return m
}

// Declarations returns a named block, and then those that override it.
func (m *Module) Declarations(kind, name string) hcl.Blocks {
	return m.blocks[[2]string{kind, name}]
}

// Attributes returns the arguments of a named block, after any overrides.
func (m *Module) Attributes(kind, name string) hcl.Attributes {
	all := hcl.Attributes{}
	for _, b := range m.Declarations(kind, name) {
		attributes, _ := b.Body.JustAttributes() // Native syntax complains of nested blocks, but still answers.
		maps.Copy(all, attributes)
	}
	return all
}

func (m *Module) enabled(call string) *hcl.Attribute {
	var enabled *hcl.Attribute
	for _, b := range m.Declarations("module", call) {
		content, _, _ := b.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "lifecycle"}}})
		for _, lifecycle := range content.Blocks {
			if attributes, _ := lifecycle.Body.JustAttributes(); attributes["enabled"] != nil {
				enabled = attributes["enabled"]
			}
		}
	}
	return enabled
}

// Declaration returns the arguments of the variable block behind a variable,
// which for an inherited one is in the innermost base.
func (m *Module) Declaration(v *inherit.Variable) hcl.Attributes {
	for ; v.Base != nil; v = v.Base {
		m = m.Called[v.Call.Name].Callee
	}
	return m.Attributes("variable", v.Name)
}

// IsConst reports whether a variable is declared with const = true.
func (m *Module) IsConst(v *inherit.Variable) bool {
	attr := m.Declaration(v)["const"]
	if attr == nil {
		return false
	}
	val, _ := attr.Expr.Value(nil)
	return val.RawEquals(cty.True) || val.RawEquals(cty.StringVal("true"))
}

// Reads returns the variables that expressions read, directly or through locals.
func (m *Module) Reads(exprs ...hcl.Expression) []string {
	names := map[string]bool{}
	for _, expr := range m.WithLocals(exprs...) {
		for _, traversal := range expr.Variables() {
			if name := Named("var", traversal); name != "" {
				names[name] = true
			}
		}
	}
	return sorted.Keys(names)
}

// Carried returns the variable that an argument hands on, or "". That is the one
// that it consists of, as in bucket = var.name, or the one of its own name that
// it transforms, as in tags = merge(var.tags, local.owner).
func (m *Module) Carried(argument *hcl.Attribute) (name string, transformed bool) {
	if traversal := Bare(argument.Expr); len(traversal) == 2 && Named("var", traversal) != "" {
		return Named("var", traversal), false
	}
	if slices.Contains(m.Reads(argument.Expr), argument.Name) {
		return argument.Name, true
	}
	return "", false
}

// Named returns the NAME in a traversal that starts with root.NAME, or "".
func Named(root string, traversal hcl.Traversal) string {
	if len(traversal) < 2 || traversal.RootName() != root {
		return ""
	}
	return Key(traversal[1])
}

// Key returns the name in a step such as .name or ["name"], or "".
func Key(step hcl.Traverser) string {
	switch step := step.(type) {
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		if step.Key.Type() == cty.String {
			return step.Key.AsString()
		}
	}
	return ""
}

// Bare returns the reference that an expression consists of, or nil. It looks
// through parentheses and "${…}", which change nothing.
func Bare(expr hcl.Expression) hcl.Traversal {
	switch e := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return Bare(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return Bare(e.Wrapped)
	case *hclsyntax.ScopeTraversalExpr:
		return e.Traversal
	case hclsyntax.Expression:
		return nil
	}
	// JSON syntax does not show its parse, but its ranges do: "${ and }" are five bytes.
	if references := expr.Variables(); len(references) == 1 {
		inner, outer := references[0].SourceRange(), expr.Range()
		if inner.End.Byte-inner.Start.Byte+5 == outer.End.Byte-outer.Start.Byte {
			return references[0]
		}
	}
	return nil
}
