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
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/expand/folder"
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
	root, diags := host.Load(nil)
	if diags.HasErrors() {
		return 1, diags
	}
	e := newExpansion(host, o)
	status, said, err := 1, "", e.expand(root)
	switch {
	case err != nil || e.diags.HasErrors():
	case o.inPlace:
		said, err = e.rewriteSources()
		status = 0
	default:
		status, said, err = e.writeFolder()
	}
	if err == nil {
		_, err = io.WriteString(host.Stdout, said)
	}
	if err != nil {
		e.general(hcl.DiagError, "Cannot expand the module", fmt.Sprintf("A file could not be read or written: %s.\n\nCorrect that and run the command again.", err))
	}
	if e.diags.HasErrors() { // What would have been weaker no longer matters.
		return 1, report.Cap(errorsIn(e.diags))
	}
	return status, withEveryPlace(e.diags)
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

func (e *expansion) writeFolder() (status int, said string, err error) {
	out, err := folder.Real(e.out)
	if err != nil {
		return 1, "", err
	}
	if u := e.overlapping(out); u != nil {
		e.general(hcl.DiagError, "Output folder overlaps the sources", fmt.Sprintf(
			"Writing to %s would put files in the module at %s, which this command reads. Choose a folder outside every source folder, or rewrite the sources with -in-place.", e.out, u.Dir))
		return 1, "", nil
	}
	files, err := e.tree()
	if err != nil {
		return 1, "", err
	}
	change, err := folder.Compare(out, files)
	switch {
	case err != nil:
		return 1, "", err
	case change.Damaged != "":
		e.general(hcl.DiagError, "List of written files is damaged", fmt.Sprintf(
			"%s should list the files that an earlier run wrote, and is no such list. Restore it, or delete it with those files, but not with any state there. Nothing was written.", filepath.Join(e.out, change.Damaged)))
		return 1, "", nil
	case len(change.Foreign) > 0:
		e.general(hcl.DiagError, "File in the way", fmt.Sprintf(
			"This command did not write these in %s, and will not replace them:%s\n\nMove them away, or choose another folder. Nothing was written.", e.out, list(change.Foreign)))
		return 1, "", nil
	case e.check && len(change.Paths()) > 0:
		return 2, fmt.Sprintf("%s is out of date in:%s\n", e.out, list(change.Paths())), nil
	case e.check:
		return 0, e.out + " is up to date.\n", nil
	}
	if err := change.Apply(out); err != nil {
		return 1, "", err
	}
	for _, name := range change.Delete {
		if dir := filepath.Dir(name); configurationFile.MatchString(name) && dir != filepath.FromSlash(e.root.at) && exists(filepath.Join(out, dir, "terraform.tfstate")) {
			e.general(hcl.DiagWarning, "State is left behind", fmt.Sprintf(
				"%s holds state, and the root module is now in %s. Move the state there before the next plan, or that plan creates everything again.", filepath.Join(e.out, dir), filepath.Join(e.out, e.root.at)))
		}
	}
	if len(change.Edited) > 0 {
		e.general(hcl.DiagWarning, "Edits in the output were replaced", fmt.Sprintf(
			"These files in %s had changed since this command wrote them:%s\n\nMake such changes in the sources.", e.out, list(change.Edited)))
	}
	if len(change.Abandoned) > 0 {
		e.general(hcl.DiagWarning, "Stale files were kept", fmt.Sprintf(
			"These files in %s are no longer part of the module, but have changed since this command wrote them:%s\n\nDelete them unless you need them.", e.out, list(change.Abandoned)))
	}
	return 0, fmt.Sprintf("Expanded. The root module is in %s\n", filepath.Join(e.out, e.root.at)), nil
}

func (e *expansion) rewriteSources() (string, error) {
	change, err := e.sourceChange()
	if err != nil {
		return "", err
	}
	if len(change.Write) == 0 {
		return "Nothing to rewrite: no module uses an experiment.\n", nil
	}
	var names []string
	for _, name := range change.Paths() {
		names = append(names, relative(e.root.at, name))
	}
	return fmt.Sprintf("Wrote:%s\n\nRun \"tofu init\" before the next plan.\n", list(names)), change.Apply(e.top)
}

func list(names []string) string {
	return "\n  " + strings.Join(names, "\n  ")
}
