// SPDX-License-Identifier: MPL-2.0

package lang

import (
	nigari "nigari/experiments"
	nigarilang "nigari/lang"
	"nigari/lang/template"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/opentofu/opentofu/internal/experiments"
	"github.com/opentofu/opentofu/internal/lang/marks"
)

const (
	templateFunction  = experiments.Experiment(nigari.TemplateFunction)
	matrixFunction    = experiments.Experiment(nigari.MatrixFunction)
	deepMergeFunction = experiments.Experiment(nigari.DeepMergeFunction)
)

// addExperimentalFunctions leaves no placeholder for one that is switched off,
// so that a module without flags has exactly stock's functions.
func addExperimentalFunctions(table map[string]function.Function, active experiments.Set) {
	if active.Has(templateFunction) {
		table["template"] = template.Function(template.Host{Functions: table, IsSecret: isSecret})
	}
	if active.Has(matrixFunction) {
		table["matrix"] = nigarilang.Matrix(isSecret)
	}
	if active.Has(deepMergeFunction) {
		table["deepmerge"] = nigarilang.DeepMerge()
	}
}

func isSecret(val cty.Value) bool {
	return marks.ContainsAnyMark(val, marks.Sensitive, marks.Ephemeral)
}

// WithExperiments is SetActiveExperiments for use in an expression.
func (s *Scope) WithExperiments(active experiments.Set) *Scope {
	s.SetActiveExperiments(active)
	return s
}

// WithAllFunctions switches on every experiment that adds a function.
func (s *Scope) WithAllFunctions() *Scope {
	return s.WithExperiments(experiments.NewSet(templateFunction, matrixFunction, deepMergeFunction))
}
