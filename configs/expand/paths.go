package expand

import (
	"bytes"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/internal/write"
)

var (
	// modulePath matches a path from path.module. Its groups are the part that is written out, and the $ of an interpolation after that.
	modulePath = regexp.MustCompile(`\$\{path\.module\}/(?:\./)?([^"$\s\\]*)(\$?)`)

	// opensFile matches path.module at the start of the argument of a function whose result does not hold the path.
	opensFile = regexp.MustCompile(`\b(?:templatefile|file(?:exists|set|base64\w*|md5|sha\d+)?)\(\s*(?:\\?"\$\{)?path\.module\b`)
)

func usesOfModulePath(text []byte) int { return bytes.Count(text, []byte("path.module")) }

// computesPaths reports whether a file uses path.module without writing out the start of the name that follows it.
func computesPaths(text []byte) bool {
	written := slices.DeleteFunc(modulePath.FindAllSubmatch(text, -1), func(found [][]byte) bool { return len(found[1]) == 0 })
	return usesOfModulePath(text) > len(written)
}

// mayRead returns the test for whether the module's text names a file or folder, by its path in the module's folder.
func (u *unit) mayRead() func(name string) bool {
	var text []byte
	for _, f := range u.Files {
		text = append(text, f.Bytes...)
	}
	paths, computes := modulePath.FindAllStringSubmatch(string(text), -1), computesPaths(text)
	return func(name string) bool {
		for _, found := range paths {
			read, isStart := strings.TrimSuffix(found[1], "/"), found[2] != ""
			if read != "" && (strings.HasPrefix(read+"/", name+"/") || strings.HasPrefix(name, read+"/") ||
				isStart && strings.HasPrefix(name, found[1])) {
				return true
			}
		}
		if !computes {
			return false
		}
		// Any string may be a part of the path, as in format("%s/files/a.txt", path.module).
		// A name after "./" does not count, since that is how a call names a module, which has a copy of its own.
		first, _, _ := strings.Cut(name, "/")
		return regexp.MustCompile(`("|%[sv]/|\}/|"/)`+regexp.QuoteMeta(strings.ToValidUTF8(first, "?"))+`["/\\]`).Match(text) ||
			isValuesFile(name) && bytes.Contains(text, []byte(".tfvars"))
	}
}

// checkPaths warns of the paths in a file's text that mean something else in the result.
func (u *unit) checkPaths(name string, text []byte) {
	e := u.e
	if !u.isWritten || e.beside && !u.isCopy() {
		return
	}
	module := u.Dir
	if u.from != nil {
		module = origin(u.from.entry)
	}
	if u.isCopy() && computesPaths(text) {
		e.general(hcl.DiagWarning, "Copied module may lack a file", fmt.Sprintf(
			"The module %s is copied to %s, and works out paths from path.module. The copy has tests, hidden files, .tfvars files and "+
				"other modules only if the module's text names them. Check that it has every file that it reads.", module, e.shown(u.at)))
	}
	if u.isCopy() && usesOfModulePath(text) > len(opensFile.FindAll(text, -1)) {
		e.general(hcl.DiagWarning, "Copied module has another path", fmt.Sprintf(
			"The module %s is copied to %s, and reads path.module. If it keeps that path in an argument, the plan shows a change.", module, e.shown(u.at)))
	}
	for _, found := range modulePath.FindAllStringSubmatch(string(text), -1) {
		if strings.HasPrefix(found[1], "../") && !u.finds(found[1]) {
			e.general(hcl.DiagWarning, "File outside the modules is not copied", fmt.Sprintf(
				"%s names %s, which is outside the folders that are copied. The expanded module fails if it reads that. "+
					"Move it into the module, or copy it to the same place, seen from %s.", name, found[0], e.shown(u.at)))
		}
	}
}

// finds reports whether a path that leaves the unit's folder leads to the same file in the result.
func (u *unit) finds(way string) bool {
	e, target, place := u.e, filepath.Join(u.real, way), path.Join(u.at, way)
	if target == filepath.Join(e.top, place) && (e.out == "" || e.recursive && write.Contains(e.home, target)) {
		return true
	}
	return slices.ContainsFunc(e.units, func(other *unit) bool {
		return other.isWritten && write.Contains(other.real, target) && path.Join(other.at, relative(other.real, target)) == place
	})
}
