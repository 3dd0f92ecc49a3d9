package configs

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/experiments"
	"nigari/internal/suggest"
)

// Call is a module block that holds an inherits block.
type Call struct {
	Name      string
	DeclRange hcl.Range // of the inherits block

	// Repeated is true if the call has count or for_each.
	Repeated bool

	// Base is set as soon as the called module's files are read, which is
	// before its own static expressions are evaluated. LoadBase, if not nil,
	// makes that happen now.
	Base     *Module
	LoadBase func()

	body      hcl.Body // without the inherits block
	arguments hcl.Attributes

	prefix           hclString
	variables        selection
	outputs          selection
	refinedVariables map[string]*Refinement // by the base's names
	refinedOutputs   map[string]*outputRefinement
	derived          map[*Variable]*Variable
	derivedDiags     map[*Variable]hcl.Diagnostics
	inherited        map[string]*Variable // by the base's names, once resolved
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
	},
}

// DecodeCall takes the inherits block out of what is left of a module block
// after its meta-arguments and overrides. It returns nil if there is none.
func DecodeCall(name string, body hcl.Body) (*Call, hcl.Diagnostics) {
	content, remain, diags := body.PartialContent(callSchema)
	blocks := content.Blocks.OfType("inherits")
	if len(blocks) == 0 {
		return nil, diags.Extend(refuseMisspelling(body))
	}
	for _, extra := range blocks[1:] {
		diags = diags.Append(failure(extra.DefRange, "Duplicate inherits block", fmt.Sprintf(
			"This module block already has an inherits block at %s. Combine the two.", Place(blocks[0].DefRange))))
	}
	c := &Call{
		Name:         name,
		DeclRange:    blocks[0].DefRange,
		body:         remain,
		inherited:    map[string]*Variable{},
		derived:      map[*Variable]*Variable{},
		derivedDiags: map[*Variable]hcl.Diagnostics{},
	}
	// Native syntax complains of any block here, even one that was taken out.
	c.arguments, _ = remain.JustAttributes()
	return c, diags.Extend(c.decodeInherits(blocks[0].Body))
}

func refuseMisspelling(body hcl.Body) hcl.Diagnostics {
	if native, ok := body.(*hclsyntax.Body); ok {
		for _, block := range native.Blocks {
			if suggestion := suggest.Sentence(block.Type, []string{"inherits"}); suggestion != "" && block.Type != "inherits" {
				return hcl.Diagnostics{failure(block.TypeRange, "Unsupported block type", fmt.Sprintf("Blocks of type %q are not expected here.%s", block.Type, suggestion))}
			}
		}
	}
	return nil
}

func (c *Call) decodeInherits(body hcl.Body) hcl.Diagnostics {
	content, diags := body.Content(inheritsSchema)
	diags = diags.Extend(c.variables.decode("variable", content.Attributes))
	diags = diags.Extend(c.outputs.decode("output", content.Attributes))
	diags = diags.Extend(c.decodePrefix(content.Attributes["prefix"]))

	c.refinedVariables = map[string]*Refinement{}
	c.refinedOutputs = map[string]*outputRefinement{}
	seen := map[[2]string]hcl.Range{}
	for _, block := range content.Blocks {
		name := block.Labels[0]
		if first, ok := seen[[2]string{block.Type, name}]; ok {
			diags = diags.Append(failure(block.DefRange, "Duplicate nested block", fmt.Sprintf(
				"The %s %q is already refined at %s. Combine the two blocks.", block.Type, name, Place(first))))
			continue
		}
		seen[[2]string{block.Type, name}] = block.DefRange

		var moreDiags hcl.Diagnostics
		if block.Type == "variable" {
			c.refinedVariables[name], moreDiags = decodeRefinement(block)
		} else {
			c.refinedOutputs[name], moreDiags = decodeOutputRefinement(block)
		}
		diags = diags.Extend(moreDiags)
	}
	if len(diags) == 0 {
		return nil
	}
	// Which variables are secret is not known until the base is loaded.
	return valueLines(body).hide(diags)
}

// RefuseBlock reports an inherits block in a module without the flag. It lets
// through what may be an argument, which is all that JSON syntax can tell;
// [RefuseArgument] looks at that once the called module is known.
func RefuseBlock(body hcl.Body) hcl.Diagnostics {
	if arguments, _ := body.JustAttributes(); arguments["inherits"] != nil {
		return nil
	}
	content, _, _ := body.PartialContent(callSchema)
	if blocks := content.Blocks.OfType("inherits"); len(blocks) > 0 {
		return valueLines(blocks[0].Body).hide(hcl.Diagnostics{notEnabled(blocks[0].DefRange)})
	}
	return nil
}

// RefuseArgument reports an argument named inherits, in a call of a module that
// has no such variable. enabled says whether the caller has the flag.
func RefuseArgument(body hcl.Body, enabled bool) hcl.Diagnostics {
	arguments, _ := body.JustAttributes()
	argument := arguments["inherits"]
	if argument == nil {
		return nil
	}
	if enabled {
		return hcl.Diagnostics{hideIf(hasItems(argument.Expr), failure(argument.NameRange, "Unsupported argument",
			`inherits is a block, not an argument. Write "inherits {" without the equals sign.`))}
	}
	if content, _, diags := body.PartialContent(callSchema); !diags.HasErrors() && len(content.Blocks.OfType("inherits")) > 0 {
		return hcl.Diagnostics{hideIf(hasItems(argument.Expr), notEnabled(argument.NameRange))}
	}
	return nil
}

func notEnabled(subject hcl.Range) *hcl.Diagnostic {
	return failure(subject, "Experiment not enabled",
		"The inherits block is an experiment, which this module has not opted in to. "+experiments.ModuleInherits.HowToEnable())
}

func (c *Call) String() string {
	return "module." + c.Name
}
