// SPDX-License-Identifier: MPL-2.0

package lang

import (
	"maps"
	"slices"
	"sync"

	"nigari/lang/template"

	"github.com/zclconf/go-cty/cty/function"

	"github.com/opentofu/opentofu/internal/addrs"
)

// TemplateProviders gives the templates of one module its providers' functions,
// for one walk.
type TemplateProviders struct {
	Function func(name string) (function.Function, error)

	once  sync.Once
	table map[string]function.Function
}

// bind returns a table of functions in which template can call the providers' functions. The table
// is shared between evaluations, unless one of refs is a provider's function, which the caller adds to it.
func (p *TemplateProviders) bind(functions map[string]function.Function, refs []*addrs.Reference) map[string]function.Function {
	if p == nil {
		return functions
	}
	p.once.Do(func() {
		p.table = maps.Clone(functions)
		bound := template.Function(template.Host{Functions: p.table, ProviderFunction: p.Function, IsSecret: isSecret})
		p.table["template"], p.table["core::template"] = bound, bound
	})
	if slices.ContainsFunc(refs, func(ref *addrs.Reference) bool {
		_, ok := ref.Subject.(addrs.ProviderFunction)
		return ok
	}) {
		return maps.Clone(p.table)
	}
	return p.table
}
