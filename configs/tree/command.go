package tree

import (
	"io"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty/function"
)

// Command is a subcommand of tofu that works on a tree.
type Command struct {
	Name, Synopsis, Help string

	// Run gets the arguments without those that all commands share, such as
	// -no-color. With an error among the diagnostics, the exit status is 1.
	Run func(host Host, args []string) (status int, diags hcl.Diagnostics)
}

// Host is what OpenTofu does for a [Command].
type Host struct {
	// Load reads the configuration in the working directory, as it would be with
	// the given files written. It returns errors only, and leaves warnings to
	// "tofu validate". After an error, the next call reads all files anew.
	Load func(edits map[string][]byte) (*Module, hcl.Diagnostics)

	// Open is Load for the module in any folder, and needs no "tofu get" first. It
	// follows local calls where they are. For a remote call it takes what that folder
	// has installed, or else downloads the package into the working directory's
	// .terraform folder, once for all calls. All paths in the result, and the keys of
	// edits, start at the working directory. Two goroutines must not call it at once.
	Open func(dir string, edits map[string][]byte) (*Module, hcl.Diagnostics)

	// OpenCalled is Open for a module as its callers see it. Unlike a root module,
	// that inherits ephemeral outputs too.
	OpenCalled func(dir string, edits map[string][]byte) (*Module, hcl.Diagnostics)

	// Find returns the folders in or below dir that hold a module, in lexical order.
	// It skips hidden folders, such as .terraform, and follows no link below dir.
	Find func(dir string) ([]string, hcl.Diagnostics)

	// Inputs returns what a plan with these options would be given, also by the files
	// and environment variables that a plan reads unasked.
	Inputs func(options []VariableOption) (Inputs, hcl.Diagnostics)

	// Functions are the built-in functions. Those with side effects give unknown results.
	Functions map[string]function.Function

	Stdout  io.Writer
	Columns int // the width of the terminal
}

// InvalidArguments is the error for a command line that cannot be understood.
func InvalidArguments(command, problem string) hcl.Diagnostics {
	return hcl.Diagnostics{{
		Severity: hcl.DiagError,
		Summary:  "Invalid arguments",
		Detail:   problem + "\n\nFor more help on using this command, run:\n  tofu " + command + " -help",
	}}
}
