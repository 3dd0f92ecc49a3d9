package describe

import (
	"flag"
	"fmt"
	"io"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/tree"
	"nigari/internal/sorted"
)

// Command is "tofu interface".
var Command = tree.Command{
	Name:     "interface",
	Synopsis: "Show a module's variables and outputs, inherited ones included",
	Help: `Usage: tofu [global options] interface [options] [module.ADDRESS]

  Prints the effective interface of the root module, or of a module that it
  calls: each variable's type, default, description and origin, the arguments
  that a wrapper fixes, and the outputs.

  The modules must be installed, by "tofu init" or "tofu get". No providers,
  state or variable values are needed. Sensitive defaults are hidden.

Options:

  -json       Print the interface as JSON.

  -markdown   Print the interface as Markdown tables.

  -no-color   Disable text coloring in errors.`,
	Run: run,
}

func run(host tree.Host, args []string) (int, hcl.Diagnostics) {
	flags := flag.NewFlagSet("interface", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	asJSON, asMarkdown := flags.Bool("json", false, ""), flags.Bool("markdown", false, "")
	err := flags.Parse(args)
	path, isAddress := parseAddress(flags.Arg(0))
	switch {
	case err != nil:
		return 1, tree.InvalidArguments("interface", err.Error())
	case *asJSON && *asMarkdown:
		return 1, tree.InvalidArguments("interface", "Choose one of -json and -markdown.")
	case flags.NArg() > 1:
		return 1, tree.InvalidArguments("interface", "Give at most one module address, after any options.")
	case flags.NArg() == 1 && !isAddress:
		return 1, tree.InvalidArguments("interface", fmt.Sprintf("%q is not a module address. Write module.NAME, or module.NAME.module.NAME for a nested one.", flags.Arg(0)))
	}

	m, diags := host.Load(nil)
	if diags.HasErrors() {
		return 1, diags
	}
	for _, name := range path {
		if m.Children[name] == nil {
			return 1, noSuchModule(m, name)
		}
		m = m.Children[name]
	}
	in, err := New(m.Module, m.Sources())
	var text string
	switch {
	case err != nil:
	case *asJSON:
		text, err = in.JSON()
	case *asMarkdown:
		text = in.Markdown()
	default:
		text = in.Text(host.Columns)
	}
	if err == nil {
		_, err = io.WriteString(host.Stdout, text)
	}
	if err != nil {
		return 1, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Cannot print the interface", Detail: err.Error()}}
	}
	return 0, nil
}

// parseAddress returns the calls in a module's address. It accepts instance keys,
// and ignores them: all instances of a module have one interface.
func parseAddress(address string) ([]string, bool) {
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil, false
	}
	words := []string{traversal.RootName()}
	for _, step := range traversal[1:] {
		if attr, ok := step.(hcl.TraverseAttr); ok {
			words = append(words, attr.Name)
		} else if len(words)%2 != 0 {
			return nil, false
		}
	}
	var path []string
	for ; len(words) >= 2 && words[0] == "module"; words = words[2:] {
		path = append(path, words[1])
	}
	return path, len(words) == 0
}

func noSuchModule(parent *tree.Module, name string) hcl.Diagnostics {
	address := func(name string) string {
		return "module." + strings.Join(append(parent.Path[:len(parent.Path):len(parent.Path)], name), ".module.")
	}
	detail := fmt.Sprintf("The configuration has no %s.", address(name))
	if len(parent.Children) > 0 {
		detail += " At that level it has:"
	}
	for _, other := range sorted.Keys(parent.Children) {
		detail += "\n  " + address(other)
	}
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "No such module", Detail: detail}}
}
