package configs

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// Refinement is a variable block nested in an inherits block.
type Refinement struct {
	documentation

	Default        *Default // nil if not stated, as is the next
	ElementDefault *Default
	merge          hclBool
	body           hcl.Body

	// Validations are left for OpenTofu to decode.
	Validations hcl.Blocks
}

// Merges reports whether the block says merge = true.
func (r *Refinement) Merges() bool {
	return r.merge.value
}

// Computed returns the expressions that are evaluated in the wrapper's scope.
func (r *Refinement) Computed() []hcl.Expression {
	var exprs []hcl.Expression
	for _, d := range []*Default{r.Default, r.ElementDefault} {
		if d.IsComputed() {
			exprs = append(exprs, d.Expr)
		}
	}
	return exprs
}

// Default is a default or element_default argument.
type Default struct {
	Expr     hcl.Expression
	Constant cty.Value // not converted, and cty.NilVal if computed
	name     string
}

// IsComputed reports whether the argument is stated, and is no constant.
func (d *Default) IsComputed() bool {
	return d != nil && d.Constant == cty.NilVal
}

// outputRefinement is an output block nested in an inherits block.
type outputRefinement struct {
	documentation
}

// documentation is what both kinds of nested block can state.
type documentation struct {
	DeclRange   hcl.Range
	description *string
	deprecated  string
	sensitive   hclBool
}

var refinementSchema = &hcl.BodySchema{
	Attributes: []hcl.AttributeSchema{
		{Name: "description"}, {Name: "sensitive"}, {Name: "deprecated"},
		{Name: "default"}, {Name: "merge"}, {Name: "element_default"},
	},
	Blocks: []hcl.BlockHeaderSchema{{Type: "validation"}},
}

var outputRefinementSchema = &hcl.BodySchema{Attributes: refinementSchema.Attributes[:3]}

// keptSchemas hold the arguments of top-level blocks that always stay the base's.
var keptSchemas = map[string]*hcl.BodySchema{
	"variable": {Attributes: []hcl.AttributeSchema{{Name: "type"}, {Name: "ephemeral"}, {Name: "nullable"}, {Name: "const"}}},
	"output":   {Attributes: []hcl.AttributeSchema{{Name: "value"}, {Name: "ephemeral"}, {Name: "depends_on"}}},
}

func decodeRefinement(block *hcl.Block) (*Refinement, hcl.Diagnostics) {
	r := &Refinement{body: block.Body}
	content, diags := r.decode(block, refinementSchema)
	r.Default = decodeDefault(content.Attributes["default"])
	r.ElementDefault = decodeDefault(content.Attributes["element_default"])
	r.Validations = content.Blocks
	for _, expr := range r.Computed() {
		for _, traversal := range expr.Variables() {
			if root := traversal.RootName(); root == "each" || root == "count" {
				diags = diags.Append(failure(traversal.SourceRange(), "Default cannot depend on the instance", fmt.Sprintf(
					"One default serves every instance of the call, so it cannot read %q. Set the variable with an argument of the module block instead, which may read both %[1]q and the variable.", root)))
			}
		}
	}
	merge, moreDiags := decodeBool(content.Attributes["merge"])
	r.merge = merge
	return r, diags.Extend(moreDiags)
}

func decodeOutputRefinement(block *hcl.Block) (*outputRefinement, hcl.Diagnostics) {
	r := &outputRefinement{}
	_, diags := r.decode(block, outputRefinementSchema)
	return r, diags
}

func decodeDefault(attr *hcl.Attribute) *Default {
	if attr == nil {
		return nil
	}
	d := &Default{Expr: attr.Expr, name: attr.Name}
	// The empty context makes JSON syntax read its strings as templates.
	if val, diags := attr.Expr.Value(&hcl.EvalContext{}); !diags.HasErrors() && len(attr.Expr.Variables()) == 0 && val.IsWhollyKnown() {
		d.Constant = val
	}
	return d
}

func (d *documentation) decode(block *hcl.Block, schema *hcl.BodySchema) (*hcl.BodyContent, hcl.Diagnostics) {
	d.DeclRange = block.DefRange
	kept, body, diags := block.Body.PartialContent(keptSchemas[block.Type])
	for _, name := range sortedKeys(kept.Attributes) {
		fix := "declare a top-level variable and pass it to the base"
		if block.Type == "output" {
			fix = "declare a top-level output of the same name"
		}
		diags = diags.Append(failure(kept.Attributes[name].NameRange, "Argument cannot be refined", fmt.Sprintf(
			"An inherited %s keeps the base's %q argument. Remove this one or, to have your own, %s.", block.Type, name, fix)))
	}
	content, moreDiags := body.Content(schema)
	diags = diags.Extend(moreDiags)

	if attr := content.Attributes["description"]; attr != nil {
		description, moreDiags := decodeText(attr)
		d.description, diags = &description, diags.Extend(moreDiags)
	}
	if attr := content.Attributes["deprecated"]; attr != nil {
		d.deprecated, moreDiags = decodeText(attr)
		diags = diags.Extend(moreDiags)
		if !moreDiags.HasErrors() && strings.TrimSpace(d.deprecated) == "" {
			diags = diags.Append(failure(attr.Expr.Range(), "Invalid `deprecated` value",
				`The "deprecated" argument must not be empty. Say what to use instead.`))
		}
	}
	d.sensitive, moreDiags = decodeBool(content.Attributes["sensitive"])
	return content, diags.Extend(moreDiags)
}

// decodeText reads prose as a top-level block does: in JSON syntax, literally.
func decodeText(attr *hcl.Attribute) (string, hcl.Diagnostics) {
	expr := attr.Expr
	if val, diags := expr.Value(nil); !diags.HasErrors() {
		expr = hcl.StaticExpr(val, expr.Range())
	}
	text, diags := decodeString(attr.Name, expr)
	return text.value, diags
}

// apply changes what the block states. declared is where the base declares the name.
func (d *documentation) apply(description, deprecated *string, sensitive *bool, declared hcl.Range) hcl.Diagnostics {
	if d.description != nil {
		*description = *d.description
	}
	if d.deprecated != "" {
		*deprecated = d.deprecated
	}
	if *sensitive && d.sensitive.set && !d.sensitive.value {
		return hcl.Diagnostics{failure(d.sensitive.rng, "Cannot remove sensitivity", fmt.Sprintf(
			"This name, declared at %s, is sensitive in the base, and a wrapper cannot expose it. Remove this argument.", Place(declared)))}
	}
	*sensitive = *sensitive || d.sensitive.value
	return nil
}
