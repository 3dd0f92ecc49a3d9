// Package inherit works out which names a wrapper module takes over from the
// modules that it calls, its bases:
//
//	module "vpc" {
//	  source = "./vpc"
//	  name   = "main"                        # fixed
//	  tags   = merge(var.tags, local.owner)  # transformed
//	  inherits {                             # the rest is forwarded
//	    variable "azs" { default = ["a", "b"] }
//	  }
//	}
//
// The patched OpenTofu describes each wrapper and base as a [Module], and calls
// [Module.Resolve] from the innermost outwards. Each inherited [Variable] then has
// the list of steps that gives it its value.
package inherit

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/block"
	"nigari/configs/steps"
)

// Module is the interface of a module, and what inheritance reads of its body.
type Module struct {
	// Variables and Outputs hold what the module declares and, once it is
	// resolved, what it inherits.
	Variables map[string]*Variable
	Outputs   map[string]*Output
	Locals    map[string]hcl.Expression

	// Blocks are the top-level blocks of all the module's files, as written.
	Blocks hcl.Blocks

	// Calls are the module blocks that hold an inherits block.
	Calls []*Call

	// ArgumentBlocks are the arguments blocks, by the name of their call.
	ArgumentBlocks map[string]*block.Arguments

	// Withheld lists, once the module is resolved, the variables of its bases
	// that its callers cannot set through inheritance, outermost first.
	Withheld []*Withheld

	// MarkDeprecation, if not nil, is what [Module.AsDeprecation] does.
	MarkDeprecation func(warning hcl.Diagnostic) *hcl.Diagnostic

	resolved bool

	// withPrevious are the variables that have previous names, and byOtherName holds them by their OtherNames.
	withPrevious []*Variable
	byOtherName  map[string]*Variable

	hasPreviousOutputs bool

	// warnings are those of [Module.PreviousNameWarnings], and readAt keeps the result of variableReads.
	warnings hcl.Diagnostics
	readAt   map[string][]hcl.Range
}

// Variable is a declared or inherited input variable.
type Variable struct {
	Name         string
	Description  string
	Deprecated   string
	Type         cty.Type // the constraint, which may have optional attributes
	TypeDefaults *typeexpr.Defaults
	Default      cty.Value // cty.NilVal if required, and null if computed
	Sensitive    bool
	Ephemeral    bool
	Nullable     bool
	DeclRange    hcl.Range // the variable block in the innermost base

	// An inherited variable has the call that it comes through, the base's
	// variable, and its nested block, which is empty if none was written.
	Call       *Call
	Base       *Variable
	Refinement *block.Refinement

	// Rules are those of a declared variable's own block.
	Rules []block.Rule

	// Previous are the names that still work, with a warning. Name is among them if it is not the CurrentName.
	Previous []PreviousName

	// GivenAs is the name under which the module's call, or the command, sets a variable that has previous names.
	GivenAs string

	current string // "" for a variable without previous names
	layer   *steps.Layer
}

// Required reports whether a caller must give a value.
func (v *Variable) Required() bool {
	return v.Default == cty.NilVal
}

// Secret reports whether the variable's values must stay out of all output.
func (v *Variable) Secret() bool {
	return v.Sensitive || v.Ephemeral
}

// Output is a declared or inherited output.
type Output struct {
	Name        string
	Description string
	Deprecated  string
	Sensitive   bool
	Ephemeral   bool
	DeclRange   hcl.Range // the output block in the innermost base

	// An inherited output has the call that it comes through and the base's output.
	Call *Call
	Base *Output

	// Previous are the names that still work. Each of them is an Output too, whose Current is this one.
	Previous []PreviousName
	Current  *Output
}

// Withheld is a variable of a base that a wrapper fixes or leaves out.
type Withheld struct {
	// Name is the name that the module's callers would use for it.
	Name string

	// Path lists the calls that lead to it, such as module.a.module.b.
	Path string

	// Variable is the variable in the base.
	Variable *Variable

	// Argument is the argument that fixes it. It is nil if the variable is left out.
	Argument *hcl.Attribute

	// Range is that of Argument, or else that of the inherits block.
	Range hcl.Range

	// Previous are the previous names that it would have.
	Previous []string
}
