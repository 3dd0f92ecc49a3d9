// SPDX-License-Identifier: MPL-2.0

package globalref

import (
	"testing"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
)

func TestOutputFilterAgreesWithAFullTrace(t *testing.T) {
	analyzer, outputs := testAnalyzer(t, "contributing-resources"), 0
	filter := analyzer.NewOutputFilter()
	analyzer.cfg.DeepEach(func(c *configs.Config) {
		for name := range c.Module.Outputs {
			addr := addrs.OutputValue{Name: name}.Absolute(c.Path.UnkeyedInstanceShim())
			want := len(analyzer.ContributingResources(analyzer.ReferencesFromOutputValue(addr)...)) > 0
			if outputs++; filter.ReadsResource(addr) != want {
				t.Errorf("%s: a full trace says %t", addr, want)
			}
		}
	})
	if outputs == 0 || filter.ReadsResource(addrs.RootModuleInstance.OutputValue("absent")) {
		t.Errorf("the fixture has %d outputs, and one that it lacks must read no resource", outputs)
	}
}
