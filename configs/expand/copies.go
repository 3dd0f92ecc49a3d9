package expand

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/expand/folder"
	"nigari/configs/inherit"
	"nigari/configs/internal/write"
	"nigari/internal/sorted"
)

// copyOf returns the folders of some units, with their plain HCL in place of the files that only Nigari reads.
func (e *expansion) copyOf(units []*unit) (*folder.Copier, error) {
	copier, skipped := folder.NewCopier(), map[string]bool{}
	for _, u := range e.units {
		staysInPlace := e.beside && u.isCopy() && u.from == nil
		skipped[u.real] = skipped[u.real] || u.isWritten && !staysInPlace // Each has a place of its own.
	}
	if dir := os.Getenv("TF_DATA_DIR"); dir != "" { // which stands for .terraform
		real, _ := write.Real(dir)
		skipped[real] = true
	}
	if e.recursive && e.out != "" && !skipped[e.home] {
		if err := copier.Copy(e.home, e.homePlace, func(_, real string, _ bool) bool { return skipped[real] }); err != nil {
			return nil, err
		}
	}
	for _, u := range units {
		isLeftOut := u.leftOutOfCopy()
		err := copier.Copy(u.real, u.at, func(name, real string, isFolder bool) bool { return skipped[real] || isLeftOut(name, real, isFolder) })
		if err != nil {
			return nil, err
		}
	}
	e.warnOfPrivateFiles(copier.Files, units)
	for _, u := range units {
		u.addTo(copier.Files)
		u.addLicence(copier.Files)
	}
	return copier, nil
}

// leftOutOfCopy returns the test for what a copy of the unit's folder lacks. One that keeps its place lacks only what -beside
// generated. Any other is made for a call, and so lacks tests, hidden files, .tfvars files and other modules too,
// unless its text names them.
func (u *unit) leftOutOfCopy() folder.Skip {
	var generated map[string]bool
	if hasSources(u.real) {
		generated = u.e.listed(filepath.Join(u.real, copiesFolder))
	}
	mayRead := u.mayRead()
	return func(name, real string, isFolder bool) bool {
		inCopies, isInCopies := strings.CutPrefix(name, copiesFolder+"/")
		switch {
		case !isFolder && isInCopies && generated[inCopies] || editedTwin.MatchString(name):
			return true
		case !u.isCopy() || mayRead(name):
			return false
		case name == "tests" || name == copiesFolder || isTestFile(name) || strings.HasPrefix(name, ".") && !strings.Contains(name, "/"):
			return true
		case !isFolder:
			return isValuesFile(name) // Only a root module reads one, and it may hold secrets.
		}
		return holdsModules(real)
	}
}

func isValuesFile(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars")
}

func holdsModules(dir string) (found bool) {
	_ = filepath.WalkDir(dir, func(name string, _ fs.DirEntry, _ error) error { // Copying reports what cannot be read.
		if found = write.IsConfiguration(name); found {
			return filepath.SkipAll
		}
		return nil
	})
	return found
}

var licenceName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|notice)`)

// addLicence gives the copy of a remote module the licence at the top of its package, unless it has one of that name.
func (u *unit) addLicence(files folder.Tree) {
	if u.from == nil || u.PackageDir == "" {
		return
	}
	at := u.from.place
	if !strings.HasPrefix(u.at+"/", at+"/") {
		at = u.at
	}
	entries, _ := os.ReadDir(u.PackageDir) // The module has just been read from there.
	for _, entry := range entries {
		name := path.Join(at, entry.Name())
		if _, has := files[name]; !has && entry.Type().IsRegular() && licenceName.MatchString(entry.Name()) && !write.IsConfiguration(name) {
			files[name] = folder.File{Source: filepath.Join(u.PackageDir, entry.Name()), Mode: 0o644}
		}
	}
}

var secretName = regexp.MustCompile(
	`(?i)^(\.env(rc|\..*)?|\.netrc|\.terraformrc|\.tofurc|id_(rsa|ecdsa|ed25519)|credentials.*|.*\.(env|pem|key|p12|pfx|jks|tfrc))$`)

func (e *expansion) warnOfPrivateFiles(files folder.Tree, units []*unit) {
	hasSecrets := slices.ContainsFunc(e.units, func(u *unit) bool {
		return u.isRoot && slices.ContainsFunc(slices.Collect(maps.Values(u.Variables)), (*inherit.Variable).Secret)
	})
	var private []string
	for _, name := range sorted.Keys(files) {
		holds := func(u *unit) bool { return write.Contains(u.real, files[name].Source) }
		if secretName.MatchString(path.Base(name)) {
			private = append(private, e.shown(name))
		} else if !write.Contains(e.top, files[name].Source) && !slices.ContainsFunc(units, holds) {
			private = append(private, e.shown(name)+", through a link that leaves the modules")
		}
		if hasSecrets && isValuesFile(name) {
			e.general(hcl.DiagWarning, "Variable values are copied", fmt.Sprintf(
				"The module has sensitive variables, and %s is copied with it. Look at that file before you publish the result.", e.shown(name)))
		}
	}
	if len(private) > 0 {
		e.general(hcl.DiagWarning, "Files that may be private are copied", fmt.Sprintf(
			"These are copied with the modules, whether or not Git ignores them:%s\n\n"+
				"Look at them before you publish the result, or expand a clean checkout.", list(private)))
	}
}

// shown returns a place in the result as a message gives it, which is from the working directory.
func (e *expansion) shown(place string) string {
	return filepath.ToSlash(write.Shown(filepath.Join(e.top, place)))
}
