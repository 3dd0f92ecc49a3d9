// SPDX-License-Identifier: MPL-2.0

package command

import (
	"fmt"
	"path/filepath"
	"slices"

	"nigari/configs/report"
	"nigari/configs/tree"

	"github.com/hashicorp/hcl/v2"

	"github.com/opentofu/opentofu/internal/command/arguments"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/configs/configload"
	"github.com/opentofu/opentofu/internal/initwd"
	"github.com/opentofu/opentofu/internal/lang"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// TreeCommand runs one of the commands that only read the configuration.
type TreeCommand struct {
	Meta
	Command tree.Command
}

func (c *TreeCommand) Synopsis() string { return c.Command.Synopsis }
func (c *TreeCommand) Help() string     { return c.Command.Help }

func (c *TreeCommand) Run(rawArgs []string) int {
	common, rawArgs := arguments.ParseView(rawArgs)
	c.View.Configure(common)
	status, diags := c.run(rawArgs)
	c.View.Diagnostics(tfdiags.Diagnostics{}.Append(diags))
	if diags.HasErrors() {
		return 1
	}
	return status
}

func (c *TreeCommand) run(args []string) (int, hcl.Diagnostics) {
	ctx := c.CommandContext()
	loader, err := c.initConfigLoader()
	if err != nil {
		return 1, tfdiags.Diagnostics{}.Append(err).ToHCL()
	}
	// A parser reports a syntax error only once, so the installer, whose reports are dropped, gets its own.
	sourcesDir := filepath.Join(c.WorkingDir.DataDir(), "sources")
	installerLoader, err := configload.NewLoader(&configload.Config{ModulesDir: sourcesDir})
	if err != nil {
		return 1, tfdiags.Diagnostics{}.Append(fmt.Errorf("delete %s, which holds only downloads: %w", sourcesDir, err)).ToHCL()
	}
	downloads := &initwd.Downloads{Installer: initwd.NewModuleInstaller(sourcesDir, installerLoader, c.registryClient(ctx), c.ModulePackageFetcher)}
	defer downloads.Close()
	folders := loader.Folders(func(req *configs.ModuleRequest) (configs.FoundModule, hcl.Diagnostics) {
		return downloads.Find(ctx, req)
	})
	defer folders.ShareSources()

	return c.Command.Run(tree.Host{
		Load: func(edits map[string][]byte) (*tree.Module, hcl.Diagnostics) {
			return onlyErrors(folders.Load(ctx, edits))
		},
		Open: func(dir string, edits map[string][]byte) (*tree.Module, hcl.Diagnostics) {
			return onlyErrors(folders.Open(ctx, dir, edits, false))
		},
		OpenCalled: func(dir string, edits map[string][]byte) (*tree.Module, hcl.Diagnostics) {
			return onlyErrors(folders.Open(ctx, dir, edits, true))
		},
		Find:      folders.Find,
		Inputs:    c.inputs,
		Functions: (&lang.Scope{BaseDir: ".", PureOnly: true}).Functions(),
		Stdout:    c.View.Streams().Stdout.File,
		Columns:   c.View.Streams().Stdout.Columns(),
	}, args)
}

func onlyErrors(root *tree.Module, diags hcl.Diagnostics) (*tree.Module, hcl.Diagnostics) {
	return root, report.Cap(slices.DeleteFunc(diags, func(diag *hcl.Diagnostic) bool { return diag.Severity != hcl.DiagError }))
}
