// SPDX-License-Identifier: MPL-2.0

package refactoring

import (
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/moves"
	"nigari/configs/report"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/states"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// CheckOptionAddresses refuses each address of -target, -exclude and -replace that leaves out a wrapper's call.
// An address that the state holds is a real one: a plan that adopts an object must target its old address too.
func CheckOptionAddresses(cfg *configs.Config, state *states.State, targets, excludes []addrs.Targetable, replace []addrs.AbsResourceInstance) tfdiags.Diagnostics {
	if len(targets)+len(excludes)+len(replace) == 0 || !cfg.HasWrapper() {
		return nil
	}
	held := sync.OnceValue(func() []addrs.AbsResourceInstance { return resourceInstances(state) })
	var diags hcl.Diagnostics
	check := func(option string, addr addrs.Targetable) {
		switch short := shortened(cfg, option, addr); {
		case short == nil:
		case !slices.ContainsFunc(held(), func(object addrs.AbsResourceInstance) bool { return addr.TargetContains(object) }):
			diags = append(diags, short.Error())
		case option == "-replace":
			diags = append(diags, short.NotReplaced())
		}
	}
	for _, addr := range targets {
		check("-target", addr)
	}
	for _, addr := range excludes {
		check("-exclude", addr)
	}
	for _, addr := range replace {
		check("-replace", addr)
	}
	return tfdiags.Diagnostics{}.Append(report.Cap(diags))
}

// CheckImportBlocks refuses each import block whose address leaves out a wrapper's call.
func CheckImportBlocks(cfg *configs.Config) tfdiags.Diagnostics {
	if len(cfg.Module.Import) == 0 || !cfg.HasWrapper() {
		return nil
	}
	var diags hcl.Diagnostics
	for _, block := range cfg.Module.Import {
		to := block.StaticTo.Resource.Instance(addrs.NoKey).Absolute(block.StaticTo.Module.UnkeyedInstanceShim())
		if block.ResolvedTo != nil {
			to = *block.ResolvedTo
		}
		if short := shortened(cfg, "this import block", to); short != nil {
			short.KeysLeftOut, short.Subject = block.ResolvedTo == nil, block.To.Range().Ptr()
			diags = append(diags, short.Error())
		}
	}
	return tfdiags.Diagnostics{}.Append(report.Cap(diags))
}

// CheckImportAddress does the same for the argument of tofu import. It returns nil for any other address.
func CheckImportAddress(cfg *configs.Config, addr addrs.AbsResourceInstance) *hcl.Diagnostic {
	if short := shortened(cfg, "tofu import", addr); short != nil {
		return short.Error()
	}
	return nil
}

// CheckOverrides does the same for the targets of the override blocks that hold for a test's run.
func CheckOverrides(cfg *configs.Config, run *configs.TestRun, file *configs.TestFile) hcl.Diagnostics {
	resources := slices.Concat(file.OverrideResources, run.OverrideResources)
	modules := slices.Concat(file.OverrideModules, run.OverrideModules)
	if len(resources)+len(modules) == 0 || !cfg.HasWrapper() {
		return nil
	}
	var diags hcl.Diagnostics
	check := func(target hcl.Traversal, addr addrs.Targetable) {
		if short := shortened(cfg, "this target", addr); short != nil {
			short.TakesNoKeys, short.Subject = true, target.SourceRange().Ptr()
			diags = append(diags, short.Error())
		}
	}
	for _, o := range resources {
		check(o.Target, o.TargetParsed.Absolute(o.TargetParsed.Module.UnkeyedInstanceShim()))
	}
	for _, o := range modules {
		check(o.Target, o.TargetParsed.UnkeyedInstanceShim())
	}
	return report.Cap(diags)
}

// shortened returns nil unless the address names something only with calls that inherit put in.
func shortened(cfg *configs.Config, use string, addr addrs.Targetable) *moves.Shortened {
	short := &moves.Shortened{Use: use}
	var root moves.Site
	switch addr := addr.(type) {
	case addrs.ModuleInstance:
		short.Steps, root = pathOf(addr), moduleSite{site{cfg: cfg}}
	case addrs.AbsResource:
		short.Steps, short.Resource, root = pathOf(addr.Module), addr.Resource.String(), site{cfg, addr.Resource}
	case addrs.AbsResourceInstance:
		short.Steps, short.Resource, root = pathOf(addr.Module), addr.Resource.String(), site{cfg, addr.Resource.Resource}
	}
	if root == nil || !short.Complete(root) {
		return nil
	}
	return short
}

// moduleSite is the site for the address of a module, which names something wherever its path ends.
type moduleSite struct{ site }

func (s moduleSite) Child(call string) moves.Site {
	if child := s.cfg.Children[call]; child != nil {
		return moduleSite{site{cfg: child}}
	}
	return nil
}

func (moduleSite) Declares() bool { return true }
