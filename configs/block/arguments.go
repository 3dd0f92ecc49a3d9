package block

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/report"
	"nigari/experiments"
)

// Arguments is the block that sets a call's variables from objects:
//
//	arguments { from = [var.defaults, each.value] }
type Arguments struct {
	DeclRange hcl.Range
	From      hcl.Expression
}

var (
	argumentsHeader = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "arguments"}}}
	argumentsSchema = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "from", Required: true}}}
)

// DecodeArguments takes the arguments block out of the body of a module block, and
// returns the rest. The block is nil if there is none, or after an error.
func DecodeArguments(call hcl.Body) (*Arguments, hcl.Body, hcl.Diagnostics) {
	if attr := argumentNamedArguments(call); attr != nil && !isJSONBlock(attr) {
		return nil, call, nil
	}
	content, remain, diags := call.PartialContent(argumentsHeader)
	blocks := content.Blocks.OfType("arguments")
	if len(blocks) == 0 {
		return nil, call, diags
	}
	for _, extra := range blocks[1:] {
		diags = diags.Append(report.Error(extra.DefRange, "Duplicate arguments block", fmt.Sprintf(
			"This module block already has an arguments block at %s. List both values there, as in from = [first, second].", report.Place(blocks[0].DefRange))))
	}
	inner, moreDiags := blocks[0].Body.Content(argumentsSchema)
	if moreDiags.HasErrors() {
		return nil, remain, diags.Append(report.Error(blocks[0].DefRange, "Invalid arguments block",
			"This block holds one argument and no more, as in:\n    arguments { from = each.value }\nWrite other arguments in the module block itself."))
	}
	return &Arguments{blocks[0].DefRange, inner.Attributes["from"].Expr}, remain, diags
}

func argumentNamedArguments(call hcl.Body) *hcl.Attribute {
	attributes, _ := call.JustAttributes()
	return attributes["arguments"]
}

// isJSONBlock tells the block from the value of a variable named arguments, which
// look alike in JSON syntax: the block is an object with the one property "from".
func isJSONBlock(attr *hcl.Attribute) bool {
	_, native := attr.Expr.(hclsyntax.Expression)
	items, _ := hcl.ExprMap(attr.Expr)
	return !native && len(items) == 1 && hcl.ExprAsKeyword(items[0].Key) == "from"
}

// RefuseArguments reports an arguments block in a module without the flag. In JSON syntax
// it may be a variable's value, so that waits until the callee is known to have no such variable.
func RefuseArguments(call hcl.Body, mayBeVariable bool) hcl.Diagnostics {
	if attr := argumentNamedArguments(call); attr != nil && (mayBeVariable || !isJSONBlock(attr)) {
		return nil
	}
	content, _, _ := call.PartialContent(argumentsHeader)
	for _, b := range content.Blocks.OfType("arguments") {
		return hcl.Diagnostics{report.Error(b.DefRange, "Experiment not enabled",
			"The arguments block is an experiment, which this module has not opted in to. "+experiments.ModuleArguments.HowToEnable())}
	}
	return nil
}

// ValuesInArguments returns the expressions in a call's arguments blocks, right or wrong.
func ValuesInArguments(call hcl.Body) []hcl.Expression {
	var found []hcl.Expression
	content, _, _ := call.PartialContent(argumentsHeader)
	for _, b := range content.Blocks {
		attributes, _ := b.Body.JustAttributes()
		for _, attr := range attributes {
			found = append(found, attr.Expr)
		}
	}
	return found
}
