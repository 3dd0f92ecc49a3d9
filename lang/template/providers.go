package template

import (
	"fmt"
	"strings"

	"nigari/internal/suggest"
)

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
