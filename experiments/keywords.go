// Package experiments names Nigari's experiments and decodes a module's opt-in:
//
//	terraform { experiments = [module_inherits] }
//	language  { experiments = [module_inherits] }
//
// A flag holds for the module that states it, and for no other.
package experiments

import (
	"fmt"
	"slices"
	"strings"
)

// Keyword names an experiment.
type Keyword string

const (
	// ModuleInherits adds the inherits block to module blocks.
	ModuleInherits Keyword = "module_inherits"

	// ModuleArguments adds the arguments block to module blocks.
	ModuleArguments Keyword = "module_arguments"

	// VariableValidationCrossref lets validation rules read anything in their module.
	VariableValidationCrossref Keyword = "variable_validation_crossref"

	// Each of these adds the function of that name.
	TemplateFunction  Keyword = "template_function"
	MatrixFunction    Keyword = "matrix_function"
	DeepMergeFunction Keyword = "deepmerge_function"
)

var keywords = []string{
	string(ModuleInherits), string(ModuleArguments), string(VariableValidationCrossref),
	string(TemplateFunction), string(MatrixFunction), string(DeepMergeFunction),
}

// ForFunction returns the experiment that adds a function, if one does.
func ForFunction(name string) (Keyword, bool) {
	keyword := strings.TrimPrefix(name, "core::") + "_function"
	return Keyword(keyword), slices.Contains(keywords, keyword)
}

// AddsFunction reports whether the experiment adds a function.
func (k Keyword) AddsFunction() bool {
	return strings.HasSuffix(string(k), "_function")
}

// HowToEnable ends an error about a feature that is used without its flag.
func (k Keyword) HowToEnable() string {
	return fmt.Sprintf("To switch it on, add this line to any file of this module:\n    terraform { experiments = [%s] }", k)
}
