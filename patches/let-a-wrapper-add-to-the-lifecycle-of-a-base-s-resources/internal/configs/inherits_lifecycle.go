// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"fmt"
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
		diags = diags.Extend(report.Cap(moreDiags))
		for _, r := range resolved {
			for _, match := range r.Matches {
				base.Descendent(match.Calls).Module.ManagedResources[match.Name].add(Policy{r, len(match.Calls) + 1}, match.Ignored)
			}
		}
	}
	return diags
}

func (c *Config) forLifecycle() *lifecycle.Module {
	m := &lifecycle.Module{Children: map[string]*lifecycle.Module{}, Ignored: map[string]block.Ignored{}}
	for name, r := range c.Module.ManagedResources {
		m.Resources = append(m.Resources, name)
		m.Ignored[name] = block.Ignored{Entries: r.Managed.IgnoreChanges, All: r.Managed.IgnoreAllChanges}
	}
	for name, child := range c.Children {
		m.Children[name] = child.forLifecycle()
		m.Children[name].Inherited = c.Module.ModuleCalls[name].Inherits != nil
	}
	return m
}

// Policy is a wrapper's resource block, as one of the resources that it names sees it.
type Policy struct {
	*block.Resource

	// Depth is the number of calls that lead from the wrapper to the resource's module.
	Depth int
}

// Policies returns the wrappers' blocks that name the resource, from the innermost outwards. r may be nil.
func (r *Resource) Policies() []Policy {
	if r == nil || r.Managed == nil {
		return nil
	}
	return r.Managed.policies
}

func (r *Resource) add(p Policy, ignored block.Ignored) {
	m := r.Managed
	m.IgnoreChanges, m.IgnoreAllChanges = ignored.Entries, ignored.All
	if p.CreateBeforeDestroy.Value {
		m.CreateBeforeDestroy, m.CreateBeforeDestroySet = true, true
	}
	if p.PreventDestroy.Value {
		m.PreventDestroy = hcl.StaticExpr(cty.True, p.PreventDestroy.Range)
	}
	if p.Keep.Value {
		m.Destroy = hcl.StaticExpr(cty.False, p.Keep.Range)
	}
	for _, rule := range p.Postconditions {
		unknown := hcl.StaticExpr(cty.DynamicVal, rule.Condition.Range())
		written := &CheckRule{Condition: rule.Condition, ErrorMessage: rule.ErrorMessage, DeclRange: rule.DeclRange}
		r.Postconditions = append(r.Postconditions, &CheckRule{
			Condition: &WrapperRule{unknown, written, p.Depth}, ErrorMessage: unknown, DeclRange: rule.DeclRange,
		})
	}
	m.policies = append(m.policies, p)
}

// WrapperRule is the condition of a postcondition that a wrapper has added to a resource. As an expression it
// refers to nothing, so that OpenTofu does not look for the wrapper's variables in the resource's module.
type WrapperRule struct {
	hcl.Expression
	Written *CheckRule
	Depth   int // as in [Policy]
}

// ProtectedBy returns a paragraph on the wrapper that has set prevent_destroy = true, if one has.
func (m *ManagedResource) ProtectedBy() string {
	for _, p := range slices.Backward(m.policies) {
		if p.PreventDestroy.Value {
			return fmt.Sprintf("\n\nA wrapper sets prevent_destroy for it, at %s.", report.Place(p.PreventDestroy.Range))
		}
	}
	return ""
}

// IgnoredAt returns where to report an element of ignore_changes: in the wrapper, if one added it.
func (r *Resource) IgnoredAt(element hcl.Traversal) *hcl.Range {
	for _, p := range r.Policies() {
		if slices.ContainsFunc(p.IgnoreChanges, func(t hcl.Traversal) bool { return t.SourceRange() == element.SourceRange() }) {
			return element.SourceRange().Ptr()
		}
	}
	return &r.TypeRange
}
