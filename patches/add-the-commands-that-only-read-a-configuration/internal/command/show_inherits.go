// SPDX-License-Identifier: MPL-2.0

package command

import (
	"context"
	"path/filepath"

	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// addInherited gives a wrapper that was loaded alone its inherited variables and
// outputs. If it cannot, it says so on standard error, which keeps the JSON whole.
func (c *ShowCommand) addInherited(ctx context.Context, mod *configs.Module) {
	if len(mod.InheritingCalls()) == 0 {
		return
	}
	loader, err := c.initConfigLoader()
	if err == nil {
		cfg, diags := loader.LoadWrapper(ctx, mod.SourceDir, filepath.Clean(mod.SourceDir) == ".")
		if !diags.HasErrors() {
			mod.Variables, mod.Outputs = cfg.Module.Variables, cfg.Module.Outputs
			return
		}
		err = tfdiags.Diagnostics{}.Append(diags).Err()
	}
	_, _ = c.View.Streams().Eprintf("Warning: The variables and outputs that this module inherits are not listed, because its bases could not be loaded: %s\n"+
		"To list them, run \"tofu get\" in the module's directory, and this command there.\n", err)
}
