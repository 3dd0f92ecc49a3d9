package describe

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"nigari/configs/block"
	"nigari/configs/inherit"
	"nigari/configs/tree"
)

var testSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "variable", LabelNames: []string{"name"}}, {Type: "output", LabelNames: []string{"name"}},
	{Type: "module", LabelNames: []string{"name"}}, {Type: "locals"},
}}

// chain stands in for OpenTofu's loader. Each text is a module, in HCL or JSON,
// in the file a.tf, b.tf and so on. Its one call, if any, leads to the next.
func chain(t *testing.T, texts ...string) *tree.Module {
	t.Helper()
	var child *tree.Module
	for i := len(texts) - 1; i >= 0; i-- {
		name, parse := string(rune('a'+i))+".tf", hclparse.NewParser().ParseHCL
		if strings.HasPrefix(texts[i], "{") {
			name, parse = name+".json", hclparse.NewParser().ParseJSON
		}
		file, diags := parse([]byte(texts[i]), name)
		content, moreDiags := file.Body.Content(testSchema)
		m := &tree.Module{Files: []tree.File{{File: file, Name: name}}, Children: map[string]*tree.Module{}, Module: &inherit.Module{
			Variables: map[string]*inherit.Variable{}, Outputs: map[string]*inherit.Output{}, Locals: map[string]hcl.Expression{}, Blocks: content.Blocks,
		}}
		for _, b := range content.Blocks {
			declare(m, b, child)
		}
		if diags = diags.Extend(moreDiags).Extend(m.Resolve(false, nil)); diags.HasErrors() {
			t.Fatal(diags)
		}
		child = m
	}
	return child
}

func declare(m *tree.Module, b *hcl.Block, child *tree.Module) {
	attrs, _ := b.Body.JustAttributes()
	value := func(name string, unset cty.Value) cty.Value {
		if attrs[name] != nil {
			unset, _ = attrs[name].Expr.Value(nil)
		}
		return unset
	}
	description, sensitive := value("description", cty.StringVal("")).AsString(), value("sensitive", cty.False).True()
	switch b.Type {
	case "locals":
		for name, attr := range attrs {
			m.Locals[name] = attr.Expr
		}
	case "output":
		m.Outputs[b.Labels[0]] = &inherit.Output{Name: b.Labels[0], Description: description, Sensitive: sensitive, DeclRange: b.DefRange}
	case "module":
		m.Children[b.Labels[0]] = child
		if c, _ := inherit.DecodeCall(b.Labels[0], b.Body); c != nil {
			c.Base = child.Module
			m.AddCall(c)
		}
	case "variable":
		v := &inherit.Variable{
			Name: b.Labels[0], Description: description, Sensitive: sensitive, DeclRange: b.DefRange,
			Type: cty.DynamicPseudoType, Default: value("default", cty.NilVal), Nullable: value("nullable", cty.True).True(),
		}
		if attrs["type"] != nil {
			v.Type, v.TypeDefaults, _ = typeexpr.TypeConstraintWithDefaults(attrs["type"].Expr)
		}
		content, _, _ := b.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "validation"}}})
		for _, validation := range content.Blocks {
			rule, _ := validation.Body.JustAttributes()
			v.Rules = append(v.Rules, block.Rule{Condition: rule["condition"].Expr, ErrorMessage: rule["error_message"].Expr, DeclRange: validation.DefRange})
		}
		m.Variables[v.Name] = v
	}
}

// execute runs the command, and returns its output followed by its diagnostics.
func execute(m *tree.Module, args ...string) (string, int) {
	var out strings.Builder
	status, diags := Command.Run(tree.Host{
		Load:      func(map[string][]byte) (*tree.Module, hcl.Diagnostics) { return m, nil },
		Functions: map[string]function.Function{"upper": stdlib.UpperFunc, "file": stdlib.UpperFunc},
		Stdout:    &out, Columns: 80,
	}, args)
	for _, diag := range diags {
		out.WriteString(diag.Summary + ": " + diag.Detail + "\n")
	}
	return out.String(), status
}

// wrapper is a module that inherits, with the given arguments and nested blocks.
func wrapper(arguments, nested string) string {
	return "module \"m\" {\n" + arguments + "\ninherits {\n" + nested + "\n}\n}\n"
}

// ruled is a variable x with one rule.
func ruled(settings, condition string) string {
	return "variable \"x\" {\n" + settings + "\nvalidation {\ncondition = " + condition + "\nerror_message = \"No.\"\n}\n}\n"
}
