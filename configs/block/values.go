package block

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Values returns the expressions in the inherits blocks of a call that may be
// a variable's value, by the label of their variable block. It does not rely on
// the block being right: a value may stand under a misspelt name, or in the
// wrong place, and is then listed under "".
func Values(call hcl.Body) map[string][]hcl.Expression {
	found := map[string][]hcl.Expression{}
	content, _, _ := call.PartialContent(callSchema)
	for _, inherits := range content.Blocks {
		nested, rest, _ := inherits.Body.PartialContent(&hcl.BodySchema{Blocks: inheritsSchema.Blocks[:1]})
		for _, variable := range nested.Blocks {
			found[variable.Labels[0]] = append(found[variable.Labels[0]], ValuesIn(variable.Body)...)
		}
		resources, rest, _ := rest.PartialContent(&hcl.BodySchema{Blocks: inheritsSchema.Blocks[2:]})
		for _, resource := range resources.Blocks {
			found[""] = append(found[""], valuesInResource(resource.Body)...)
		}
		taken := func(b *hclsyntax.Block) bool {
			return (b.Type == "variable" || b.Type == "resource") && len(b.Labels) == 1
		}
		found[""] = append(found[""], valuesOutside(rest, taken)...)
	}
	return found
}

// ValuesIn returns the expressions in a variable block, nested or top-level,
// that may be its value.
func ValuesIn(body hcl.Body) []hcl.Expression {
	return valuesOutside(body, func(*hclsyntax.Block) bool { return false })
}

// valuesInResource is ValuesIn for a resource block. It looks into the postconditions, which JSON syntax would show as one value.
func valuesInResource(body hcl.Body) []hcl.Expression {
	content, rest, _ := body.PartialContent(resourceSchema)
	found := valuesOutside(rest, func(b *hclsyntax.Block) bool { return b.Type == "postcondition" && len(b.Labels) == 0 })
	for _, postcondition := range content.Blocks {
		found = append(found, ValuesIn(postcondition.Body)...)
	}
	return found
}

func valuesOutside(body hcl.Body, skip func(*hclsyntax.Block) bool) []hcl.Expression {
	var found []hcl.Expression
	attributes, _ := body.JustAttributes() // which, in JSON syntax, include the blocks
	for _, attr := range attributes {
		if mayBeValue(attr) {
			found = append(found, attr.Expr)
		} else if attr.Name == "type" {
			found = append(found, optionalDefaults(attr.Expr)...)
		}
	}
	if native, ok := body.(*hclsyntax.Body); ok {
		for _, block := range native.Blocks {
			if !skip(block) {
				found = append(found, ValuesIn(block.Body)...)
			}
		}
	}
	return found
}

var (
	// switches take a bool, and settings take something else that is no value of the variable.
	switches = []string{
		"sensitive", "merge", "required", "nullable", "ephemeral", "const", "prevent_destroy", "create_before_destroy", "destroy",
	}
	settings = []string{
		"variables", "except_variables", "outputs", "except_outputs", "prefix", "condition", "error_message",
		"name", "previous_names", "description", "deprecated", "type", "depends_on", "ignore_changes", "track_changes",
	}
)

// mayBeValue is false for the arguments that say something else, if they look
// as they should: sensitive = "hunter2" is a value.
func mayBeValue(attr *hcl.Attribute) bool {
	if slices.Contains(switches, attr.Name) {
		_, diags := constant(attr.Name, attr.Expr, cty.Bool)
		return diags.HasErrors() && (attr.Name != "prevent_destroy" || len(attr.Expr.Variables()) == 0)
	}
	items, _ := hcl.ExprMap(attr.Expr)
	return !slices.Contains(settings, attr.Name) || len(items) > 0
}

// IsSetting reports whether an argument of this name, in a variable or inherits
// block, says something other than a value, as description does.
func IsSetting(name string) bool {
	return slices.Contains(settings, name)
}

// optionalDefaults returns the second argument of each optional() in a type. In JSON
// syntax the type is one string, which is returned whole if it may hold one.
func optionalDefaults(ty hcl.Expression) []hcl.Expression {
	native, ok := ty.(hclsyntax.Expression)
	if !ok {
		if _, defaults, diags := typeexpr.TypeConstraintWithDefaults(ty); defaults != nil || diags.HasErrors() {
			return []hcl.Expression{ty}
		}
		return nil
	}
	var found []hcl.Expression
	_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && call.Name == "optional" && len(call.Args) > 1 {
			found = append(found, call.Args[1])
		}
		return nil
	})
	return found
}
