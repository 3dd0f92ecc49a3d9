package expand

import (
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/expand/folder"
	"nigari/configs/expand/internal/editor"
	"nigari/configs/internal/write"
	"nigari/configs/tree"
)

// startingFolders returns those of the modules that the command was asked for, without the ones that only calls reach.
func (e *expansion) startingFolders() []string {
	if !e.recursive {
		if e.beside && !write.IsModule(".") && len(e.modulesBelow(".")) > 0 {
			e.general(hcl.DiagError, "No configuration files",
				"The working directory holds no module. Add -recursive to expand the modules below it, or name one with -chdir.")
		}
		return []string{"."}
	}
	dirs := e.modulesBelow(".")
	if len(dirs) == 0 && !e.diags.HasErrors() {
		e.general(hcl.DiagError, "No configuration files",
			"There is no module in or below the working directory. Run this command at the top of your modules, or name that with -chdir.")
	}
	if !e.keep(e.repair(append(dirs, ".")...)) || len(e.repairs) == 0 {
		return dirs
	}
	return e.modulesBelow(".")
}

// modulesBelow returns the modules in and below a folder, but for those that an earlier run wrote there.
func (e *expansion) modulesBelow(top string) []string {
	dirs, diags := e.host.Find(top)
	e.keep(diags)
	return slices.DeleteFunc(dirs, func(dir string) bool { return e.isGenerated(top, dir) })
}

// isGenerated reports whether a module is in the list of written files of its own folder or one above it, up to top.
func (e *expansion) isGenerated(top, dir string) bool {
	for above := dir; above != filepath.Clean(top); above = filepath.Dir(above) {
		if e.listed(above)[relative(above, dir)] {
			return fileForNigari(dir, true) == "" // Otherwise someone has made it a module of their own since.
		}
	}
	return false
}

// listed returns the files that an earlier run wrote to a folder, and their folders, by their paths in it.
func (e *expansion) listed(dir string) map[string]bool {
	if e.lists[dir] == nil {
		e.lists[dir] = map[string]bool{}
		for _, name := range folder.Listed(dir) {
			for ; !e.lists[dir][name]; name = path.Dir(name) {
				e.lists[dir][name] = true
			}
		}
	}
	return e.lists[dir]
}

// repair deals with what a killed run has left in some folders.
func (o options) repair(dirs ...string) hcl.Diagnostics {
	if o.check {
		return write.RefuseUnfinished(dirs...)
	}
	return write.Recover(dirs...)
}

// keep takes the diagnostics of loading or repairing, whose only warnings are about repairs. It reports false after an error.
func (e *expansion) keep(diags hcl.Diagnostics) bool {
	for _, diag := range diags {
		if diag.Severity == hcl.DiagError {
			e.report(diag)
		} else {
			e.repairs = append(e.repairs, diag)
		}
	}
	return !diags.HasErrors()
}

// load returns the module in a folder, or nil after reporting an error.
func (e *expansion) load(dir string) *tree.Module {
	m, diags := e.loadWithout(dir, nil)
	if !e.keep(diags) {
		return nil
	}
	return m
}

// loadWithout loads a module as if the files that are the keys of absent were empty.
func (e *expansion) loadWithout(dir string, absent map[string][]byte) (*tree.Module, hcl.Diagnostics) {
	return write.LoadWith(dir, e.repair, func(edits map[string][]byte) (*tree.Module, hcl.Diagnostics) {
		if !e.beside && !e.recursive {
			return e.host.Load(edits)
		}
		all := map[string][]byte{}
		maps.Copy(all, edits)
		maps.Copy(all, absent)
		m, diags := e.host.OpenCalled(dir, all)
		if !diags.HasErrors() && isMeantAsRoot(m) {
			return e.host.Open(dir, all)
		}
		return m, diags
	})
}

// isMeantAsRoot reports whether a module configures a backend or a provider. A root module inherits no ephemeral output.
// This goes by the module's text alone, so that its plain HCL does not depend on where the command runs.
func isMeantAsRoot(m *tree.Module) bool {
	return len(m.Calls) > 0 && slices.ContainsFunc(m.Files, func(f tree.File) bool {
		return slices.ContainsFunc(editor.Open(f.Name, f.File).Blocks, func(block *hcl.Block) bool {
			if block.Type != "terraform" {
				return block.Type == "provider"
			}
			content, _, _ := block.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{backendHeader, {Type: "cloud"}}})
			return len(content.Blocks) > 0
		})
	})
}
