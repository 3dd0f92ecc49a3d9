package tree

import "github.com/hashicorp/hcl/v2"

// VariableOption is one -var or -var-file on the command line.
type VariableOption struct {
	Name, Value string // such as "-var" and "size=2"
}

// Inputs are what a plan would be given from outside the configuration.
type Inputs struct {
	// Variables has the value that wins for each name, whether the root module declares it or not.
	Variables map[string]Input

	Workspace string
}

// Input is a value for a variable of the root module: an expression in a file, or else text.
type Input struct {
	Expr            hcl.Expression
	Text            string
	FromEnvironment bool // the text is that of TF_VAR_NAME, and not of -var
}
