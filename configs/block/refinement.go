package block

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/report"
	"nigari/internal/sorted"
)

// Refinement is a variable block nested in an inherits block.
type Refinement struct {
	Documentation

	// Each of these three is nil if the block does not state it.
	Default        *Default
	ElementDefault *Default
	Type           *Type

	// Ats are the at blocks, in the order in which their defaults are laid.
	Ats []At

	Merge, Required, Nullable Constant[bool]

	// Validations are the validation blocks, whose mistakes OpenTofu reports. Rules
	// holds those of them that have both a condition and an error message.
	Validations hcl.Blocks
	Rules       []Rule
}

// Merges reports whether the block says merge = true.
func (r *Refinement) Merges() bool {
	return r.Merge.Value
}

// RefusesNull reports whether the block says nullable = false.
func (r *Refinement) RefusesNull() bool {
	return r.Nullable.IsSet() && !r.Nullable.Value
}

// Defaults returns those that the block states: default, element_default, and that of each at block.
func (r *Refinement) Defaults() []*Default {
	var defaults []*Default
	for _, d := range []*Default{r.Default, r.ElementDefault} {
		if d != nil {
			defaults = append(defaults, d)
		}
	}
	for _, at := range r.Ats {
		defaults = append(defaults, at.Default)
	}
	return defaults
}

// Computed returns the expressions that are evaluated in the wrapper's scope.
// They do not list super among their references.
func (r *Refinement) Computed() []hcl.Expression {
	var exprs []hcl.Expression
	for _, d := range r.Defaults() {
		if d.IsComputed() {
			exprs = append(exprs, d.WithSuper(cty.DynamicVal))
		}
	}
	return exprs
}

// Type is a type argument.
type Type struct {
	Expr       hcl.Expression
	Constraint cty.Type
	Defaults   *typeexpr.Defaults
}

// Rule is a validation block, nested or in a top-level variable block.
type Rule struct {
	Condition, ErrorMessage hcl.Expression
	DeclRange               hcl.Range
}

// OutputRefinement is an output block nested in an inherits block.
type OutputRefinement struct {
	Documentation
}

// Documentation is what both kinds of nested block can state.
type Documentation struct {
	DeclRange                     hcl.Range
	Name, Description, Deprecated Constant[string]
	Sensitive                     Constant[bool]

	// PreviousNames is nil if the block does not state it.
	PreviousNames *PreviousNames
}

var outputRefinementSchema = &hcl.BodySchema{
	Attributes: []hcl.AttributeSchema{{Name: "name"}, {Name: "previous_names"}, {Name: "description"}, {Name: "sensitive"}, {Name: "deprecated"}},
}

// refinementSchema lists what a nested variable block can state. After you add an
// argument here, TestEveryRefinementIsHandled leads you to the next place.
var refinementSchema = &hcl.BodySchema{
	Attributes: append([]hcl.AttributeSchema{
		{Name: "default"}, {Name: "merge"}, {Name: "element_default"},
		{Name: "required"}, {Name: "nullable"}, {Name: "type"},
	}, outputRefinementSchema.Attributes...),
	Blocks: []hcl.BlockHeaderSchema{{Type: "validation"}, {Type: "at", LabelNames: []string{"path"}}},
}

var ruleSchema = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "condition"}, {Name: "error_message"}}}

// keptSchemas hold the arguments of top-level blocks that always stay the base's.
var keptSchemas = map[string]*hcl.BodySchema{
	"variable": {Attributes: []hcl.AttributeSchema{{Name: "ephemeral"}, {Name: "const"}}},
	"output":   {Attributes: []hcl.AttributeSchema{{Name: "value"}, {Name: "ephemeral"}, {Name: "depends_on"}}},
}

func decodeRefinement(block *hcl.Block) (*Refinement, hcl.Diagnostics) {
	r := &Refinement{}
	content, diags := r.decode(block, refinementSchema)
	attrs := content.Attributes
	r.Default, r.ElementDefault = decodeDefault(attrs["default"]), decodeDefault(attrs["element_default"])
	ats, atDiags := decodeAts(content.Blocks.OfType("at"))
	r.Ats, diags = ats, diags.Extend(atDiags)
	for _, expr := range r.Computed() {
		diags = diags.Extend(refuseInstanceReferences(expr))
	}
	var mergeDiags, requiredDiags, nullableDiags, typeDiags hcl.Diagnostics
	r.Merge, mergeDiags = decodeBool(attrs["merge"])
	r.Required, requiredDiags = decodeBool(attrs["required"])
	r.Nullable, nullableDiags = decodeBool(attrs["nullable"])
	r.Type, typeDiags = decodeType(attrs["type"])
	diags = diags.Extend(mergeDiags).Extend(requiredDiags).Extend(nullableDiags).Extend(typeDiags)

	if r.Required.Value && r.Default != nil {
		diags = diags.Append(report.Error(r.Required.Range, "Required variable has a default", fmt.Sprintf(
			"This makes callers give a value, and the default at %s lets them omit it. Remove one of the two.", report.Place(r.Default.Expr.Range()))))
	}
	r.Validations = content.Blocks.OfType("validation")
	for _, validation := range r.Validations {
		if rule, _, _ := validation.Body.PartialContent(ruleSchema); len(rule.Attributes) == len(ruleSchema.Attributes) {
			r.Rules = append(r.Rules, Rule{rule.Attributes["condition"].Expr, rule.Attributes["error_message"].Expr, validation.DefRange})
		}
	}
	return r, diags
}

func refuseInstanceReferences(expr hcl.Expression) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, traversal := range expr.Variables() {
		if root := traversal.RootName(); root == "each" || root == "count" {
			diags = diags.Append(report.Error(traversal.SourceRange(), "Default cannot depend on the instance", fmt.Sprintf(
				"One default serves every instance of the call, so it cannot read %q. Set the variable with an argument of the module block instead, which may read both %[1]q and the variable.", root)))
		}
	}
	return diags
}

func decodeType(attr *hcl.Attribute) (*Type, hcl.Diagnostics) {
	if attr == nil {
		return nil, nil
	}
	// A top-level block accepts these two words alone.
	switch hcl.ExprAsKeyword(attr.Expr) {
	case "list":
		return &Type{Expr: attr.Expr, Constraint: cty.List(cty.DynamicPseudoType)}, nil
	case "map":
		return &Type{Expr: attr.Expr, Constraint: cty.Map(cty.DynamicPseudoType)}, nil
	}
	ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(attr.Expr)
	if diags.HasErrors() {
		return nil, diags
	}
	return &Type{attr.Expr, ty, defaults}, diags
}

func decodeOutputRefinement(block *hcl.Block) (*OutputRefinement, hcl.Diagnostics) {
	r := &OutputRefinement{}
	_, diags := r.decode(block, outputRefinementSchema)
	return r, diags
}

func (d *Documentation) decode(block *hcl.Block, schema *hcl.BodySchema) (*hcl.BodyContent, hcl.Diagnostics) {
	d.DeclRange = block.DefRange
	kept, body, diags := block.Body.PartialContent(keptSchemas[block.Type])
	for _, name := range sorted.Keys(kept.Attributes) {
		fix := "declare a top-level variable and pass it to the base"
		if block.Type == "output" {
			fix = "declare a top-level output of the same name"
		}
		diags = diags.Append(report.Error(kept.Attributes[name].NameRange, "Argument cannot be refined", fmt.Sprintf(
			"An inherited %s keeps the base's %q argument. Remove this one or, to have your own, %s.", block.Type, name, fix)))
	}
	content, contentDiags := body.Content(schema)
	var nameDiags, descriptionDiags, deprecatedDiags, sensitiveDiags hcl.Diagnostics
	d.Name, nameDiags = decodeText(content.Attributes["name"])
	d.Description, descriptionDiags = decodeText(content.Attributes["description"])
	d.Deprecated, deprecatedDiags = decodeText(content.Attributes["deprecated"])
	d.Sensitive, sensitiveDiags = decodeBool(content.Attributes["sensitive"])
	diags = diags.Extend(contentDiags).Extend(nameDiags).Extend(descriptionDiags).Extend(deprecatedDiags).Extend(sensitiveDiags)
	previous, previousDiags := decodePreviousNames(content.Attributes["previous_names"], block.Type)
	d.PreviousNames, diags = previous, diags.Extend(previousDiags)

	if d.Name.IsSet() && !hclsyntax.ValidIdentifier(d.Name.Value) {
		diags = diags.Append(invalidName(d.Name, block.Type))
		d.Name = Constant[string]{}
	}
	if d.Deprecated.IsSet() && strings.TrimSpace(d.Deprecated.Value) == "" {
		diags = diags.Append(report.Error(d.Deprecated.Range, "Invalid `deprecated` value",
			`The "deprecated" argument must not be empty. Say what to use instead.`))
	}
	return content, diags
}

// Apply changes what the block states. declared is where the base declares the name.
func (d *Documentation) Apply(description, deprecated *string, sensitive *bool, declared hcl.Range) hcl.Diagnostics {
	if d.Description.IsSet() {
		*description = d.Description.Value
	}
	if d.Deprecated.IsSet() {
		*deprecated = d.Deprecated.Value
	}
	if *sensitive && d.Sensitive.IsSet() && !d.Sensitive.Value {
		return hcl.Diagnostics{report.Error(d.Sensitive.Range, "Cannot remove sensitivity", fmt.Sprintf(
			"This name, declared at %s, is sensitive in the base, and a wrapper cannot expose it. Remove this argument.", report.Place(declared)))}
	}
	*sensitive = *sensitive || d.Sensitive.Value
	return nil
}
