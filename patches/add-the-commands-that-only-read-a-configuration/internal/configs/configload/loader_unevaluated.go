// SPDX-License-Identifier: MPL-2.0

package configload

import (
	"context"
	"path/filepath"

	"nigari/configs/report"
	"nigari/configs/tree"

	version "github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/afero"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
)

// LoadTree loads the installed modules without any variable's value, as they
// would be with the given files written.
func (l *Loader) LoadTree(ctx context.Context, rootDir string, edits map[string][]byte) (*tree.Module, hcl.Diagnostics) {
	parser := l.parser
	if len(edits) > 0 {
		written := afero.NewMemMapFs()
		for name, text := range edits {
			_ = afero.WriteFile(written, name, text, 0o644) // Memory does not fail.
		}
		parser = configs.NewParser(afero.NewCopyOnWriteFs(l.modules.FS.Fs, written))
	}
	cfg, diags := parser.LoadUnevaluated(ctx, rootDir, l.findInstalled)
	if diags.HasErrors() {
		return nil, diags
	}
	return parser.Tree(cfg, func(path addrs.Module) string {
		return l.modules.manifest[l.modules.manifest.ModuleKey(path)].SourceAddr
	})
}

// LoadWrapper loads a module with its bases and no other children. A base with a
// local source need not be installed. Others are, and only if isRoot is set.
func (l *Loader) LoadWrapper(ctx context.Context, dir string, isRoot bool) (*configs.Config, hcl.Diagnostics) {
	return l.parser.LoadUnevaluated(ctx, dir, func(req *configs.ModuleRequest) (string, *version.Version, hcl.Diagnostics) {
		local, isLocal := req.SourceAddr.(addrs.ModuleSourceLocal)
		switch {
		case req.Parent.Module.ModuleCalls[req.Name].Inherits == nil:
			return "", nil, nil
		case isLocal:
			return filepath.Join(req.Parent.Module.SourceDir, local.String()), nil, nil
		case isRoot:
			return l.findInstalled(req)
		}
		return "", nil, notInstalled(req)
	})
}

func (l *Loader) findInstalled(req *configs.ModuleRequest) (string, *version.Version, hcl.Diagnostics) {
	record, installed := l.modules.manifest[l.modules.manifest.ModuleKey(req.Path)]
	if _, err := l.modules.FS.Stat(record.Dir); err != nil || record.Dir == "" {
		installed = false
	}
	if installed && (req.SourceAddr == nil || req.SourceAddr.String() == record.SourceAddr) &&
		(record.Version == nil || req.VersionConstraint.Required.Check(record.Version)) {
		return record.Dir, record.Version, nil
	}
	return "", nil, notInstalled(req)
}

func notInstalled(req *configs.ModuleRequest) hcl.Diagnostics {
	return hcl.Diagnostics{report.Error(req.CallRange, "Module not installed",
		`This module is not installed from the source and version that its call asks for. Run "tofu init" or "tofu get".`)}
}
