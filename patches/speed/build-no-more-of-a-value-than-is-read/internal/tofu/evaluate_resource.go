// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"context"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/lang"
	"github.com/opentofu/opentofu/internal/plans"
	"github.com/opentofu/opentofu/internal/states"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// resourceValues holds a *resourceValue for each resourceKey, during one walk.
type resourceValues struct {
	sync.Map
}

// resourceKey is a resource in one instance of its module.
type resourceKey struct {
	module   string
	resource addrs.Resource
}

// resourceValue is the result of GetResource for one version of a resource's state and of its changes.
type resourceValue struct {
	mu       sync.Mutex
	versions [2]uint64
	val      cty.Value
}

// keptResource returns the value that GetResource gave, if nothing has changed since, and otherwise has it worked out.
// It returns false if there is something to report, since that names the reference. An ephemeral value is never kept.
func (d *evaluationStateData) keptResource(ctx context.Context, addr addrs.Resource, rng tfdiags.SourceRange) (cty.Value, bool) {
	values := slotOf[resourceValues](d.Evaluator.store)
	if d.source != nil || values == nil || d.Evaluator.Changes == nil || addr.Mode == addrs.EphemeralResourceMode {
		return cty.NilVal, false
	}
	entry, _ := values.LoadOrStore(resourceKey{d.ModulePath.String(), addr}, &resourceValue{})
	kept := entry.(*resourceValue)
	kept.mu.Lock()
	defer kept.mu.Unlock()

	// The versions are read first, so a write that the value may have missed ends them.
	abs := addr.Absolute(d.ModulePath)
	versions := [2]uint64{d.Evaluator.State.ResourceVersion(abs), d.Evaluator.Changes.ResourceVersion(abs)}
	if versions != kept.versions {
		val, ok := d.resourceFrom(ctx, &resourceSource{}, addr, rng)
		if !ok {
			return cty.NilVal, false
		}
		kept.versions, kept.val = versions, val
	}
	return kept.val, true
}

var _ lang.InstanceReader = (*evaluationStateData)(nil)

// ReadInstance runs GetResource on a resource that seems to have one instance alone. The others are written while
// an instance reads self, so the whole value would not last. It returns false unless the instance is plainly there.
func (d *evaluationStateData) ReadInstance(ctx context.Context, addr addrs.ResourceInstance, rng tfdiags.SourceRange) (cty.Value, bool) {
	module := d.Evaluator.Config.DescendentForInstance(d.ModulePath)
	if module == nil || d.Evaluator.Changes == nil || addr.Resource.Mode == addrs.EphemeralResourceMode {
		return cty.NilVal, false
	}
	config, key := module.Module.ResourceByAddr(addr.Resource), addr.Key
	_, counted := key.(addrs.IntKey)
	_, keyed := key.(addrs.StringKey)
	switch {
	case config != nil && counted && config.Count != nil:
		key = addrs.IntKey(0) // A higher index would cost a tuple of that length.
	case config == nil || !keyed || config.ForEach == nil:
		return cty.NilVal, false
	}

	abs := addr.Absolute(d.ModulePath)
	instance, change := d.Evaluator.State.ResourceInstance(abs), d.Evaluator.Changes.GetResourceInstanceChange(abs, states.CurrentGen)
	if instance == nil || change != nil && change.Action == plans.Delete {
		return cty.NilVal, false
	}
	source := &resourceSource{state: &states.Resource{Instances: map[addrs.InstanceKey]*states.ResourceInstance{key: instance}}}
	if change != nil {
		change.Addr.Resource.Key = key
		source.changes = append(source.changes, change)
	}
	all, ok := d.resourceFrom(ctx, source, addr.Resource, rng)
	switch {
	case !ok:
		return cty.NilVal, false
	case counted:
		return all.Index(cty.Zero), true
	}
	return all.GetAttr(key.Value().AsString()), true
}

// resourceSource is what GetResource sees in place of a resource's state and changes. The zero value stands for the real ones.
type resourceSource struct {
	state   *states.Resource
	changes []*plans.ResourceInstanceChangeSrc
}

func (d *evaluationStateData) resourceFrom(
	ctx context.Context, source *resourceSource, addr addrs.Resource, rng tfdiags.SourceRange,
) (cty.Value, bool) {
	from := *d
	from.source = source
	val, diags := from.GetResource(ctx, addr, rng)
	return val, len(diags) == 0
}

func (d *evaluationStateData) resourceState(addr addrs.Resource) *states.Resource {
	if d.source != nil && d.source.state != nil {
		return d.source.state
	}
	return d.Evaluator.State.Resource(addr.Absolute(d.ModulePath))
}

// resourceChanges leaves out those in the module's other instances, which GetResource would copy and not look at.
func (d *evaluationStateData) resourceChanges(addr addrs.Resource) []*plans.ResourceInstanceChangeSrc {
	if d.source != nil && d.source.state != nil {
		return d.source.changes
	}
	return d.Evaluator.Changes.GetChangesForAbsResource(addr.Absolute(d.ModulePath))
}
