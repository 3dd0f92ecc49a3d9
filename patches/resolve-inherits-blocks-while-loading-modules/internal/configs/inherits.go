// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"nigari/configs/block"
	"nigari/configs/inherit"
	"nigari/configs/report"
	"nigari/experiments"

	"github.com/hashicorp/hcl/v2"

	"github.com/opentofu/opentofu/internal/addrs"
)

// Inheritance is what a module keeps for resolving inherits blocks, which nigari/configs/inherit does.
// Only a module with flags has one, or a module that is called by such a module.
type Inheritance struct {
	// Interface is the module as that package sees it.
	Interface *inherit.Module

	// Handovers are the moved blocks that give a wrapper's own name to its base.
	Handovers []*Moved

	bases map[*inherit.Call]*Module

	// broken is true after an error in the module's inherits blocks. Its children are then not loaded.
	broken bool

	// loading is true once the module has begun to load its children. From then on, an
	// inherited variable can be read, since its base can be loaded on demand.
	loading bool

	// undecoded holds the errors in inherits blocks until the bases are loaded,
	// and can tell which values on those lines are secrets.
	undecoded hcl.Diagnostics

	evaluating map[string]bool // the variables that static evaluation is inside of
}

// moduleCaller is the module block that a module is being loaded for.
type moduleCaller struct {
	config *Config
	call   *ModuleCall
}

// calledBy tells the module that s will load who calls it.
func (s StaticModuleCall) calledBy(config *Config, call *ModuleCall) StaticModuleCall {
	s.caller = moduleCaller{config, call}
	return s
}

// InheritingCalls returns the module's calls that have an inherits block.
func (m *Module) InheritingCalls() []*inherit.Call {
	if m == nil || m.Inheritance == nil {
		return nil
	}
	return m.Inheritance.Interface.Calls
}

// prepareInherits decodes the module's inherits blocks. If the module is a base, it also gives its
// wrapper the module's variables and outputs. Static evaluation needs both, so this runs before that.
// It returns earlier, the diagnostics of merging the module's files, with its own added.
func (m *Module) prepareInherits(caller moduleCaller, primary, override []*File, earlier hcl.Diagnostics) hcl.Diagnostics {
	isBase := caller.call != nil && caller.call.Inherits != nil
	diags := m.checkLoop(caller)
	if len(m.ModuleCalls) > 0 { // Any of them may turn out to be a wrapper.
		for _, file := range slices.Concat(primary, override) {
			m.blocks = append(m.blocks, file.Nigari.blocks...)
		}
	}
	if !m.Enables(experiments.ModuleInherits) {
		for _, name := range slices.Sorted(maps.Keys(m.ModuleCalls)) {
			diags = diags.Extend(block.Refuse(m.ModuleCalls[name].Config))
		}
	}
	if len(m.ActiveExperiments) == 0 && !isBase && len(diags) == 0 {
		return earlier
	}

	view := m.Interface()
	for _, file := range slices.Concat(primary, override) {
		view.Blocks = append(view.Blocks, file.Nigari.blocks...)
	}
	if isBase {
		caller.call.Inherits.Base = view
		caller.config.Module.Inheritance.bases[caller.call.Inherits] = m
	}
	if m.Enables(experiments.ModuleInherits) {
		inherit.ExplainOverrides(earlier)
		diags = diags.Extend(m.decodeInherits())
	}
	view.RecordSecrets(&Secrets)
	if caller.call == nil {
		view.RecordRoot(&Secrets)
	}
	if m.Inheritance.broken = diags.HasErrors(); m.Inheritance.broken || earlier.HasErrors() {
		diags, m.Inheritance.undecoded = m.Inheritance.undecoded.Extend(diags), nil
	}
	return earlier.Extend(report.Cap(diags))
}

func (m *Module) decodeInherits() hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, name := range slices.Sorted(maps.Keys(m.ModuleCalls)) {
		mc := m.ModuleCalls[name]
		call, moreDiags := inherit.DecodeCall(name, mc.Config)
		if call == nil {
			diags = diags.Extend(moreDiags)
			continue
		}
		call.Repeated, call.Counted = mc.Count != nil || mc.ForEach != nil, mc.Count != nil
		call.Switched = mc.Enabled != nil
		mc.Inherits, mc.Config = call, call.Body()
		m.Interface().AddCall(call)
		m.Inheritance.undecoded = m.Inheritance.undecoded.Extend(moreDiags)
	}
	m.setHandoversAside()
	return diags.Extend(m.Interface().CheckCycles())
}

// setHandoversAside takes out the moved blocks from a resource or call of the
// wrapper's own to its base's of the same name. OpenTofu would refuse them, since
// what they move is still declared. Adoption carries them out.
func (m *Module) setHandoversAside() {
	m.Moved = slices.DeleteFunc(m.Moved, func(mv *Moved) bool {
		if mv.From == nil || mv.To == nil {
			return false
		}
		from := mv.From.String()
		call := m.ModuleCalls[strings.TrimPrefix(from, "module.")]
		declared := m.ManagedResources[from] != nil || (call != nil && call.Inherits == nil)
		isHandover := declared && slices.ContainsFunc(m.InheritingCalls(), func(c *inherit.Call) bool { return c.Holds(mv.To.String(), from) })
		if isHandover {
			m.Inheritance.Handovers = append(m.Inheritance.Handovers, mv)
		}
		return isHandover
	})
}

// checkLoop refuses a wrapper that inherits from itself, directly or through other wrappers.
func (m *Module) checkLoop(caller moduleCaller) hcl.Diagnostics {
	identify := func(module *Module, source addrs.ModuleSource) string {
		if source != nil && moduleSourceAddrEntersNewPackage(source) {
			return source.String()
		}
		return filepath.ToSlash(filepath.Clean(module.SourceDir))
	}
	var calls []inherit.Descent
	for callee := m; caller.call != nil; {
		from, call := caller.config, caller.call
		calls = append(calls, inherit.Descent{
			From: identify(from.Module, from.SourceAddr), To: identify(callee, call.SourceAddr),
			Name: call.Name, Range: call.DeclRange, Inherits: call.Inherits != nil,
			Variable: call.Source != nil && len(call.Source.Variables()) > 0,
		})
		if callee, caller = from.Module, (moduleCaller{}); !from.actsAsRoot() {
			caller = moduleCaller{from.Parent, from.Parent.Module.ModuleCalls[from.Path[len(from.Path)-1]]}
		}
	}
	slices.Reverse(calls)
	return inherit.CheckLoop(calls)
}

// earlyProviderConfigs returns the providers whose for_each is evaluated as the
// module is read. A wrapper's wait until it has its inherited variables.
func (m *Module) earlyProviderConfigs() map[string]*Provider {
	if len(m.InheritingCalls()) > 0 {
		return nil
	}
	return m.ProviderConfigs
}

// loadEach calls load once for each name, in order, unless a base's static
// evaluation needs a variable that a later call provides.
func (m *Module) loadEach(names []string, load func(name string)) {
	if m.Inheritance != nil {
		if m.Inheritance.broken {
			return // Whatever the children reported would follow from that.
		}
		m.Inheritance.loading = true
	}
	started := map[string]bool{}
	once := func(name string) {
		if !started[name] {
			started[name] = true
			load(name)
		}
	}
	for _, call := range m.InheritingCalls() {
		call.LoadBase = func() { once(call.Name) }
	}
	for _, name := range names {
		once(name)
	}
}

// actsAsRoot is also true of the module of a test's run block, which is loaded
// as a child and becomes a root afterwards.
func (c *Config) actsAsRoot() bool {
	if c.Parent == nil {
		return true
	}
	call := c.Parent.Module.ModuleCalls[c.Path[len(c.Path)-1]]
	return call == nil || call.DeclRange != c.CallRange
}
