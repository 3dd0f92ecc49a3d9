package describe

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/internal/contents"
	"nigari/configs/tree"
)

// checkOutTag is for someone who has given -diff the name of a tag.
const checkOutTag = "To compare with a Git tag, check it out first, and give -diff that folder:\n  git worktree add ../last TAG"

// runDiff is the command with -diff.
func runDiff(host tree.Host, o options) (int, hcl.Diagnostics) {
	compareAll := compareOne
	if o.recursive {
		if !isFolder(*o.diff) {
			return 1, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "No such folder", Detail: fmt.Sprintf(
				"%s does not exist, or is no folder. A relative path starts at the working directory, after any -chdir.\n\n%s", *o.diff, checkOutTag)}}
		}
		compareAll = compareFolders
	}
	result, names, diags := compareAll(host, o)
	if !diags.HasErrors() {
		diags = o.names.check(names)
	}
	if diags.HasErrors() {
		return 1, diags
	}
	var text string
	var err error
	switch {
	case o.json:
		text, err = result.json()
	case o.markdown:
		text = result.markdown()
	default:
		text = result.text(host.Columns)
	}
	if slices.ContainsFunc(result.Changes, o.failOn.matches) {
		return 2, write(host, text, err)
	}
	return 0, write(host, text, err)
}

// compareOne compares the working directory's module with a folder or a file. It also returns the names that -name can pick.
func compareOne(host tree.Host, o options) (*comparison, []string, hcl.Diagnostics) {
	if isFolder(*o.diff) {
		after, diags := openInterface(host, ".", o.path)
		if diags.HasErrors() {
			return nil, nil, diags
		}
		before, diags := openInterface(host, *o.diff, o.path)
		if diags.HasErrors() {
			return nil, nil, inEarlierFolder(diags, *o.diff)
		}
		names := comparedNames(before, after)
		return compare(before, after, o.names), names, nil
	}
	before, diags := read(*o.diff)
	if diags.HasErrors() {
		return nil, nil, diags
	}
	loaded, diags := host.Load(nil)
	if diags.HasErrors() {
		return nil, nil, diags
	}
	after, diags := wholeInterface(loaded, host, o.path, false)
	if diags.HasErrors() {
		return nil, nil, diags
	}
	names := comparedNames(before, after)
	return compare(before, after, o.names), names, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func comparedNames(before, after *Interface) []string {
	return slices.Concat(after.names(), before.names(), after.ResourceAddresses(), before.ResourceAddresses())
}

// openInterface describes the module in a folder for a comparison with another folder, so with its secrets.
func openInterface(host tree.Host, dir string, path []string) (*Interface, hcl.Diagnostics) {
	loaded, diags := host.OpenCalled(dir, nil)
	if diags.HasErrors() {
		return nil, diags
	}
	return wholeInterface(loaded, host, path, true)
}

func wholeInterface(loaded *tree.Module, host tree.Host, path []string, withSecrets bool) (*Interface, hcl.Diagnostics) {
	d, m, diags := check(loaded, host, path)
	if diags.HasErrors() {
		return nil, diags
	}
	in := d.describe(m)
	d.addContents(in, m, withSecrets)
	return in, nil
}

// inEarlierFolder says which side some errors are about, since both have files of the same names.
func inEarlierFolder(diags hcl.Diagnostics, dir string) hcl.Diagnostics {
	return diags.Append(&hcl.Diagnostic{Severity: hcl.DiagError, Summary: "Cannot load the earlier module", Detail: fmt.Sprintf(
		"Nothing was compared, because of the errors in %s. -diff takes the folder of a module that loads, or a file that -json wrote.", dir)})
}

// failOn holds the values of -fail-on. If it is nil, every change fails.
type failOn []string

func (f *failOn) add(list string) error {
	for value := range strings.SplitSeq(list, ",") {
		value = strings.TrimSpace(value)
		if !slices.Contains(risks, contents.Risk(value)) && !slices.Contains(impacts, impact(value)) {
			return fmt.Errorf("%q is no risk or impact. Choose from destroy, weaken, breaking, plan, new and other", value)
		}
		*f = append(*f, value)
	}
	return nil
}

func (f failOn) matches(c change) bool {
	return f == nil || slices.Contains(f, string(c.Impact)) || slices.Contains(f, string(c.Risk))
}
