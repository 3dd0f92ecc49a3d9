package template

import (
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"nigari/internal/suggest"
)

// Undecided is a [Host.ProviderFunction] for a first look at a value, before any
// provider runs. Every call is unknown, where an error could be hidden by can or try.
func Undecided(string) (function.Function, error) {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     func([]cty.Value, cty.Type) (cty.Value, error) { return cty.DynamicVal, nil },
	}), nil
}

// UnknownProvider is the error for a provider that is not among the module's required ones.
func UnknownProvider(name string, required []string) error {
	return &message{fmt.Sprintf("The module that renders this template has no provider %q.%s Add it to that module's required_providers", name, suggest.Sentence(name, required))}
}

// UnknownProviderFunction is the error for a function that is not among a provider's.
func UnknownProviderFunction(provider, name string, offered []string) error {
	fix := suggest.Sentence(name, offered)
	if fix == "" && len(offered) > 0 {
		fix = fmt.Sprintf(" It has %s.", strings.Join(offered, ", "))
	}
	return &message{fmt.Sprintf("The provider %q has no function %q.%s A function that a provider offers only once it is configured must be called outside the template", provider, name, fix)}
}
