// SPDX-License-Identifier: MPL-2.0

package command

import (
	"slices"

	"nigari/configs/report"
	"nigari/configs/tree"

	"github.com/hashicorp/hcl/v2"

	"github.com/opentofu/opentofu/internal/command/arguments"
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
	status, diags := c.Command.Run(tree.Host{
		Load:      c.load,
		Functions: (&lang.Scope{BaseDir: ".", PureOnly: true}).Functions(),
		Stdout:    c.View.Streams().Stdout.File,
		Columns:   c.View.Streams().Stdout.Columns(),
	}, rawArgs)
	c.View.Diagnostics(tfdiags.Diagnostics{}.Append(diags))
	if diags.HasErrors() {
		return 1
	}
	return status
}

func (c *TreeCommand) load(edits map[string][]byte) (*tree.Module, hcl.Diagnostics) {
	loader, err := c.initConfigLoader()
	if err != nil {
		return nil, tfdiags.Diagnostics{}.Append(err).ToHCL()
	}
	dir := c.WorkingDir.NormalizePath(c.WorkingDir.RootModuleDir())
	if !loader.IsConfigDir(dir) {
		return nil, hcl.Diagnostics{{
			Severity: hcl.DiagError,
			Summary:  "No configuration files",
			Detail:   "The working directory holds no module. Run this command in a module's directory, or name that with -chdir.",
		}}
	}
	root, diags := loader.LoadTree(c.CommandContext(), dir, edits)
	return root, report.Cap(slices.DeleteFunc(diags, func(diag *hcl.Diagnostic) bool { return diag.Severity != hcl.DiagError }))
}
