package block

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/report"
	"nigari/experiments"
)

// Arguments is the block that sets a call's variables from objects:
//
//	arguments { from = [var.defaults, each.value] }
type Arguments struct {
	DeclRange hcl.Range
	From      hcl.Expression

	// Merge lays the objects of From over each other by each variable's type. Without it, a later attribute replaces an earlier one.
	Merge Constant[bool]
}

var (
	argumentsHeader = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "arguments"}}}
	argumentsSchema = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "from", Required: true}, {Name: "merge"}}}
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
			"This block holds from, as in:\n    arguments { from = each.value }\n"+
				"It may also hold merge = true or false. Write other arguments in the module block itself."))
	}
	merge, moreDiags := decodeBool(inner.Attributes["merge"])
	if moreDiags.HasErrors() {
		return nil, remain, diags.Extend(moreDiags)
	}
	return &Arguments{DeclRange: blocks[0].DefRange, From: inner.Attributes["from"].Expr, Merge: merge}, remain, diags
}

func argumentNamedArguments(call hcl.Body) *hcl.Attribute {
	attributes, _ := call.JustAttributes()
	return attributes["arguments"]
}

// isJSONBlock tells the block from the value of a variable named arguments, which
// look alike in JSON syntax: the block is an object with the one property "from",
// besides comments and a "merge" that is a bool, and may stand in an array.
func isJSONBlock(attr *hcl.Attribute) bool {
	expr := attr.Expr
	if list, _ := hcl.ExprList(expr); len(list) == 1 {
		expr = list[0]
	}
	_, native := expr.(hclsyntax.Expression)
	items, _ := hcl.ExprMap(expr)
	items = slices.DeleteFunc(items, func(item hcl.KeyValuePair) bool {
		key, _ := item.Key.Value(nil)
		return key.RawEquals(cty.StringVal("//")) || key.RawEquals(cty.StringVal("merge")) && isBool(item.Value)
	})
	return !native && len(items) == 1 && hcl.ExprAsKeyword(items[0].Key) == "from"
}

func isBool(expr hcl.Expression) bool {
	_, diags := constant("merge", expr, cty.Bool)
	return !diags.HasErrors()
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

// RefuseArgumentsArgument reports an argument named arguments in a module with the
// flag, where the callee has no such variable. It was meant to be the block.
func RefuseArgumentsArgument(call hcl.Body) hcl.Diagnostics {
	attr := argumentNamedArguments(call)
	if attr == nil {
		return nil
	}
	example := `"arguments": {"from": "${each.value}"}`
	if _, native := attr.Expr.(hclsyntax.Expression); native {
		example = "arguments { from = each.value }"
	}
	return hcl.Diagnostics{report.Error(attr.NameRange, "Invalid arguments block",
		"The module has no variable named arguments. The block of that name holds from, as in:\n    "+example+
			"\nIt may also hold merge, which is true or false, and nothing else.")}
}

// ValuesInArguments returns the expressions that may be values in a call's arguments blocks, right or wrong.
func ValuesInArguments(call hcl.Body) []hcl.Expression {
	var found []hcl.Expression
	content, _, _ := call.PartialContent(argumentsHeader)
	for _, b := range content.Blocks {
		attributes, _ := b.Body.JustAttributes()
		for _, attr := range attributes {
			if attr.Name != "merge" || !isBool(attr.Expr) {
				found = append(found, attr.Expr)
			}
		}
	}
	return found
}
