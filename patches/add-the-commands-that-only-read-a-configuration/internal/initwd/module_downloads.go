// SPDX-License-Identifier: MPL-2.0

package initwd

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"nigari/configs/report"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/flock"
	"github.com/opentofu/opentofu/internal/getmodules"
	"github.com/opentofu/opentofu/internal/modsdir"
)

// Downloads keeps one copy of each remote package in the installer's folder, for
// all the calls of any root module. A later run uses a copy again only if its
// address names one version, since no command would ever update the others.
type Downloads struct {
	Installer *ModuleInstaller

	lock     *os.File // keeps a second run from replacing a package that this one reads
	manifest modsdir.Manifest
	results  map[string]hcl.Diagnostics // of this run's downloads, by the manifest's keys
}

// pinned matches a package address, followed by a space and any version constraint, that names one version.
var pinned = regexp.MustCompile(`[?&]ref=(v?\d+\.\d+\.\d+|[0-9a-f]{40})[& ]|^\S+ =? *v?\d+\.\d+\.\d+$`)

// Find returns the module that a call with a remote source asks for.
func (d *Downloads) Find(ctx context.Context, req *configs.ModuleRequest) (configs.FoundModule, hcl.Diagnostics) {
	failed := func(err error) (configs.FoundModule, hcl.Diagnostics) {
		return configs.FoundModule{}, hcl.Diagnostics{report.Error(req.CallRange, "Failed to install module",
			fmt.Sprintf("This module cannot be installed in %s: %s.", d.Installer.modsDir, err))}
	}
	if err := d.open(ctx); err != nil {
		return failed(err)
	}
	address, subdir := splitAddrSubdir(req.SourceAddr)
	address += " " + req.VersionConstraint.Required.String()
	key := fmt.Sprintf("%.8x", sha256.Sum256([]byte(address)))
	packageDir := filepath.Join(d.Installer.modsDir, key)

	if _, tried := d.results[key]; !tried {
		if _, err := os.Stat(d.manifest[key].Dir); err != nil || !pinned.MatchString(address) {
			if err := d.replace(ctx, req, key, packageDir); err != nil {
				return failed(err)
			}
		}
	}
	if diags := d.results[key]; diags.HasErrors() {
		return configs.FoundModule{}, diags
	}
	dir, err := getmodules.ExpandSubdirGlobs(d.manifest[key].Dir, subdir)
	if err == nil {
		_, err = os.Stat(dir)
	}
	if err != nil {
		return configs.FoundModule{}, hcl.Diagnostics{report.Error(req.CallRange, "Module subdirectory not found",
			fmt.Sprintf("The package that this call names has no folder %q. Correct the source or the version.", subdir))}
	}
	return configs.FoundModule{Dir: dir, PackageDir: packageDir, Source: req.SourceAddr.String(), Version: d.manifest[key].Version}, nil
}

func (d *Downloads) open(ctx context.Context) (err error) {
	if d.manifest != nil {
		return nil
	}
	dir := d.Installer.modsDir
	if err = os.MkdirAll(dir, os.ModePerm); err != nil {
		return err
	}
	if d.lock, err = os.OpenFile(filepath.Join(dir, "lock"), os.O_CREATE|os.O_RDWR, 0o666); err != nil {
		return err
	}
	if err = flock.LockBlocking(ctx, d.lock); err != nil {
		return err
	}
	d.results = map[string]hcl.Diagnostics{}
	d.manifest, err = modsdir.ReadManifestSnapshotForDir(dir)
	return err
}

// Close lets other runs use the folder.
func (d *Downloads) Close() {
	if d.lock != nil {
		_ = d.lock.Close() // Nothing was written to it.
	}
}

// replace downloads a package. The manifest on disk names it only while it is whole.
func (d *Downloads) replace(ctx context.Context, req *configs.ModuleRequest, key, dir string) error {
	i := d.Installer
	delete(d.manifest, key)
	if err := d.manifest.WriteSnapshotToDir(i.modsDir); err != nil {
		return err
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}

	// The installer also loads the module at the top of the package. That must not
	// count as loading it for this call, and what is wrong with it does not matter.
	whole := *req
	whole.Call = configs.NewStaticModuleCall(req.Path, req.CallRange, func(*configs.Variable) (cty.Value, hcl.Diagnostics) {
		return cty.DynamicVal, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "No value for variable"}}
	}, dir, "")
	var diags hcl.Diagnostics
	switch source := req.SourceAddr.(type) {
	case addrs.ModuleSourceRegistry:
		source.Subdir = ""
		whole.SourceAddr = source
		_, _, diags = i.installRegistryModule(ctx, &whole, key, dir, source, d.manifest, ModuleInstallHooksImpl{}, i.fetcher)
	case addrs.ModuleSourceRemote:
		source.Subdir = ""
		whole.SourceAddr = source
		_, diags = i.installGoGetterModule(ctx, &whole, key, dir, d.manifest, ModuleInstallHooksImpl{}, i.fetcher)
	}
	if _, installed := d.manifest[key]; installed {
		diags = nil
	}
	d.results[key] = diags
	return d.manifest.WriteSnapshotToDir(i.modsDir)
}
