package twin

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// Files returns the paths of the sources of the module in a folder, and of the files that could be twins.
// It looks in the module's tests folder too, for test files only.
func Files(dir string) []string {
	var names []string
	for _, folder := range []string{".", "tests"} {
		entries, _ := os.ReadDir(filepath.Join(dir, folder)) // Loading the module reports a folder that cannot be read.
		for _, entry := range entries {
			source := SourceFor(entry.Name())
			if source == "" || entry.IsDir() || strings.HasPrefix(source, ".") || folder == "tests" && !isTest(source) {
				continue
			}
			names = append(names, filepath.Join(dir, folder, entry.Name()))
		}
	}
	return names
}

func isTest(source string) bool { return strings.HasSuffix(source, ".nigaritest.hcl") }

// Stale returns one warning if a twin of the module in a folder is missing, older than its source, edited, or left without
// a source. It goes by the files' content. It says nothing about a module without sources, which has left Nigari or never used it.
func Stale(dir string) hcl.Diagnostics {
	names := Files(dir)
	if !slices.ContainsFunc(names, IsSource) {
		return nil
	}
	var problems []string
	for _, name := range names {
		if problem := problemWith(name, names); problem != "" {
			problems = append(problems, "\n  "+problem)
		}
	}
	if len(problems) == 0 {
		return nil
	}
	return hcl.Diagnostics{{
		Severity: hcl.DiagWarning,
		Summary:  "Generated twin is out of date",
		Detail: "Nigari reads a module's .nigari.hcl files. Stock OpenTofu, Terraform and other tools read their twins, " +
			"and so may not see the same module:" + strings.Join(problems, "") +
			"\n\nMake any change in the sources, and then run \"tofu expand -beside\".",
	}}
}

// problemWith checks one of a module's files, and returns "" if it finds nothing wrong.
func problemWith(name string, all []string) string {
	source := SourceFor(name)
	if name == source {
		if !slices.Contains(all, Of(name)) {
			return fmt.Sprintf("%s is missing, so nothing stands for %s.", Of(name), filepath.Base(name))
		}
		return ""
	}
	text, err := os.ReadFile(name)
	header, generated := Read(text)
	if !slices.Contains(all, source) {
		if generated {
			return fmt.Sprintf("%s was generated, and its source %s is gone.", name, filepath.Base(source))
		}
		return ""
	}
	sourceText, sourceErr := os.ReadFile(source)
	switch source = filepath.Base(source); {
	case err != nil || sourceErr != nil:
		return fmt.Sprintf("%s or %s cannot be read.", name, source)
	case !generated || filepath.Base(name) != Of(source):
		return fmt.Sprintf("%s was not generated from %s, and Nigari does not read it.", name, source)
	case header.Edited:
		return fmt.Sprintf("%s was edited, and Nigari reads %s in its place.", name, source)
	case !header.IsFrom(sourceText):
		return fmt.Sprintf("%s is older than %s.", name, source)
	}
	return ""
}
