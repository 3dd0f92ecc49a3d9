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
                 option can be repeated. With a module's address, it starts at
                 the caller's argument, and ends with the value that the base
                 receives and the place of each key.

  -var=NAME=VALUE, -var-file=FILE
                 With -name, set variables of the root module, as for a plan.
                 terraform.tfvars, *.auto.tfvars and TF_VAR_NAME count too.

  -diff=PATH     List what has changed since the module in the folder PATH, or
                 since the file PATH was written by -json: first what can
                 destroy objects or weakens a safeguard. With a folder, both
                 modules are installed as needed. The exit status is 0 for no
                 change, 2 for some, and 1 for an error.

  -recursive     With -diff=FOLDER, compare every module in or below this
                 folder with the one in the same place there.

  -fail-on=LIST  With -diff, exit with 2 only for these, separated by commas:
                 the risks destroy and weaken, and the impacts breaking, plan,
                 new and other. All changes are still listed.

  -no-origins    Leave out files and lines, so that the output changes only
                 when the interface does.

  -json          Print JSON.

  -markdown      Print Markdown.

  -sections=LIST With -markdown, print only these, in this order, separated by
                 commas: variables, providers, fixed, left-out-variables,
                 arguments, resources, outputs and left-out-outputs.

  -no-color      Disable text coloring in errors.`,
	Run: run,
}

type options struct {
	json, markdown, noOrigins bool
	names                     patterns
	diff                      *string // nil if not given
	recursive                 bool
	failOn                    failOn
	path                      []string
	address                   string // as given, with any instance keys
	variables                 variableOptions
	sections                  sectionList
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
	flags.BoolVar(&o.recursive, "recursive", false, "")
	flags.Func("fail-on", "", o.failOn.add)
	flags.Var(&o.sections, "sections", "")
	o.variables.register(flags)
	err := flags.Parse(args)
	o.address = flags.Arg(0)
	var isAddress bool
	o.path, isAddress = parseAddress(flags.Arg(0))
	var problem string
	switch {
	case err != nil:
		problem = err.Error()
	case o.json && o.markdown:
		problem = "Choose one of -json and -markdown."
	case o.diff != nil && *o.diff == "":
		problem = "-diff needs the name of a file that -json wrote, or of a module's folder."
	case o.diff == nil && (o.recursive || o.failOn != nil):
		problem = "-recursive and -fail-on are options of a comparison. Add -diff=FOLDER."
	case o.recursive && flags.NArg() > 0:
		problem = "-recursive compares whole folders, so it takes no module address."
	case o.variables != nil && (len(o.names) == 0 || o.diff != nil):
		problem = "-var and -var-file give values to a trace. Use them with -name, and without -diff."
	case o.sections != nil && (!o.markdown || len(o.names) > 0 || o.diff != nil):
		problem = "-sections chooses among the tables of -markdown. Use it with that, and without -name and -diff."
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
	if o.diff != nil {
		return runDiff(host, o)
	}
	loaded, diags := host.Load(nil)
	if diags.HasErrors() {
		return 1, diags
	}
	d, m, diags := check(loaded, host, o.path)
	if diags.HasErrors() {
		return 1, diags
	}
	in := d.describe(m)
	if diags = o.names.check(in.names()); diags.HasErrors() {
		return 1, diags
	}
	if o.json || len(o.names) > 0 {
		d.addContents(in, m, false)
	}
	if diags = o.addValues(in, host, d); diags.HasErrors() {
		return 1, diags
	}
	text, err := o.render(in, host.Columns)
	return 0, diags.Extend(write(host, text, err))
}

// check returns the module that a path of calls leads to, unless it has an error that the command can find.
func check(loaded *tree.Module, host tree.Host, path []string) (*describer, *source.Module, hcl.Diagnostics) {
	m := source.Index(loaded)
	d := newDescriber(m, loaded.Sources(), host.Functions)
	for _, name := range path {
		if m.Called[name] == nil {
			return nil, nil, noSuchModule(m.Module, name)
		}
		m = m.Called[name].Callee
	}
	diags := m.CheckReferences()
	if !diags.HasErrors() {
		diags = d.checkCalls(m)
	}
	return d, m, report.Cap(diags)
}

// write prints the result of rendering, unless that has failed.
func write(host tree.Host, text string, err error) hcl.Diagnostics {
	if err == nil {
		_, err = io.WriteString(host.Stdout, text)
	}
	if err != nil {
		return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Cannot print the interface", Detail: err.Error()}}
	}
	return nil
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
		return in.markdownOf(o.sections), nil
	case traced:
		return in.traceText(width), nil
	}
	return in.Text(width), nil
}
