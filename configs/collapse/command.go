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

  Shortens a hand-written wrapper: a module that calls another one, its base,
  and copies the base's variables and outputs. The command replaces the copies
  with an inherits block. The wrapper keeps its names, types, defaults and
  rules, and no caller's plan changes.

  Run it in the wrapper's directory. If the wrapper has several bases, name
  one call at a time. It prints a diff, and changes no file without -write.
  After the diff it lists:

    - each way in which a copy differs from the base;
    - what has to stay hand-written, and why;
    - any variable that a module which inherits from this one would see with
      another value.

  If the call picks its arguments with try(each.value.NAME, ...), the command
  shows an arguments block that can replace them, and what would change.

  Install the modules first, with "tofu init" or "tofu get". No providers,
  state or variable values are needed.

Options:

  -write               Apply the diff, to all files or to none.

  -descriptions=base   Where a copy's description differs from the base's,
                       take the base's. The default, "own", keeps the copy's.

  -no-color            Disable text coloring in errors.`,
	Run: afterRepair(run),
}

// options are what the command line asks for, and the host that runs the command.
type options struct {
	host             tree.Host
	callName         string // "" to choose the call
	write            bool
	baseDescriptions bool
}

func parseOptions(host tree.Host, args []string) (options, hcl.Diagnostics) {
	flags := flag.NewFlagSet("collapse", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	write, descriptions := flags.Bool("write", false, ""), flags.String("descriptions", "own", "")
	err := flags.Parse(args)
	name, isCall := strings.CutPrefix(flags.Arg(0), "module.")
	problem := ""
	switch {
	case err != nil:
		problem = err.Error()
	case *descriptions != "own" && *descriptions != "base":
		problem = fmt.Sprintf(`-descriptions takes "own" or "base", not %q.`, *descriptions)
	case flags.NArg() > 1:
		problem = "Give at most one module call, after any options."
	case flags.NArg() == 1 && (!isCall || !hclsyntax.ValidIdentifier(name)):
		problem = fmt.Sprintf(
			"%q is not a call of this module. Run the command in the wrapper's directory, and name the call of its base as module.NAME.",
			flags.Arg(0))
	default:
		return options{host, name, *write, *descriptions == "base"}, nil
	}
	return options{}, tree.InvalidArguments("collapse", problem)
}

func run(host tree.Host, args []string) (int, hcl.Diagnostics) {
	opts, diags := parseOptions(host, args)
	if diags.HasErrors() {
		return 1, diags
	}
	loaded, diags := host.Load(nil)
	if diags.HasErrors() {
		return 1, diags
	}
	m := source.Index(loaded)
	if diags := m.CheckReferences(); diags.HasErrors() {
		return 1, report.Cap(diags)
	}
	w, diags := choose(m, opts)
	if diags.HasErrors() {
		return 1, diags
	}
	text, diags := w.collapse()
	if _, err := io.WriteString(host.Stdout, text); err != nil {
		diags = diags.Extend(failure("Cannot print the result", err.Error()))
	}
	return 0, diags
}

// collapse returns all that the command prints.
func (w *wrapper) collapse() (string, hcl.Diagnostics) {
	advice := ""
	if p := propose(w.call); p != nil && len(w.findVariables()) == 0 {
		advice = source.Printable(p.text(w.Module, w.width()))
	}
	switch {
	case len(w.copies) == 0 && w.call.Inherits == nil:
		return advice, failure("The call has to be rewritten by hand", fmt.Sprintf(
			"%s has no copies for an inherits block to replace. The arguments block above could change a caller's plan, so nothing was written. "+
				"If those differences do not matter to your callers, put the block in the call, and delete the arguments that it replaces.", w.call))
	case len(w.copies) == 0:
		return paragraphs(fmt.Sprintf("Nothing to collapse: %s has an inherits block already, and no copies are left.\n", w.call), advice), nil
	}
	if diags := w.checkCall(); diags.HasErrors() {
		return "", diags
	}
	w.compare()
	files, after, diags := w.rewriteUntilEqual()
	if diags.HasErrors() {
		return "", diags
	}
	text := w.diff(files, after) + source.Printable(w.report(files))
	if w.write {
		if diags = writeChange(w.Module.Module, files); diags.HasErrors() {
			return "", diags
		}
	}
	if len(w.going("variable")) > 0 {
		diags = diags.Extend(warnIfUnpinned(w.Module, w.call))
	}
	return paragraphs(text, advice), diags
}

func paragraphs(first, second string) string {
	if second == "" {
		return first
	}
	return first + "\n" + second
}

func failure(summary, detail string) hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Detail: detail}}
}
