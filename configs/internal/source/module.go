// Package source answers the questions about a module's text that both
// "tofu interface" and "tofu collapse" ask: which arguments a call has, which
// variables an expression reads, whether two expressions say the same, and which
// of them are secrets. For this call, whose callee has a sensitive password:
//
//	module "db" {
//	  name     = var.id                        # Carried gives "id"
//	  tags     = merge(var.tags, local.owner)  # Carried gives "tags", transformed
//	  password = var.pw                        # IsSecret is true of var.pw
//	}
package source

import (
	"cmp"
	"maps"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/inherit"
	"nigari/configs/tree"
)

// Module is a module with its blocks found by name.
type Module struct {
	*tree.Module
	Called map[string]*Call

	blocks map[[2]string]hcl.Blocks // by type and labels
	feeds  map[string]bool          // the variables whose values go into a secret
}

// Call is a module block, with or without an inherits block.
type Call struct {
	Name     string
	Callee   *Module
	Inherits *inherit.Call // or nil

	// Arguments are those that set a variable of the callee.
	Arguments hcl.Attributes

	// From is the from argument of the call's arguments block, or nil.
	From hcl.Expression

	// Each of these is nil if it is not stated.
	Count, ForEach, Enabled *hcl.Attribute
}

func (c *Call) String() string {
	return "module." + c.Name
}

// Repetition returns the call's count, for_each or enabled, or nil if it has none.
func (c *Call) Repetition() *hcl.Attribute {
	return cmp.Or(c.Count, c.ForEach, c.Enabled)
}

// useVariablesNames puts each argument that has another of its variable's names under the variable's Name.
func (c *Call) useVariablesNames() {
	for _, v := range c.Callee.WithPreviousNames() {
		for _, name := range v.OtherNames() {
			if written := c.Arguments[name]; written != nil {
				argument := *written
				argument.Name, c.Arguments[v.Name] = v.Name, &argument
			}
		}
	}
}

// Index indexes a module and all below it.
func Index(t *tree.Module) *Module {
	m := &Module{Module: t, Called: map[string]*Call{}, blocks: map[[2]string]hcl.Blocks{}, feeds: map[string]bool{}}
	for _, b := range t.Blocks {
		key := [2]string{b.Type, strings.Join(b.Labels, ".")}
		m.blocks[key] = append(m.blocks[key], b)
	}
	for name, child := range t.Children {
		all := m.Attributes("module", name)
		c := &Call{Name: name, Callee: Index(child), Arguments: all, Count: all["count"], ForEach: all["for_each"], Enabled: m.enabled(name)}
		c.useVariablesNames()
		maps.DeleteFunc(c.Arguments, func(name string, _ *hcl.Attribute) bool { return child.Variables[name] == nil })
		if b := t.ArgumentBlocks[name]; b != nil {
			c.From = b.From
			if attr := c.Arguments["arguments"]; attr != nil && attr.Range.Overlaps(b.From.Range()) {
				delete(c.Arguments, attr.Name) // In JSON syntax the block reads as an argument.
			}
		}
		m.Called[name] = c
	}
	for _, c := range t.Calls {
		if m.Called[c.Name] != nil {
			m.Called[c.Name].Inherits = c
		}
	}
	m.findSecrets()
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
