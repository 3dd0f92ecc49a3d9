// SPDX-License-Identifier: MPL-2.0

package lang

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/zclconf/go-cty/cty/function"

	"github.com/opentofu/opentofu/internal/addrs"
)

// tableKey is all that a scope's functions depend on.
type tableKey struct {
	baseDir           string
	pureOnly, console bool
	planTimestamp     time.Time
	flags             string
}

// sharedTables holds a table for each key: a few for each plan of the process.
var sharedTables sync.Map // of map[string]function.Function, by tableKey

// functionsFor returns the functions for evaluating refs. The result is shared
// and must not be changed, unless one of refs is a provider's function.
func (s *Scope) functionsFor(refs []*addrs.Reference) map[string]function.Function {
	key := tableKey{baseDir: s.BaseDir, pureOnly: s.PureOnly, console: s.ConsoleMode, planTimestamp: s.PlanTimestamp}
	if len(s.activeExperiments) > 0 {
		for _, flag := range slices.Sorted(maps.Keys(s.activeExperiments)) {
			key.flags += flag.Keyword() + " "
		}
	}
	stored, ok := sharedTables.Load(key)
	if !ok {
		own := &Scope{BaseDir: s.BaseDir, PureOnly: s.PureOnly, ConsoleMode: s.ConsoleMode, PlanTimestamp: s.PlanTimestamp}
		stored, _ = sharedTables.LoadOrStore(key, own.WithExperiments(s.activeExperiments).Functions())
	}
	table := stored.(map[string]function.Function)
	if slices.ContainsFunc(refs, isProviderFunction) {
		return maps.Clone(table)
	}
	return table
}

func isProviderFunction(ref *addrs.Reference) bool {
	_, ok := ref.Subject.(addrs.ProviderFunction)
	return ok
}
