package expand

import (
	"fmt"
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
	"nigari/internal/sorted"
)

func (e *expansion) copyOf(units []*unit) (*folder.Copier, error) {
	copier, skipped, loaded := folder.NewCopier(), map[string]bool{}, map[string]bool{}
	files := copier.Files
	for _, u := range e.units {
		skipped[u.real] = true
	}
	if dir := os.Getenv("TF_DATA_DIR"); dir != "" { // which stands for .terraform
		real, _ := folder.Real(dir)
		skipped[real] = true
	}
	for _, u := range units {
		if err := copier.Copy(u.real, u.at, func(_, real string, _ bool) bool { return skipped[real] }); err != nil {
			return nil, err
		}
		loaded[u.at] = true
	}
	hasSecrets := slices.ContainsFunc(slices.Collect(maps.Values(e.root.Variables)), (*inherit.Variable).Secret)
	var private []string
	for _, name := range sorted.Keys(files) {
		holds := func(u *unit) bool { return folder.Contains(u.real, files[name].Source) }
		if secretName.MatchString(path.Base(name)) {
			private = append(private, relative(e.root.at, name))
		} else if !folder.Contains(e.top, files[name].Source) && !slices.ContainsFunc(units, holds) {
			private = append(private, relative(e.root.at, name)+", through a link that leaves the modules")
		}
		if hasSecrets && strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars") {
			e.general(hcl.DiagWarning, "Variable values are copied", fmt.Sprintf(
				"The module has sensitive variables, and %s is copied with it. Look at that file before you publish the result.", relative(e.root.at, name)))
		}
		if !loaded[path.Dir(name)] && configurationFile.MatchString(name) && optsIn(files[name].Source) {
			e.general(hcl.DiagWarning, "Module is copied as it is", fmt.Sprintf(
				"%s uses experiments, but no module block leads to it, so the copy still needs Nigari. Run this command in that folder too.", relative(e.root.at, name)))
		}
	}
	if len(private) > 0 {
		e.general(hcl.DiagWarning, "Files that may be private are copied", fmt.Sprintf(
			"These are copied with the modules, whether or not Git ignores them:%s\n\nLook at them before you publish the result, or expand a clean checkout.", list(private)))
	}
	for _, u := range units {
		u.addTo(files)
	}
	return copier, nil
}

func optsIn(name string) bool {
	text, _ := os.ReadFile(name) // Copying it reports any error.
	return optIn.Match(text)
}

var (
	configurationFile = regexp.MustCompile(`\.(tf|tofu)(\.json)?$`)
	secretName        = regexp.MustCompile(`(?i)^(\.env(rc|\..*)?|\.netrc|\.terraformrc|\.tofurc|id_(rsa|ecdsa|ed25519)|credentials.*|.*\.(env|pem|key|p12|pfx|jks|tfrc))$`)
	optIn             = regexp.MustCompile(`experiments"?\s*[=:]\s*\[[^\]]*(module_inherits|module_arguments|_crossref|template_function|matrix_function)`)
)

func (u *unit) addTo(files folder.Tree) {
	for name, file := range u.written {
		files[path.Join(u.at, name)] = file
	}
}

var leavesFolder = regexp.MustCompile(`\$\{path\.module\}/\.\./[^"$]*`)

func (u *unit) checkPaths(name string, text []byte) {
	if u.isCopy() && strings.Contains(string(text), "path.module") {
		module := u.Dir
		if u.from != nil {
			module = origin(u.from.entry)
		}
		u.e.general(hcl.DiagWarning, "Copied module has another path", "The module "+module+" is copied to "+relative(u.e.root.at, u.at)+", and reads path.module. If it keeps that path in an argument, the plan shows a change.")
	}
	for _, found := range leavesFolder.FindAllString(string(text), -1) {
		target := filepath.Join(u.real, strings.TrimPrefix(found, "${path.module}"))
		copied := slices.ContainsFunc(u.e.units, func(other *unit) bool {
			return (other.from == nil) == (u.from == nil) && folder.Contains(other.real, target) // The root's folder holds the installed ones.
		})
		if !copied && (!u.e.inPlace || u.from != nil) {
			u.e.general(hcl.DiagWarning, "File outside the modules is not copied", name+" names "+found+", which is in no module's folder. The expanded module fails if it reads that. Copy it to the same place, seen from "+relative(u.e.root.at, u.at)+".")
		}
	}
}
