// SPDX-License-Identifier: MPL-2.0

package backend

import (
	"maps"
	"slices"

	"nigari/configs/inherit"
	"nigari/configs/report"

	"github.com/hashicorp/hcl/v2"

	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/tofu"
)

// givenValue is a value that has been put under its variable's own name. It keeps the name that it was given under.
type givenValue struct {
	UnparsedVariableValue
	name string
}

// AcceptPreviousNames puts each value for a root wrapper's variable under that variable's own
// name, and warns of the previous names among them. A second call changes and reports nothing.
func AcceptPreviousNames(values map[string]UnparsedVariableValue, decls map[string]*configs.Variable) hcl.Diagnostics {
	renamed := map[string]*inherit.Variable{}
	for name, decl := range decls {
		if decl.Inherited != nil && len(decl.Inherited.Previous) > 0 {
			renamed[name] = decl.Inherited
		}
	}
	var diags hcl.Diagnostics
	for _, name := range slices.Sorted(maps.Keys(renamed)) {
		diags = diags.Extend(acceptNamesOf(renamed[name], values))
	}
	return diags
}

func acceptNamesOf(v *inherit.Variable, values map[string]UnparsedVariableValue) hcl.Diagnostics {
	if given, done := values[v.Name].(givenValue); done {
		v.GivenAs = given.name
		return nil
	}
	var diags hcl.Diagnostics
	var first givenValue
	var firstSource valueSource
	for _, name := range v.Names() {
		value, set := values[name]
		if !set {
			continue
		}
		delete(values, name)
		source := sourceOf(name, value)
		if first.name != "" {
			diags = diags.Append(source.locate(v.SetTwice(name, source.rng, first.name, firstSource.where)))
			continue
		}
		first, firstSource = givenValue{value, name}, source
		if warning := v.PreviousNameWarning(name, source.rng); warning != nil && !source.prompted {
			diags = diags.Append(source.locate(warning))
		}
	}
	if v.GivenAs = first.name; first.name != "" {
		values[v.Name] = first
	}
	return diags
}

// valueSource says where a value was given.
type valueSource struct {
	rng      hcl.Range // without a file name if that was in no file
	where    string
	prompted bool
}

func sourceOf(name string, value UnparsedVariableValue) valueSource {
	switch parsed, _ := value.ParseVariableValue(configs.VariableParseLiteral); {
	case parsed == nil:
		return valueSource{where: "outside the configuration"}
	case parsed.HasSourceRange():
		return valueSource{rng: parsed.SourceRange.ToHCL(), where: "at " + report.Place(parsed.SourceRange.ToHCL())}
	case parsed.SourceType == tofu.ValueFromEnvVar:
		return valueSource{where: "with the environment variable TF_VAR_" + name}
	case parsed.SourceType == tofu.ValueFromCLIArg:
		return valueSource{where: "with the option -var=\"" + name + "=...\""}
	default:
		return valueSource{where: "at a prompt", prompted: true}
	}
}

// locate makes a diagnostic about a value that is in no file say where it is.
func (s valueSource) locate(diag *hcl.Diagnostic) *hcl.Diagnostic {
	if s.rng.Filename == "" {
		diag.Subject, diag.Detail = nil, diag.Detail+"\n\nThis is about the value that is set "+s.where+"."
	}
	return diag
}
