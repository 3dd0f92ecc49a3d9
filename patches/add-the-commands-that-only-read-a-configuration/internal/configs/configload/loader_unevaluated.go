// SPDX-License-Identifier: MPL-2.0

package configload

import (
	"context"
	"os"
	"path/filepath"

	"nigari/configs/report"

	"github.com/hashicorp/hcl/v2"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/modsdir"
)

// LoadWrapper loads a module with its bases and no other children. A base with a
// local source need not be installed. Others are, and only if isRoot is set.
func (l *Loader) LoadWrapper(ctx context.Context, dir string, isRoot bool) (*configs.Config, hcl.Diagnostics) {
	return l.parser.LoadUnevaluated(ctx, dir, func(req *configs.ModuleRequest) (configs.FoundModule, hcl.Diagnostics) {
		local, isLocal := req.SourceAddr.(addrs.ModuleSourceLocal)
		switch {
		case req.Parent.Module.ModuleCalls[req.Name].Inherits == nil:
			return configs.FoundModule{}, nil
		case isLocal:
			return configs.FoundModule{Dir: filepath.Join(req.Parent.Module.SourceDir, local.String())}, nil
		case isRoot:
			return l.installation().find(req)
		}
		return configs.FoundModule{}, notInstalled(req)
	}, configs.UnevaluatedOptions{})
}

// installation is what "tofu get" has installed for one root module.
type installation struct {
	rootDir    string // where the manifest's relative paths start
	modulesDir string
	manifest   modsdir.Manifest
}

func (l *Loader) installation() installation {
	return installation{".", l.modules.Dir, l.modules.manifest}
}

func (in installation) find(req *configs.ModuleRequest) (configs.FoundModule, hcl.Diagnostics) {
	key := in.manifest.ModuleKey(req.Path)
	record := in.manifest[key]
	found := configs.FoundModule{Dir: record.Dir, Source: record.SourceAddr, Version: record.Version}
	if !filepath.IsAbs(found.Dir) {
		found.Dir = filepath.Join(in.rootDir, found.Dir)
	}
	if source, _ := addrs.ParseModuleSource(record.SourceAddr); !isLocal(source) {
		found.PackageDir = filepath.Join(in.modulesDir, key)
	}
	_, err := os.Stat(found.Dir)
	if err == nil && record.Dir != "" && (req.SourceAddr == nil || req.SourceAddr.String() == record.SourceAddr) &&
		(record.Version == nil || req.VersionConstraint.Required.Check(record.Version)) {
		return found, nil
	}
	if record.Dir == "" {
		return configs.FoundModule{}, hcl.Diagnostics{report.Error(req.CallRange, "Module not installed",
			`This module is not installed yet. This command needs that, even if the module has a local path. Run "tofu init" or "tofu get".`)}
	}
	return configs.FoundModule{}, notInstalled(req)
}

func isLocal(source addrs.ModuleSource) bool {
	_, local := source.(addrs.ModuleSourceLocal)
	return local
}

func notInstalled(req *configs.ModuleRequest) hcl.Diagnostics {
	return hcl.Diagnostics{report.Error(req.CallRange, "Module not installed",
		`This module is not installed from the source and version that its call asks for. Run "tofu init" or "tofu get".`)}
}
