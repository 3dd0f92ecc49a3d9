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

// bind returns the functions with a template that can call those. The result is
// shared, unless one of refs is a provider's function, which is added to it.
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
