// Package expand is "tofu expand", which writes a configuration as plain HCL.
//
// Each folder is expanded by itself, from the innermost base outwards, so that it
// serves any caller. An inherited variable becomes a block that takes what the
// caller gives, and up to two expressions made from its steps:
//
//	variable "tags" { default = null }                                    # declaration.go
//	locals { tags = merge({ Env = "dev" }, var.tags) }                    # for the base, in value.go
//	locals { tags_effective = tomap(local.tags) }                         # for the wrapper's own var.tags
package expand

import (
	"flag"
	"io"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/internal/write"
	"nigari/configs/report"
	"nigari/configs/tree"
)

// Command is "tofu expand".
var Command = tree.Command{
	Name:     "expand",
	Synopsis: "Write a module as plain HCL, without experiments",
	Help: `Usage: tofu [global options] expand -out=DIR [-check] [-moved]
       tofu [global options] expand -in-place [-moved]

  Writes the module in the working directory, and those that it calls by a
  local path, as plain HCL that plans the same on stock OpenTofu and on
  Terraform, and that scanners and linters can read.

  The modules must be installed, by "tofu init" or "tofu get". No providers,
  state or variable values are needed.

Options:

  -out=DIR    Write the tree to DIR, which must be outside the sources. Files
              there that this command did not write are left alone.

  -check      Write nothing, and exit with 2 if DIR is out of date.

  -in-place   Rewrite the sources themselves, all of them or none.

  -moved      Add moved blocks that take a base's objects into its wrapper.

  -no-color   Disable text coloring in errors.`,
	Run: run,
}

type options struct {
	out                   string
	check, inPlace, moved bool
	movedAsked            bool // -moved was given
}

func parseOptions(args []string) (options, string) {
	var o options
	flags := flag.NewFlagSet("expand", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&o.out, "out", "", "")
	flags.BoolVar(&o.check, "check", false, "")
	flags.BoolVar(&o.inPlace, "in-place", false, "")
	flags.BoolVar(&o.moved, "moved", false, "")
	switch err := flags.Parse(args); {
	case err != nil:
		return o, err.Error()
	case flags.NArg() > 0:
		return o, "This command takes only options. Name the output folder with -out=DIR, and the module with -chdir."
	case (o.out != "") == o.inPlace:
		return o, "Choose one of -out=DIR and -in-place."
	case o.check && o.inPlace:
		return o, "-check compares with the folder that -out names, so it cannot go with -in-place."
	}
	o.movedAsked = o.moved
	return o, ""
}

func run(host tree.Host, args []string) (int, hcl.Diagnostics) {
	o, problem := parseOptions(args)
	if problem != "" {
		return 1, tree.InvalidArguments("expand", problem)
	}
	e := newExpansion(host, o)
	status, said, err := e.run()
	if err == nil && !e.diags.HasErrors() {
		_, err = io.WriteString(host.Stdout, said)
		if err != nil {
			e.general(hcl.DiagError, "Cannot print the result", err.Error())
		}
	} else if err != nil {
		e.diags = e.diags.Extend(write.Failure("Cannot expand the module", err))
	}
	if e.diags.HasErrors() { // What would have been weaker no longer matters.
		return 1, e.repairs.Extend(report.Cap(errorsIn(e.diags)))
	}
	return status, e.repairs.Extend(withEveryPlace(e.diags))
}

// run returns the exit status and the text to print. Neither counts if there is an error, also among the diagnostics.
func (e *expansion) run() (status int, said string, err error) {
	root := e.load()
	if root == nil {
		return 1, "", nil
	}
	if err := e.expand(root); err != nil || e.diags.HasErrors() {
		return 1, "", err
	}
	if e.inPlace {
		return e.writeInPlace()
	}
	return e.writeOut()
}

// repair returns what deals with the work of a killed run.
func (o options) repair() func(dirs ...string) hcl.Diagnostics {
	if o.check {
		return write.RefuseUnfinished
	}
	return write.Recover
}

// keep takes the diagnostics of loading or repairing, whose only warnings are about repairs. It reports false after an error.
func (e *expansion) keep(diags hcl.Diagnostics) bool {
	for _, diag := range diags {
		if diag.Severity == hcl.DiagError {
			e.report(diag)
		} else {
			e.repairs = append(e.repairs, diag)
		}
	}
	return !diags.HasErrors()
}

func (e *expansion) load() *tree.Module {
	root, diags := write.LoadWith(".", e.repair(), e.host.Load)
	if !e.keep(diags) {
		return nil
	}
	return root
}

// withEveryPlace makes the first warning of each kind list the others, which OpenTofu only counts.
func withEveryPlace(warnings hcl.Diagnostics) hcl.Diagnostics {
	first, others := map[string]*hcl.Diagnostic{}, map[string][]string{}
	for _, diag := range warnings {
		if diag.Subject != nil && first[diag.Summary] == nil {
			first[diag.Summary] = diag
		} else if diag.Subject != nil {
			others[diag.Summary] = append(others[diag.Summary], report.Place(*diag.Subject))
		}
	}
	for summary, places := range others {
		first[summary].Detail += "\n\nThere are more of this kind, which -consolidate-warnings=false shows in full, at:" + list(slices.Compact(places))
	}
	return warnings
}

func errorsIn(diags hcl.Diagnostics) (found hcl.Diagnostics) {
	for _, diag := range diags {
		if diag.Severity == hcl.DiagError {
			found = append(found, diag)
		}
	}
	return found
}

func list(names []string) string {
	return "\n  " + strings.Join(names, "\n  ")
}
