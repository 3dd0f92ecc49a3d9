// Package collapse is "tofu collapse". It turns a wrapper that copies its base's
// variables and outputs into one that inherits them:
//
//	variable "cidr" { default = "10.0.0.0/16" }   # as in the base
//	variable "logs" { default = true }            # false in the base
//	module "vpc" {                                module "vpc" {
//	  source = "./vpc"                              source = "./vpc"
//	  cidr   = var.cidr                    =>       inherits {
//	  logs   = var.logs                               variable "logs" { default = true }
//	}                                               }
//	                                              }
//
// It finds the copies and how each has drifted, rewrites the files in memory,
// and loads the result. A copy for which that differs in any way stays as it was.
package collapse

import (
	"flag"
	"fmt"
	"io"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/internal/source"
	"nigari/configs/report"
	"nigari/configs/tree"
)

// Command is "tofu collapse".
var Command = tree.Command{
	Name:     "collapse",
	Synopsis: "Turn a hand-written wrapper into one that inherits",
	Help: `Usage: tofu [global options] collapse [options] [module.NAME]

  Replaces the variables and outputs that the module in the working directory
  copies from a module that it calls with an inherits block. It offers the same
  names, types, defaults and rules afterwards, and no caller's plan changes.

  It prints a diff, each way in which a copy has drifted from the base, and
  what has to stay hand-written. Name the call if there are several.

  The modules must be installed, by "tofu init" or "tofu get". No providers,
  state or variable values are needed.

Options:

  -write      Apply the diff, to all files or to none.

  -no-color   Disable text coloring in errors.`,
	Run: run,
}

func run(host tree.Host, args []string) (int, hcl.Diagnostics) {
	flags := flag.NewFlagSet("collapse", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	write := flags.Bool("write", false, "")
	err := flags.Parse(args)
	name, isCall := strings.CutPrefix(flags.Arg(0), "module.")
	switch {
	case err != nil:
		return 1, tree.InvalidArguments("collapse", err.Error())
	case flags.NArg() > 1:
		return 1, tree.InvalidArguments("collapse", "Give at most one module call, after any options.")
	case flags.NArg() == 1 && (!isCall || !hclsyntax.ValidIdentifier(name)):
		return 1, tree.InvalidArguments("collapse", fmt.Sprintf(
			"%q is not a call of this module. Run the command in the wrapper's directory, and name the call of its base as module.NAME.", flags.Arg(0)))
	}

	loaded, diags := host.Load(nil)
	if diags.HasErrors() {
		return 1, diags
	}
	m := source.Index(loaded)
	if diags := m.CheckReferences(); diags.HasErrors() {
		return 1, report.Cap(diags)
	}
	w, diags := choose(m, name)
	if diags.HasErrors() {
		return 1, diags
	}
	text, diags := w.collapse(host, *write)
	if _, err := io.WriteString(host.Stdout, text); err != nil {
		diags = diags.Extend(failure("Cannot print the result", err.Error()))
	}
	return 0, diags
}

func (w *wrapper) collapse(host tree.Host, write bool) (string, hcl.Diagnostics) {
	if len(w.copies) == 0 {
		return fmt.Sprintf("Nothing to collapse: %s has an inherits block already, and no copies are left.\n", w.call), nil
	}
	if diags := w.checkCall(); diags.HasErrors() {
		return "", diags
	}
	w.compare()
	files, after, diags := w.settle(host)
	if diags.HasErrors() {
		return "", diags
	}
	if write {
		if diags = writeAll(files); diags.HasErrors() {
			return "", diags
		}
	}
	return w.diff(files, after) + source.Printable(w.report(files, write, host.Columns)), diags
}

func failure(summary, detail string) hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Detail: detail}}
}
