package write

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/tree"
	"nigari/internal/sorted"
)

// Recover waits for any run that is writing in some folders, and finishes or undoes the work of any that was killed.
// It returns a warning for each of those, or an error.
func Recover(dirs ...string) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, home := range stagingsFor(dirs) {
		said, err := recoverIn(home)
		if err != nil {
			return diags.Extend(Failure("Cannot write the files", err))
		}
		if said != "" {
			diags = append(diags, &hcl.Diagnostic{Severity: hcl.DiagWarning, Summary: "An earlier run was interrupted",
				Detail: fmt.Sprintf("A run of tofu expand or tofu collapse was stopped while it wrote in %s. %s", home, said)})
		}
	}
	return diags
}

// RefuseUnfinished stands in for [Recover] in a run that promises to write nothing. It returns an error if there is work to recover.
func RefuseUnfinished(dirs ...string) hcl.Diagnostics {
	for _, home := range stagingsFor(dirs) {
		if exists(filepath.Join(home, journalPath)) {
			return Failure("", &halfWrittenError{fmt.Sprintf("a run of tofu expand or tofu collapse is writing in %s, "+
				"or was stopped while it did. To repair the files, run this command without -check", home)})
		}
	}
	return nil
}

func stagingsFor(dirs []string) []string {
	var reals []string
	for _, dir := range dirs {
		if real, err := Real(dir); err == nil { // Whoever reads the folder reports the error.
			reals = append(reals, real)
		}
	}
	return stagingsAbove(reals)
}

// Load loads the configuration in the working directory, as it is once no change to it is under way or half made.
// It returns the warnings of [Recover] with any errors.
func Load(host tree.Host) (*tree.Module, hcl.Diagnostics) {
	return LoadWith(".", Recover, host.Load)
}

// LoadWith is [Load] for the module that load reads from a folder. repair is [Recover] or [RefuseUnfinished].
func LoadWith(dir string, repair func(dirs ...string) hcl.Diagnostics,
	load func(edits map[string][]byte) (*tree.Module, hcl.Diagnostics)) (*tree.Module, hcl.Diagnostics) {
	repaired := repair(dir)
	var edits map[string][]byte
	for first := true; !repaired.HasErrors(); first = false {
		// Only loading tells which other folders are involved. One that is half written fails to load, at its guard.
		m, diags := load(edits)
		more := repair(Folders(m, diags)...)
		repaired = repaired.Extend(more)
		switch guard := guardIn(diags); {
		case len(more) > 0 && !diags.HasErrors():
			// With any edit, a load reads the disk and not what it parsed before. No engine reads this hidden file.
			edits = map[string][]byte{stagingName + ".reload": nil}
		case len(more) > 0 || first && diags.HasErrors():
			// Another run may have come and gone while this one read its files, so an error counts only if it comes again.
		case guard != "" && exists(guard):
			real, _ := Real(guard)
			return nil, repaired.Extend(Failure("", strayGuardError(real)))
		case guard != "": // Its run has ended since.
		default:
			return m, repaired.Extend(diags)
		}
	}
	return nil, repaired
}

// guardIn returns the path of a guard that a diagnostic is about, or "".
func guardIn(diags hcl.Diagnostics) string {
	for _, name := range places(diags) {
		if filepath.Base(name) == guardName {
			return name
		}
	}
	return ""
}

// Folders returns those of a module, which may be nil, of the modules that it reaches by local paths, and of the files that diagnostics name.
func Folders(m *tree.Module, diags hcl.Diagnostics) []string {
	dirs := map[string]bool{}
	for _, name := range places(diags) {
		dirs[filepath.Dir(name)] = true
	}
	var add func(m *tree.Module)
	add = func(m *tree.Module) {
		dirs[m.Dir] = true
		for _, child := range m.Children {
			if child.Local && !dirs[child.Dir] {
				add(child)
			}
		}
	}
	if m != nil {
		add(m)
	}
	return sorted.Keys(dirs)
}

func places(diags hcl.Diagnostics) []string {
	var names []string
	for _, diag := range diags {
		if diag.Subject != nil {
			names = append(names, diag.Subject.Filename)
		}
	}
	return names
}

// Failure words an error of this package, and says whether any file was changed.
func Failure(summary string, err error) hcl.Diagnostics {
	detail := fmt.Sprintf("No file was changed: %s.\n\nOnce that is put right, run the command again.", err)
	if half := (*halfWrittenError)(nil); errors.As(err, &half) {
		summary, detail = "Files are half written", fmt.Sprintf("Some files may be half written: %s.", err)
	}
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Detail: detail}}
}
