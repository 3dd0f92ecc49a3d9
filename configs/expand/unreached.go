package expand

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/internal/write"
	"nigari/configs/twin"
	"nigari/internal/sorted"
)

// optIn goes by text, since a folder that no call reaches is not loaded, and may not load.
var optIn = regexp.MustCompile(`experiments"?\s*[=:]\s*\[[^\]]*(module_inherits|module_arguments|_crossref|_function)`)

// localFolders returns the folders of the user's own modules in this expansion, as they were loaded, by their real paths.
func (e *expansion) localFolders() map[string]string {
	dirs := map[string]string{}
	for _, u := range e.units {
		if u.from == nil {
			dirs[u.real] = u.Dir
		}
	}
	return dirs
}

// warnOfUnreached names the modules that need Nigari and that this run leaves as they are, although they are
// below a module that it expands, or beside one that is called.
func (e *expansion) warnOfUnreached(reached map[string]string) {
	if e.recursive {
		return
	}
	below, beside := map[string]bool{}, map[string]bool{}
	var searched []string
	for _, real := range sorted.Keys(reached) {
		dir := reached[real]
		if !slices.ContainsFunc(searched, func(above string) bool { return write.Contains(above, real) }) {
			searched = append(searched, real)
			found, _ := e.host.Find(dir) // What cannot be listed is no part of this run.
			for _, inner := range found {
				below[inner] = !e.isGenerated(dir, inner)
			}
		}
		if dir != "." {
			beside[filepath.Join(dir, "..")] = true
		}
	}
	candidates := maps.Clone(below)
	for parent := range beside {
		entries, _ := os.ReadDir(parent)
		for _, entry := range entries {
			if name := filepath.Join(parent, entry.Name()); entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				candidates[name] = len(e.listed(name)) == 0
			}
		}
	}

	var skipped []string
	for _, dir := range sorted.Keys(candidates) {
		if real, _ := write.Real(dir); !candidates[dir] || reached[real] != "" {
			continue
		}
		isCopied := e.out != "" && below[dir]
		switch name := fileForNigari(dir, e.beside || isCopied); {
		case name == "":
		case isCopied:
			e.general(hcl.DiagWarning, "Module is copied as it is", filepath.ToSlash(name)+
				" uses experiments, but no module block leads to it, so the copy still needs Nigari. Add -recursive to expand it too.")
		default:
			skipped = append(skipped, filepath.ToSlash(dir))
		}
	}
	if len(skipped) > 0 {
		e.general(hcl.DiagWarning, "Modules are not expanded", "These need Nigari, but no module block leads to them, so this run skips them:"+
			list(skipped)+"\n\nTo expand every module, run this command with -recursive in a folder that holds them all.")
	}
}

// fileForNigari returns a file in a folder that only Nigari can read, or "". If twinsSuffice is set, a source
// counts only if the module's twins are out of date.
func fileForNigari(dir string, twinsSuffice bool) string {
	entries, _ := os.ReadDir(dir) // What cannot be listed is no part of this run.
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		switch {
		case entry.IsDir() || !write.IsConfiguration(name):
		case twin.IsSource(name):
			if !twinsSuffice || twin.Stale(dir) != nil {
				return name
			}
		default:
			if text, _ := os.ReadFile(name); optIn.Match(text) {
				return name
			}
		}
	}
	return ""
}
