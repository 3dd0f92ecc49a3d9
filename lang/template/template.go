// Package template implements template(text, vars), on hcl's parser and evaluator:
//
//	template("localhost:$${port}", { port = 8080 })  // "localhost:8080"
//
// What it adds to hcl is errors that a person can read and that keep secrets,
// limits that turn a crash into one of those, and parsing in linear time.
package template

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// Host is what templates need of the module that renders them.
type Host struct {
	// Functions are the module's built-in functions. The map may be filled
	// after the call to Function, but not once templates are rendered.
	Functions map[string]function.Function

	// ProviderFunction returns a function such as provider::aws::arn_parse, or says
	// why it cannot. It is nil where no provider can run.
	ProviderFunction func(name string) (function.Function, error)

	// IsSecret reports whether a value or any part of it is sensitive or ephemeral.
	IsSecret func(cty.Value) bool
}

// Function returns template(text, vars).
func Function(host Host) function.Function {
	return newFunction("text", func(text, vars cty.Value) (cty.Value, error) {
		r := &renderer{Host: host}
		result, err := r.render(text, vars)
		if r.exceeded != nil {
			return cty.NilVal, function.NewArgError(0, r.exceeded)
		}
		return result, err
	})
}

// newFunction leaves the result's type open, because finding it out would take
// a second render, and so 2^n for calls that are n deep.
func newFunction(first string, impl func(first, vars cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		Description: "`template` renders a string as a template, with the given variables. It needs the `template_function` experiment.",
		Params: []function.Parameter{
			{Name: first, Description: "The template.", Type: cty.String, AllowNull: true, AllowUnknown: true, AllowDynamicType: true, AllowMarked: true},
			{Name: "vars", Description: "A map or object of the names that the template can read.", Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true, AllowMarked: true},
		},
		Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args[0], args[1]) },
	})
}
