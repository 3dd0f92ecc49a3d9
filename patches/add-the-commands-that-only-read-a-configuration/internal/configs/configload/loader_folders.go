// SPDX-License-Identifier: MPL-2.0

package configload

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"nigari/configs/report"
	"nigari/configs/tree"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/afero"

	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/modsdir"
)

// Folders loads the module in any folder as a root, whether or not "tofu get" has run there.
type Folders struct {
	loader   *Loader
	parser   *configs.Parser
	download configs.ModuleFinder

	// remote holds the module that each remote source and version constraint has led to.
	// A folder that has nothing installed thus gets the same version as one that has.
	remote map[[2]string]configs.FoundModule
}

// Folders takes the function that finds a remote module which is not installed.
func (l *Loader) Folders(download configs.ModuleFinder) *Folders {
	return &Folders{l, configs.NewParser(nil), download, map[[2]string]configs.FoundModule{}}
}

// ShareSources lets diagnostics show the lines of the files that have been read.
func (f *Folders) ShareSources() {
	maps.Copy(f.loader.Sources(), f.parser.Sources())
}

// Find returns the folders in or below dir that hold a module.
func (f *Folders) Find(dir string) ([]string, hcl.Diagnostics) {
	if diags := checkFolder(dir); diags.HasErrors() {
		return nil, diags
	}
	var found []string
	// With the separator at its end, dir itself may be a link.
	top := filepath.Clean(dir) + string(filepath.Separator)
	err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return err
		case path != top && strings.HasPrefix(entry.Name(), "."):
			return filepath.SkipDir
		case f.parser.IsConfigDir(path):
			found = append(found, filepath.Clean(path))
		}
		return nil
	})
	if err != nil {
		return nil, failure("Cannot read the folder", "The modules in and below %s cannot be listed: %s.", dir, err)
	}
	return found, nil
}

func checkFolder(dir string) hcl.Diagnostics {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return failure("No such folder", "%s does not exist, or is no folder. A relative path starts at the working directory, after any -chdir.", dir)
	}
	return nil
}

func failure(summary, format string, args ...any) hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(format, args...)}}
}

// Load loads the working directory's module with what "tofu get" has installed for it.
func (f *Folders) Load(ctx context.Context, edits map[string][]byte) (*tree.Module, hcl.Diagnostics) {
	if !f.parser.IsConfigDir(".") {
		return nil, failure("No configuration files",
			"The working directory holds no module. Run this command in a module's directory, or name that with -chdir.")
	}
	return f.load(ctx, ".", edits, f.loader.installation().find, configs.UnevaluatedOptions{})
}

// Open loads the module in any folder, and installs what it needs.
func (f *Folders) Open(ctx context.Context, dir string, edits map[string][]byte, called bool) (*tree.Module, hcl.Diagnostics) {
	dir = filepath.Clean(dir)
	if diags := checkFolder(dir); diags.HasErrors() {
		return nil, diags
	}
	if len(edits) == 0 && !f.parser.IsConfigDir(dir) {
		return nil, failure("No configuration files", "The folder %s holds no module. Name a module's own folder.", dir)
	}
	installed := f.loader.installation()
	if dir != "." {
		modulesDir := filepath.Join(dir, ".terraform", "modules")
		manifest, err := modsdir.ReadManifestSnapshotForDir(modulesDir)
		if err != nil {
			return nil, failure("Failed to read modules manifest file", "What is installed in %s is unknown: %s. Delete that folder.", modulesDir, err)
		}
		installed = installation{dir, modulesDir, manifest}
	}
	return f.load(ctx, dir, edits, func(req *configs.ModuleRequest) (configs.FoundModule, hcl.Diagnostics) {
		found, diags := f.find(req, installed)
		if !diags.HasErrors() {
			diags = checkDepth(req)
		}
		return found, diags
	}, configs.UnevaluatedOptions{WithDefaults: len(installed.manifest) == 0, Called: called})
}

// load sees the given files in place of those on disk.
func (f *Folders) load(
	ctx context.Context, dir string, edits map[string][]byte, find configs.ModuleFinder, options configs.UnevaluatedOptions,
) (*tree.Module, hcl.Diagnostics) {
	parser := f.parser
	if len(edits) > 0 {
		written := afero.NewMemMapFs()
		for name, text := range edits {
			_ = afero.WriteFile(written, name, text, 0o644) // Memory does not fail.
		}
		parser = configs.NewParser(afero.NewCopyOnWriteFs(afero.NewOsFs(), written))
	}
	root, diags := parser.LoadTree(ctx, dir, find, options)
	if diags.HasErrors() {
		// A parser reports a file's syntax errors only the first time that it reads the file.
		f.ShareSources()
		f.parser = configs.NewParser(nil)
	}
	return root, diags
}

func (f *Folders) find(req *configs.ModuleRequest, installed installation) (configs.FoundModule, hcl.Diagnostics) {
	if isLocal(req.SourceAddr) {
		dir, err := filepath.EvalSymlinks(filepath.Join(req.Parent.Module.SourceDir, req.SourceAddr.String()))
		if err != nil {
			return configs.FoundModule{}, hcl.Diagnostics{report.Error(req.SourceAddrRange, "Unreadable module directory",
				fmt.Sprintf("The folder that this source names cannot be read: %s. Correct the source, or restore the folder.", err))}
		}
		return configs.FoundModule{Dir: dir, Source: req.SourceAddr.String()}, checkLoop(req, dir)
	}
	found, diags := installed.find(req)
	if call := req.Parent.Module.ModuleCalls[req.Name]; req.SourceAddr == nil || call.VersionAttr != nil && call.Version.Required == nil {
		if diags.HasErrors() {
			diags[0].Detail = fmt.Sprintf("The source or version of this call is not valid, or depends on a variable whose value is not known. "+
				"Run \"tofu get\" in %s, with any -var options that it needs.", installed.rootDir)
		}
		return found, diags
	}
	key := [2]string{req.SourceAddr.String(), req.VersionConstraint.Required.String()}
	if known, ok := f.remote[key]; ok && diags.HasErrors() {
		found, diags = known, nil
	} else if diags.HasErrors() {
		found, diags = f.download(req)
	}
	if diags.HasErrors() {
		return found, diags
	}
	f.remote[key] = found
	return found, checkLoop(req, found.Dir)
}

// checkLoop refuses a call that leads back to a module on the way to it, unless a
// source between the two reads a variable, which may end the recursion.
func checkLoop(req *configs.ModuleRequest, dir string) hcl.Diagnostics {
	caller, name := req.Parent, req.Name
	for depth := len(req.Path); len(caller.Module.ModuleCalls[name].Source.Variables()) == 0; depth-- {
		if caller.Module.SourceDir == dir {
			return endless(req)
		}
		if depth == 1 {
			break
		}
		caller, name = caller.Parent, req.Path[depth-2]
	}
	return nil
}

// deepestCall ends the loops that checkLoop cannot see.
const deepestCall = 1000

func checkDepth(req *configs.ModuleRequest) hcl.Diagnostics {
	if len(req.Path) > deepestCall {
		return endless(req)
	}
	return nil
}

func endless(req *configs.ModuleRequest) hcl.Diagnostics {
	return hcl.Diagnostics{report.Error(req.CallRange, "Module calls itself",
		"This call leads back to a module on the way to it, so loading would never end. Change its source.")}
}
