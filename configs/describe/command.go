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

  Lists the variables and outputs of a module, including those that it
  inherits. It describes the root module, or the one at the given address.
  For a wrapper, it also lists what the wrapper fixes, changes or leaves out.

  With -name, it shows why a variable has its value. With -diff, it shows what
  a new version of the module would destroy, weaken or change.

  Install the modules first, with "tofu init" or "tofu get". No providers,
  state or variable values are needed. Sensitive values are hidden.

Examples:

  tofu interface
  tofu interface -name=tags module.logs
  tofu interface -recursive -diff=../last -fail-on=destroy,weaken,breaking

Options for the output:

  -json          Print JSON.

  -markdown      Print Markdown, such as for a README.

  -sections=LIST With -markdown, print only these tables, in this order.
                 Separate them with commas. The tables are variables,
                 providers, fixed, left-out-variables, arguments, resources,
                 outputs and left-out-outputs.

  -no-origins    Leave out file names and line numbers, so that the output
                 changes only when the interface does.

  -no-color      Disable text coloring in errors.

Options for tracing a value:

  -name=PATTERN  Show only this name, and what each module does to its value.
                 With a module's address, also show the caller's argument, the
                 final value, and the file and line that each key comes from.
                 A * stands for any run of characters. You can repeat this
                 option.

  -var=NAME=VALUE, -var-file=FILE
                 Set variables of the root module, as for a plan.
                 terraform.tfvars, *.auto.tfvars and TF_VAR_NAME count too.

Options for checking a release:

  -diff=PATH     Compare with an earlier version. PATH is its folder, or a
                 file that -json wrote. With a folder, you need not install
                 the modules first. The exit status is 0 for no change, 2 for
                 some, and 1 for an error.

  -recursive     Compare every module in or below the working directory with
                 the one in the same place below the folder PATH. So PATH
                 must be laid out like the working directory.

  -fail-on=LIST  Exit with 2 only for these kinds of change, and still list
                 the others. Separate them with commas. Each kind is one
                 heading of the output:

                   destroy   Can destroy objects: an address or instance is gone
                   weaken    Weakens a safeguard, such as a rule that is gone
                   breaking  Can break a caller, such as a removed variable
                   plan      Can change a plan: another default or fixed value
                   new       Newly offered, such as an optional variable
                   other     Other changes, such as a description`,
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
