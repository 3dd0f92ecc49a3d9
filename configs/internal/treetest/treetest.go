// Package treetest stands in for OpenTofu's loader in unit tests:
//
//	m := treetest.Files{
//		"main.tf":      `module "b" { source = "./base" }`,
//		"base/main.tf": `variable "size" {}`,
//	}.Must(t)
//
// It follows local sources, and takes any other source to be installed in the
// folder with the name of its call. It knows no override files, and checks little.
package treetest

import (
	"maps"
	"path"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/block"
	"nigari/configs/inherit"
	"nigari/configs/steps"
	"nigari/configs/tree"
	"nigari/experiments"
	"nigari/internal/sorted"
)

// Files holds the text of each file, by its path with slashes.
type Files map[string]string

// Must loads the module at the top, and fails the test if that has errors.
func (f Files) Must(t *testing.T) *tree.Module {
	t.Helper()
	m, diags := f.Load(nil)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return m
}

// Load is a [tree.Host]'s Load.
func (f Files) Load(edits map[string][]byte) (*tree.Module, hcl.Diagnostics) {
	l := loader{files: maps.Clone(f)}
	for name, text := range edits {
		l.files[name] = string(text)
	}
	m := l.module(".", nil)
	return m, l.diags
}

type loader struct {
	files Files
	diags hcl.Diagnostics
}

var schema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "terraform"}, {Type: "locals"},
	{Type: "variable", LabelNames: []string{"name"}},
	{Type: "output", LabelNames: []string{"name"}},
	{Type: "module", LabelNames: []string{"name"}},
	{Type: "resource", LabelNames: []string{"type", "name"}},
	{Type: "data", LabelNames: []string{"type", "name"}},
}}

func (l *loader) module(dir string, calls []string) *tree.Module {
	m := &tree.Module{Path: calls, Dir: dir, Children: map[string]*tree.Module{}, Module: &inherit.Module{
		Variables: map[string]*inherit.Variable{}, Outputs: map[string]*inherit.Output{},
		Locals: map[string]hcl.Expression{}, ArgumentBlocks: map[string]*block.Arguments{},
	}}
	for _, name := range sorted.Keys(l.files) {
		if path.Dir(name) != dir {
			continue
		}
		parse := hclparse.NewParser().ParseHCL
		if strings.HasSuffix(name, ".json") {
			parse = hclparse.NewParser().ParseJSON
		}
		file, diags := parse([]byte(l.files[name]), name)
		content, moreDiags := file.Body.Content(schema)
		l.diags = l.diags.Extend(diags).Extend(moreDiags)
		m.Files, m.Blocks = append(m.Files, tree.File{File: file, Name: name}), append(m.Blocks, content.Blocks...)
	}
	for _, b := range m.Blocks {
		l.declare(m, b)
	}
	l.diags = l.diags.Extend(m.Resolve(false, nil))
	return m
}

// settings are the arguments of a block.
type settings hcl.Attributes

func (s settings) value(name string, unset cty.Value) cty.Value {
	if s[name] == nil {
		return unset
	}
	val, _ := s[name].Expr.Value(nil)
	return val
}

func (s settings) text(name string) string {
	if val := s.value(name, cty.StringVal("")); val.IsKnown() {
		return val.AsString()
	}
	return ""
}

func (s settings) isTrue(name string) bool { return s.value(name, cty.False).True() }

func (l *loader) declare(m *tree.Module, b *hcl.Block) {
	attributes, _ := b.Body.JustAttributes() // Native syntax complains of nested blocks, but still answers.
	s := settings(attributes)
	switch b.Type {
	case "terraform":
		flags, _ := experiments.Decode(b)
		m.Flags = append(m.Flags, flags...)
	case "locals":
		for name, attr := range s {
			m.Locals[name] = attr.Expr
		}
	case "variable":
		m.Variables[b.Labels[0]] = variable(b, s)
	case "output":
		m.Outputs[b.Labels[0]] = &inherit.Output{
			Name: b.Labels[0], Description: s.text("description"), Deprecated: s.text("deprecated"),
			Sensitive: s.isTrue("sensitive"), Ephemeral: s.isTrue("ephemeral"), DeclRange: b.DefRange,
		}
	case "module":
		l.call(m, b, s.text("source"))
	}
}

func (l *loader) call(m *tree.Module, b *hcl.Block, source string) {
	name, local := b.Labels[0], strings.HasPrefix(source, ".")
	dir := name
	if local {
		dir = path.Join(m.Dir, source)
	}
	child := l.module(dir, append(m.Path[:len(m.Path):len(m.Path)], name))
	child.Source, child.Local, m.Children[name] = source, local, child

	arguments, body, diags := block.DecodeArguments(b.Body)
	if arguments != nil {
		m.ArgumentBlocks[name] = arguments
	}
	c, moreDiags := inherit.DecodeCall(name, body)
	if l.diags = l.diags.Extend(diags).Extend(moreDiags); c != nil {
		c.Base, c.Counted = child.Module, c.Arguments["count"] != nil
		c.Repeated = c.Counted || c.Arguments["for_each"] != nil
		m.AddCall(c)
	}
}

func variable(b *hcl.Block, s settings) *inherit.Variable {
	v := &inherit.Variable{
		Name: b.Labels[0], Description: s.text("description"), Deprecated: s.text("deprecated"), DeclRange: b.DefRange,
		Sensitive: s.isTrue("sensitive"), Ephemeral: s.isTrue("ephemeral"), Nullable: s.value("nullable", cty.True).True(),
		Type: cty.DynamicPseudoType,
	}
	if s["type"] != nil {
		v.Type, v.TypeDefaults, _ = typeexpr.TypeConstraintWithDefaults(s["type"].Expr)
	}
	if s["default"] != nil {
		typed := steps.Layer{Type: v.Type, TypeDefaults: v.TypeDefaults, Nullable: true}
		v.Default = typed.Preview(steps.Input{Value: s.value("default", cty.NilVal)}).Effective
	}
	content, _, _ := b.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "validation"}}})
	for _, validation := range content.Blocks {
		rule, _ := validation.Body.JustAttributes()
		v.Rules = append(v.Rules, block.Rule{
			Condition: rule["condition"].Expr, ErrorMessage: rule["error_message"].Expr, DeclRange: validation.DefRange,
		})
	}
	return v
}
