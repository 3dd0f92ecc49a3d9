package describe

import (
	"flag"
	"fmt"
	"io"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/internal/source"
	"nigari/configs/report"
	"nigari/configs/tree"
)

// Command is "tofu interface".
var Command = tree.Command{
	Name:     "interface",
	Synopsis: "Show a module's variables and outputs, inherited ones included",
	Help: `Usage: tofu [global options] interface [options] [module.ADDRESS]

  Prints the effective interface of the root module, or of a module that it
  calls: each variable's type, default, rules and origin, the arguments that a
  wrapper fixes or transforms, what it leaves out, its arguments blocks and
  resource blocks, and the outputs.

  The modules must be installed, by "tofu init" or "tofu get". No providers,
  state or variable values are needed. Sensitive defaults are hidden.

Options:

  -name=PATTERN  Show only these names, each with every step from the caller
                 to the innermost base. * is any run of characters. This
                 option can be repeated.

  -diff=FILE     List the changes since FILE was written by -json. The exit
                 status is 0 for none, 2 for some, and 1 for an error.

  -no-origins    Leave out files and lines, so that the output changes only
                 when the interface does.

  -json          Print JSON.

  -markdown      Print Markdown.

  -no-color      Disable text coloring in errors.`,
	Run: run,
}

type options struct {
	json, markdown, noOrigins bool
	names                     patterns
	diff                      *string // nil if not given
	path                      []string
}

func parseOptions(args []string) (options, hcl.Diagnostics) {
	var o options
	flags := flag.NewFlagSet("interface", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.BoolVar(&o.json, "json", false, "")
	flags.BoolVar(&o.markdown, "markdown", false, "")
	flags.BoolVar(&o.noOrigins, "no-origins", false, "")
	flags.Var(&o.names, "name", "")
	flags.Func("diff", "", func(file string) error { o.diff = &file; return nil })
	err := flags.Parse(args)
	var isAddress bool
	o.path, isAddress = parseAddress(flags.Arg(0))
	var problem string
	switch {
	case err != nil:
		problem = err.Error()
	case o.json && o.markdown:
		problem = "Choose one of -json and -markdown."
	case o.diff != nil && *o.diff == "":
		problem = "-diff needs the name of a file that -json wrote."
	case flags.NArg() > 1:
		problem = "Give at most one module address, after any options."
	case flags.NArg() == 1 && !isAddress:
		problem = fmt.Sprintf("%q is not a module address. Write module.NAME, or module.NAME.module.NAME for a nested one.", flags.Arg(0))
	default:
		return o, nil
	}
	return o, tree.InvalidArguments("interface", problem)
}

func run(host tree.Host, args []string) (int, hcl.Diagnostics) {
	o, diags := parseOptions(args)
	if diags.HasErrors() {
		return 1, diags
	}
	in, diags := load(host, o.path)
	if diags.HasErrors() {
		return 1, diags
	}
	earlier := &Interface{}
	if o.diff != nil {
		if earlier, diags = read(*o.diff); diags.HasErrors() {
			return 1, diags
		}
	}
	if diags = o.names.check(append(in.names(), earlier.names()...)); diags.HasErrors() {
		return 1, diags
	}

	var text string
	var err error
	status := 0
	if o.diff == nil {
		text, err = o.render(in, host.Columns)
	} else {
		changes := compare(earlier, in, o.names)
		if text, err = o.renderChanges(changes, host.Columns); len(changes.Changes) > 0 {
			status = 2
		}
	}
	if err == nil {
		_, err = io.WriteString(host.Stdout, text)
	}
	if err != nil {
		return 1, cannotPrint(err)
	}
	return status, nil
}

func load(host tree.Host, path []string) (*Interface, hcl.Diagnostics) {
	loaded, diags := host.Load(nil)
	if diags.HasErrors() {
		return nil, diags
	}
	m := source.Index(loaded)
	d := newDescriber(m, loaded.Sources(), host.Functions)
	for _, name := range path {
		if m.Called[name] == nil {
			return nil, noSuchModule(m.Module, name)
		}
		m = m.Called[name].Callee
	}
	if diags = m.CheckReferences(); !diags.HasErrors() {
		diags = d.checkCalls(m)
	}
	if diags.HasErrors() {
		return nil, report.Cap(diags)
	}
	return d.describe(m), nil
}

func cannotPrint(err error) hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Cannot print the interface", Detail: err.Error()}}
}

func (o options) render(in *Interface, width int) (string, error) {
	traced := len(o.names) > 0
	if traced {
		in.keep(o.names)
	}
	if o.noOrigins {
		in.dropOrigins(traced)
	}
	switch {
	case o.json:
		return in.JSON()
	case o.markdown && traced:
		return in.traceMarkdown(), nil
	case o.markdown:
		return in.Markdown(), nil
	case traced:
		return in.traceText(width), nil
	}
	return in.Text(width), nil
}

func (o options) renderChanges(c *comparison, width int) (string, error) {
	switch {
	case o.json:
		return c.json()
	case o.markdown:
		return c.markdown(), nil
	}
	return c.text(width), nil
}
