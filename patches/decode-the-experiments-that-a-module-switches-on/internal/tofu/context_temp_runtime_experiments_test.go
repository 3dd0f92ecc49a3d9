// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"os"
	"strings"
	"testing"

	"github.com/apparentlymart/go-versions/versions"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs/configload"
)

// No release build can reach the new runtime, so no end-to-end script can.
func TestNewRuntimeRefusesExperiments(t *testing.T) {
	t.Chdir(t.TempDir())
	for source, want := range map[string]bool{
		"terraform { experiments = [module_inherits] }": true,
		"terraform { experiments = [something_else] }":  false,
	} {
		if err := os.WriteFile("main.tf", []byte(source), 0o644); err != nil {
			t.Fatal(err)
		}
		modules := &newRuntimeModules{loader: configload.NewLoaderForTests(t)}
		_, diags := modules.ModuleConfig(t.Context(), addrs.ModuleSourceLocal("./"), versions.All, nil)
		if got := diags.HasErrors() && strings.Contains(diags.Err().Error(), "Unset TOFU_X_EXPERIMENTAL_RUNTIME"); got != want {
			t.Errorf("%s: refused = %t, want %t (%v)", source, got, want, diags.Err())
		}
	}
}
