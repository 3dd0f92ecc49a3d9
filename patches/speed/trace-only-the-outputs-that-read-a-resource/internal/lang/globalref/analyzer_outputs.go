// SPDX-License-Identifier: MPL-2.0

package globalref

import (
	"slices"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
)

// OutputFilter tells the outputs to which a resource contributes from those to
// which none does. That is the same in every instance of a module, so it
// follows the references of one.
type OutputFilter struct {
	analyzer *Analyzer
	lean     *configs.Lean // nil without wrappers
	outputs  map[[2]string]bool
	refs     map[referenceAddrKey]bool
}

func (a *Analyzer) NewOutputFilter() *OutputFilter {
	return &OutputFilter{a, a.cfg.Lean(), map[[2]string]bool{}, map[referenceAddrKey]bool{}}
}

// ReadsResource reports whether any resource contributes to the output.
func (f *OutputFilter) ReadsResource(addr addrs.AbsOutputValue) bool {
	key := [2]string{addr.Module.Module().String(), addr.OutputValue.Name}
	reads, known := f.outputs[key]
	if !known {
		reads = slices.ContainsFunc(f.analyzer.ReferencesFromOutputValue(addr), f.leadsToResource)
		f.outputs[key] = reads
	}
	return reads
}

func (f *OutputFilter) leadsToResource(ref Reference) bool {
	if _, ok := resourceForAddr(ref.LocalRef.Subject); ok {
		return true
	}
	if f.isUnset(ref) {
		return false
	}
	key := ref.addrKey()
	if _, known := f.refs[key]; !known {
		f.refs[key] = true // the safe answer, should this come round again
		f.refs[key] = slices.ContainsFunc(f.analyzer.MetaReferences(ref), f.leadsToResource)
	}
	return f.refs[key]
}

// isUnset reports whether a reference is to a variable that has its constant default in every
// layer of a chain of wrappers. There is no need to follow such a variable up the chain.
func (f *OutputFilter) isUnset(ref Reference) bool {
	variable, isVariable := ref.LocalRef.Subject.(addrs.InputVariable)
	if !isVariable || f.lean == nil {
		return false
	}
	module := f.analyzer.ModuleConfig(ref.ModuleAddr())
	return module != nil && f.lean.Unset[module.Variables[variable.Name]]
}
