package expand

import (
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"nigari/configs/expand/folder"
	"nigari/configs/expand/source"
	"nigari/configs/inherit"
	"nigari/configs/report"
	"nigari/configs/tree"
	"nigari/internal/sorted"
)

// expansion is one run of the command.
type expansion struct {
	options
	host tree.Host

	root  *unit
	top   string  // the deepest folder that holds all local modules
	units []*unit // each after those that it calls
	byKey map[string]*unit
	needs map[*tree.Module]bool

	files     map[string]*source.File          // by name, of any module
	formatted map[string]string                // generated blocks, most of which many wrappers share
	declared  map[string]map[string]hcl.Blocks // by folder and address
	static    map[string]map[string]bool       // see readsStatically
	early     map[*tree.Module]map[string]bool // see usedEarly
	diags     hcl.Diagnostics
	reported  map[string]bool
}

func newExpansion(host tree.Host, o options) *expansion {
	return &expansion{
		options: o, host: host,
		byKey: map[string]*unit{}, needs: map[*tree.Module]bool{}, files: map[string]*source.File{}, early: map[*tree.Module]map[string]bool{},
		formatted: map[string]string{}, declared: map[string]map[string]hcl.Blocks{}, static: map[string]map[string]bool{}, reported: map[string]bool{},
	}
}

func (e *expansion) expand(root *tree.Module) error {
	if err := e.layOut(root); err != nil || e.diags.HasErrors() {
		return err
	}
	// What a wrapper needs of the one below is known before either is written.
	for _, u := range e.units {
		u.inherit()
	}
	for _, u := range e.units {
		for _, v := range u.variables {
			v.askBelow()
		}
	}
	for _, u := range e.units {
		u.expand()
	}
	return nil
}

// file returns a module's file. A unit edits a copy of it.
func (e *expansion) file(m *tree.Module, name string) *source.File {
	if e.files[name] == nil {
		i := slices.IndexFunc(m.Files, func(f tree.File) bool { return f.Name == name })
		e.files[name] = source.Open(name, m.Files[i].File)
	}
	return e.files[name]
}

// blocks returns a module's top-level blocks, with those of override files last.
func (e *expansion) blocks(m *tree.Module) hcl.Blocks {
	var blocks hcl.Blocks
	for _, f := range m.Files {
		blocks = append(blocks, e.file(m, f.Name).Blocks...)
	}
	return blocks
}

// declarations returns a block of a module, and those that override it.
func (e *expansion) declarations(m *tree.Module, kind, name string) hcl.Blocks {
	if e.declared[m.Dir] == nil {
		e.declared[m.Dir] = map[string]hcl.Blocks{}
		for _, block := range e.blocks(m) {
			e.declared[m.Dir][addressOfBlock(block)] = append(e.declared[m.Dir][addressOfBlock(block)], block)
		}
	}
	return e.declared[m.Dir][kind+"."+name]
}

func (e *expansion) format(block string) string {
	if _, ok := e.formatted[block]; !ok {
		e.formatted[block] = string(hclwrite.Format([]byte(block + "\n")))
	}
	return e.formatted[block]
}

func (e *expansion) report(diag *hcl.Diagnostic) {
	if key := diag.Error(); !e.reported[key] {
		e.reported[key], e.diags = true, append(e.diags, diag)
	}
}

// warn says where plain HCL is weaker than the original.
func (e *expansion) warn(at hcl.Range, summary, format string, args ...any) {
	e.report(report.Warning(at, summary, fmt.Sprintf(format, args...)))
}

// refuse says where plain HCL could give another value.
func (e *expansion) refuse(at hcl.Range, summary, format string, args ...any) {
	e.report(report.Error(at, summary, fmt.Sprintf(format, args...)))
}

func (e *expansion) general(severity hcl.DiagnosticSeverity, summary, detail string) {
	e.report(&hcl.Diagnostic{Severity: severity, Summary: summary, Detail: detail})
}

// tree returns all that -out writes.
func (e *expansion) tree() (folder.Tree, error) {
	return e.copyOf(e.units)
}

// sourceChange returns what -in-place writes.
func (e *expansion) sourceChange() (*folder.Change, error) {
	files, err := e.copyOf(slices.DeleteFunc(slices.Clone(e.units), func(u *unit) bool { return !u.isCopy() }))
	if err != nil {
		return nil, err
	}
	for _, u := range e.units {
		u.addTo(files)
		if u != e.root && !u.isCopy() && len(u.locals) > 0 {
			e.warn(u.Calls[0].DeclRange, "Wrapper may have other users",
				"Whatever calls %s works as before. But a wrapper that inherits from it, and that this configuration does not reach, would no longer see its defaults through super or merge. "+
					"If there is one, restore the sources, and expand a root module that calls them all.", u.Dir)
		}
	}
	return &folder.Change{Write: files}, nil
}

func (e *expansion) copyOf(units []*unit) (folder.Tree, error) {
	files, skipped, loaded := folder.Tree{}, map[string]bool{}, map[string]bool{}
	for _, u := range e.units {
		skipped[u.real] = true
	}
	if dir := os.Getenv("TF_DATA_DIR"); dir != "" { // which stands for .terraform
		real, _ := folder.Real(dir)
		skipped[real] = true
	}
	for _, u := range units {
		if err := files.Copy(u.real, u.at, func(dir string) bool { return skipped[dir] }); err != nil {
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
		if !loaded[path.Dir(name)] && configurationFile.MatchString(name) && optIn.Match(files[name].Bytes) {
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
	return files, nil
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

// comment makes any text one line of a comment.
func comment(text string) string {
	return "# " + strings.Join(strings.Fields(text), " ")
}
