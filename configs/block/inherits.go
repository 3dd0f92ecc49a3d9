// Package block decodes an inherits block, without knowing the module that it
// calls:
//
//	inherits {
//	  except_outputs = ["debug_*"]            # a Selection
//	  variable "azs" { default = ["a", "b"] } # a Refinement, with a Default
//	}
package block

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/report"
	"nigari/experiments"
	"nigari/internal/suggest"
)

// Inherits is an inherits block. All names in it are the base's.
type Inherits struct {
	DeclRange          hcl.Range
	Prefix             Constant[string]
	Variables, Outputs Selection
	RefinedVariables   map[string]*Refinement
	RefinedOutputs     map[string]*OutputRefinement
	Resources          []*Resource
}

var callSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "inherits"}}}

var inheritsSchema = &hcl.BodySchema{
	Attributes: []hcl.AttributeSchema{
		{Name: "variables"}, {Name: "except_variables"},
		{Name: "outputs"}, {Name: "except_outputs"},
		{Name: "prefix"},
	},
	Blocks: []hcl.BlockHeaderSchema{
		{Type: "variable", LabelNames: []string{"name"}},
		{Type: "output", LabelNames: []string{"name"}},
		{Type: "resource", LabelNames: []string{"address"}},
	},
}

// Decode takes the inherits block out of the body of a module block, and
// returns the rest. The block is nil if there is none.
func Decode(call hcl.Body) (*Inherits, hcl.Body, hcl.Diagnostics) {
	content, remain, diags := call.PartialContent(callSchema)
	blocks := content.Blocks.OfType("inherits")
	if len(blocks) == 0 {
		return nil, call, diags.Extend(refuseMisspelling(call))
	}
	for _, extra := range blocks[1:] {
		diags = diags.Append(report.Error(extra.DefRange, "Duplicate inherits block", fmt.Sprintf(
			"This module block already has an inherits block at %s. Combine the two.", report.Place(blocks[0].DefRange))))
	}
	b := &Inherits{DeclRange: blocks[0].DefRange}
	return b, remain, diags.Extend(b.decode(blocks[0].Body))
}

func refuseMisspelling(body hcl.Body) hcl.Diagnostics {
	if native, ok := body.(*hclsyntax.Body); ok {
		for _, block := range native.Blocks {
			if suggestion := suggest.Sentence(block.Type, []string{"inherits"}); suggestion != "" && block.Type != "inherits" {
				return hcl.Diagnostics{report.Error(block.TypeRange, "Unsupported block type", fmt.Sprintf("Blocks of type %q are not expected here.%s", block.Type, suggestion))}
			}
		}
	}
	return nil
}

func (b *Inherits) decode(body hcl.Body) hcl.Diagnostics {
	content, diags := body.Content(inheritsSchema)
	explainTwoLabels(body, diags)
	diags = diags.Extend(b.Variables.decode("variable", content.Attributes))
	diags = diags.Extend(b.Outputs.decode("output", content.Attributes))
	diags = diags.Extend(b.decodePrefix(content.Attributes["prefix"]))

	b.RefinedVariables = map[string]*Refinement{}
	b.RefinedOutputs = map[string]*OutputRefinement{}
	seen := map[[2]string]hcl.Range{}
	for _, block := range content.Blocks {
		name := block.Labels[0]
		if first, ok := seen[[2]string{block.Type, name}]; ok {
			diags = diags.Append(report.Error(block.DefRange, "Duplicate nested block", fmt.Sprintf(
				"The %s %q is already refined at %s. Combine the two blocks.", block.Type, name, report.Place(first))))
			continue
		}
		seen[[2]string{block.Type, name}] = block.DefRange

		var moreDiags hcl.Diagnostics
		switch block.Type {
		case "variable":
			b.RefinedVariables[name], moreDiags = decodeRefinement(block)
		case "output":
			b.RefinedOutputs[name], moreDiags = decodeOutputRefinement(block)
		default:
			var r *Resource
			if r, moreDiags = decodeResource(block); !moreDiags.HasErrors() {
				b.Resources = append(b.Resources, r)
			}
		}
		diags = diags.Extend(moreDiags)
	}
	return diags
}

func (b *Inherits) decodePrefix(attr *hcl.Attribute) hcl.Diagnostics {
	if attr == nil {
		return nil
	}
	prefix, diags := decodeString(attr.Name, attr.Expr)
	if !hclsyntax.ValidIdentifier(prefix.Value + "a") {
		return diags.Append(report.Error(prefix.Range, "Invalid prefix", fmt.Sprintf(
			"No name that starts with %q is a legal variable name. A prefix starts with a letter or underscore, and holds only letters, digits, underscores and dashes.", prefix.Value)))
	}
	b.Prefix = prefix
	return diags
}

// VariableName returns what the wrapper calls a variable of the base.
func (b *Inherits) VariableName(baseName string) string {
	if r := b.RefinedVariables[baseName]; r != nil && r.Name.IsSet() {
		return r.Name.Value
	}
	return b.Prefix.Value + baseName
}

// OutputName returns what the wrapper calls an output of the base.
func (b *Inherits) OutputName(baseName string) string {
	if r := b.RefinedOutputs[baseName]; r != nil && r.Name.IsSet() {
		return r.Name.Value
	}
	return b.Prefix.Value + baseName
}

// Refuse reports an inherits block in a module without the flag. It lets
// through what may be an argument, which is all that JSON syntax can tell;
// [RefuseArgument] looks at that once the called module is known.
func Refuse(call hcl.Body) hcl.Diagnostics {
	if arguments, _ := call.JustAttributes(); arguments["inherits"] != nil {
		return nil
	}
	content, _, _ := call.PartialContent(callSchema)
	if blocks := content.Blocks.OfType("inherits"); len(blocks) > 0 {
		return hcl.Diagnostics{notEnabled(blocks[0].DefRange)}
	}
	return nil
}

// RefuseArgument reports an argument named inherits, in a call of a module that
// has no such variable. enabled says whether the caller has the flag.
func RefuseArgument(call hcl.Body, enabled bool) hcl.Diagnostics {
	arguments, _ := call.JustAttributes()
	argument := arguments["inherits"]
	if argument == nil {
		return nil
	}
	if enabled {
		return hcl.Diagnostics{report.Error(argument.NameRange, "Unsupported argument",
			`inherits is a block, not an argument. Write "inherits {" without the equals sign.`)}
	}
	if content, _, diags := call.PartialContent(callSchema); !diags.HasErrors() && len(content.Blocks.OfType("inherits")) > 0 {
		return hcl.Diagnostics{notEnabled(argument.NameRange)}
	}
	return nil
}

func notEnabled(subject hcl.Range) *hcl.Diagnostic {
	return report.Error(subject, "Experiment not enabled",
		"The inherits block is an experiment, which this module has not opted in to. "+experiments.ModuleInherits.HowToEnable())
}
