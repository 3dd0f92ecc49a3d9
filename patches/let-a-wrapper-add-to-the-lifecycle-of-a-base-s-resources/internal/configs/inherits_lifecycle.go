// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"fmt"
	"maps"
	"slices"

	"nigari/configs/block"
	"nigari/configs/lifecycle"
	"nigari/configs/report"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// applyLifecycles carries out the resource blocks of a wrapper whose children are
// loaded. Each call decodes its own copy of a module, so other calls are untouched.
func (m *Module) applyLifecycles(children map[string]*Config, diags hcl.Diagnostics) hcl.Diagnostics {
	if diags.HasErrors() {
		return diags
	}
	for _, call := range m.InheritingCalls() {
		base := children[call.Name]
		if len(call.Resources) == 0 || base == nil {
			continue
		}
		resolved, moreDiags := lifecycle.Resolve(call, base.forLifecycle())
		diags = diags.Extend(moreDiags)
		for _, r := range resolved {
			base.Descendent(r.Found).Module.ManagedResources[r.Name].Managed.add(r)
		}
	}
	return diags
}

func (c *Config) forLifecycle() *lifecycle.Module {
	m := &lifecycle.Module{Resources: slices.Collect(maps.Keys(c.Module.ManagedResources)), Children: map[string]*lifecycle.Module{}}
	for name, child := range c.Children {
		m.Children[name] = child.forLifecycle()
		m.Children[name].Inherited = c.Module.ModuleCalls[name].Inherits != nil
	}
	return m
}

func (m *ManagedResource) add(r *block.Resource) {
	m.IgnoreChanges = slices.Concat(m.IgnoreChanges, r.IgnoreChanges)
	m.IgnoreAllChanges = m.IgnoreAllChanges || r.IgnoreAll
	if r.CreateBeforeDestroy.Value {
		m.CreateBeforeDestroy, m.CreateBeforeDestroySet = true, true
	}
	if r.PreventDestroy.Value {
		m.PreventDestroy = hcl.StaticExpr(cty.True, r.PreventDestroy.Range)
	}
	m.wrappers = append(m.wrappers, r)
}

// wrapperBlocks is an alias, so that upstream's file can have a field of this type without a new import.
type wrapperBlocks = []*block.Resource

// ProtectedBy returns a paragraph on the wrapper that has set prevent_destroy, if one has.
func (m *ManagedResource) ProtectedBy() string {
	for _, r := range slices.Backward(m.wrappers) {
		if r.PreventDestroy.Value {
			return fmt.Sprintf("\n\nA wrapper sets prevent_destroy for it, at %s.", report.Place(r.PreventDestroy.Range))
		}
	}
	return ""
}

// IgnoredAt returns where to report an element of ignore_changes: in the wrapper, if one added it.
func (r *Resource) IgnoredAt(element hcl.Traversal) *hcl.Range {
	for _, added := range r.Managed.wrappers {
		if slices.ContainsFunc(added.IgnoreChanges, func(t hcl.Traversal) bool { return t.SourceRange() == element.SourceRange() }) {
			return element.SourceRange().Ptr()
		}
	}
	return &r.TypeRange
}
