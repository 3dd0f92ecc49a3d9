// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"github.com/opentofu/opentofu/internal/experiments"
	"github.com/opentofu/opentofu/internal/lang"
)

// withExperiments gives a static scope the flags of its module, which may be nil.
func (s *StaticEvaluator) withExperiments(scope *lang.Scope) *lang.Scope {
	if s == nil || s.cfg == nil {
		return scope
	}
	return scope.WithExperiments(s.cfg.ActiveExperiments)
}

// TestFileExperiments returns the flags for a test file's expressions in a run
// of this module: its own, and those of the module that the file belongs to.
func (m *Module) TestFileExperiments() experiments.Set {
	if m.StaticEvaluator == nil || m.StaticEvaluator.call.tester == nil {
		return m.ActiveExperiments
	}
	return experiments.SetUnion(m.ActiveExperiments, m.StaticEvaluator.call.tester.ActiveExperiments)
}

// testedBy notes the module whose test file makes this call.
func (s StaticModuleCall) testedBy(module *Module) StaticModuleCall {
	s.tester = module
	return s
}
