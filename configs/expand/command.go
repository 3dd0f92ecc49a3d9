// Package expand is "tofu expand", which writes a configuration as plain HCL.
//
// Each folder is expanded by itself, from the innermost base outwards, so that it
// serves any caller. An inherited variable becomes a block that takes what the
// caller gives, and up to two expressions made from its steps:
//
//	variable "tags" { default = null }                                    # declaration.go
//	locals { tags = merge({ Env = "dev" }, var.tags) }                    # for the base, in value.go
//	locals { tags_effective = tomap(local.tags) }                         # for the wrapper's own var.tags
//
// The result has one of three destinations: twins beside the sources (beside.go), another folder (out.go), or the
// sources' own place (in_place.go). layout.go decides which folders are written and where, and output.go names the files.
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
	Help: `Usage: tofu [global options] expand -beside [-check] [-recursive]
       tofu [global options] expand -out=DIR [-check] [-recursive]
       tofu [global options] expand -in-place [-recursive]

  Turns modules that use Nigari's experiments into plain HCL. Scanners and
  linters can read the result, and it plans the same on unpatched OpenTofu and
  on Terraform. There are a few exceptions, and Terraform lacks some features:
  read the command's warnings, and "Differences" in docs/expand.md.

  The command takes the module in the working directory, and those that it
  calls by a local path.

  No providers, state or variable values are needed. With -beside or
  -recursive, the command downloads the remote modules that it needs.
  Otherwise install them first, with "tofu init" or "tofu get".

Choose where the plain HCL goes:

  -beside       Next to your files. Each file that needs Nigari is renamed to
                NAME.nigari.hcl, which you edit and Nigari reads. Its plain
                twin, NAME.tf, is for every other program.

  -out=DIR      Into the folder DIR, which must be outside your modules. Other
                files in that folder are left alone.

  -in-place     Over your files, to stop using Nigari. No copy is kept.

Options:

  -check        Write nothing. List the files that are out of date, and exit
                with 2 if there are any.

  -recursive    Expand every module in or below the working directory.

  -moved=false  Write no moved blocks. By default a wrapper gets some, so that
                a caller can change to it from the module that it wraps, and
                keep the existing objects.

  -no-color     Disable text coloring in errors.`,
	Run: run,
}

type options struct {
	// Exactly one destination is set.
	out             string
	beside, inPlace bool

	check, recursive, moved bool

	// movedAsked is true if the user wrote -moved, and did not only get it by default.
	movedAsked bool
}

// parseOptions returns a sentence about what is wrong with the arguments, or "".
func parseOptions(args []string) (options, string) {
	var o options
	flags := flag.NewFlagSet("expand", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&o.out, "out", "", "")
	flags.BoolVar(&o.beside, "beside", false, "")
	flags.BoolVar(&o.inPlace, "in-place", false, "")
	flags.BoolVar(&o.check, "check", false, "")
	flags.BoolVar(&o.recursive, "recursive", false, "")
	flags.BoolVar(&o.moved, "moved", true, "")
	switch err := flags.Parse(args); {
	case err != nil:
		return o, err.Error()
	case flags.NArg() > 0:
		return o, "This command takes only options. Name the output folder with -out=DIR, and the module with -chdir."
	case o.beside && (o.out != "" || o.inPlace), o.out != "" && o.inPlace:
		return o, "Choose one of -beside, -out=DIR and -in-place."
	case !o.beside && o.out == "" && !o.inPlace && o.check:
		return o, "Add -beside to check the twins beside your files, or -out=DIR to check a separate tree."
	case !o.beside && o.out == "" && !o.inPlace:
		return o, "Add -beside, which writes the plain HCL beside your files. That is the usual way.\n\n" +
			"The other ways write a separate tree, or replace your files. Choose one of -out=DIR and -in-place."
	case o.check && o.inPlace:
		return o, "-check compares with what -beside or -out has written, so it cannot go with -in-place."
	}
	flags.Visit(func(given *flag.Flag) { o.movedAsked = o.movedAsked || given.Name == "moved" && o.moved })
	return o, ""
}

func run(host tree.Host, args []string) (int, hcl.Diagnostics) {
	o, problem := parseOptions(args)
	if problem != "" {
		return 1, tree.InvalidArguments("expand", problem)
	}
	e := newExpansion(host, o)
	status, said, err := e.run()
	if err != nil {
		e.diags = e.diags.Extend(write.Failure("Cannot expand the module", err))
	} else if !e.diags.HasErrors() {
		if _, err := io.WriteString(host.Stdout, said); err != nil {
			e.general(hcl.DiagError, "Cannot print the result", err.Error())
		}
	}
	if e.diags.HasErrors() { // What would have been weaker no longer matters.
		return 1, e.repairs.Extend(report.Cap(errorsIn(e.diags)))
	}
	return status, e.repairs.Extend(withEveryPlace(e.diags))
}

// run returns the exit status and the text to print. Neither counts if there is an error, also among the diagnostics.
func (e *expansion) run() (status int, said string, err error) {
	dirs := e.startingFolders()
	switch {
	case e.diags.HasErrors():
		return 1, "", nil
	case e.beside:
		return e.writeBeside(dirs)
	}
	var roots []*tree.Module
	for _, dir := range dirs {
		roots = append(roots, e.load(dir))
	}
	if e.diags.HasErrors() {
		return 1, "", nil
	}
	if err := e.expand(".", roots...); err != nil || e.diags.HasErrors() {
		return 1, "", err
	}
	e.warnOfUnreached(e.localFolders())
	if e.inPlace {
		return e.writeInPlace()
	}
	return e.writeOut()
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
