// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"github.com/opentofu/opentofu/internal/configs"
)

// refuseExperiments keeps modules with flags from the experimental runtime,
// which skips BuildConfig and so would ignore them.
func refuseExperiments(mod *configs.Module) hcl.Diagnostics {
	if mod == nil || len(mod.ActiveExperiments) == 0 {
		return nil
	}
	return hcl.Diagnostics{{
		Severity: hcl.DiagError,
		Summary:  "Experiments are not supported by the new runtime",
		Detail:   fmt.Sprintf("The module in %s switches on experiments, which only the usual runtime implements. Unset TOFU_X_EXPERIMENTAL_RUNTIME.", mod.SourceDir),
	}}
}
