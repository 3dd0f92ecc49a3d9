// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"nigari/configs/tree"
	"nigari/experiments"

	version "github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/getproviders"
)

// FoundModule says where the files of a called module are.
type FoundModule struct {
	Dir        string // if this is empty, an empty module stands in
	PackageDir string // the top of its package, unless the call's source is a local path
	Source     string
	Version    *version.Version
}

// ModuleFinder finds the module that a call asks for. A request lacks the source or
// version if that depends on a variable without a value.
type ModuleFinder func(*ModuleRequest) (FoundModule, hcl.Diagnostics)

// UnevaluatedOptions say how LoadUnevaluated treats the top module.
type UnevaluatedOptions struct {
	// WithDefaults lets the sources and versions of calls read its variables' defaults.
	WithDefaults bool

	// Called resolves it as a module that another calls, and not as a root.
	Called bool
}

// LoadUnevaluated loads a module tree and resolves its inheritance without any
// variable's value. The result is fit only for reading interfaces.
func (p *Parser) LoadUnevaluated(ctx context.Context, rootDir string, find ModuleFinder, options UnevaluatedOptions) (*Config, hcl.Diagnostics) {
	root, diags := p.loadUnevaluated(ctx, rootDir, moduleCaller{}, func(v *Variable) (cty.Value, hcl.Diagnostics) {
		if options.WithDefaults && !v.Required() {
			return v.Default, nil
		}
		return noValue(v)
	})
	if diags.HasErrors() {
		return nil, diags
	}
	cfg := &Config{Module: root}
	cfg.Root = cfg
	if options.Called {
		cfg.Parent, cfg.Path = NewEmptyConfig(), addrs.Module{"called"}
		cfg.Parent.Module.ModuleCalls = map[string]*ModuleCall{"called": {Name: "called"}}
		cfg.Parent.Module.SourceDir = "(caller)" // An empty one would stand for the working directory, which may hold a base.
	}
	children, moreDiags := buildChildModules(ctx, cfg, ModuleWalkerFunc(func(ctx context.Context, req *ModuleRequest) (*Module, *version.Version, hcl.Diagnostics) {
		fromTop := *req
		fromTop.Path = req.Path[len(cfg.Path):]
		found, diags := find(&fromTop)
		if diags.HasErrors() {
			return nil, nil, diags
		}
		if found.Dir == "" {
			return NewEmptyConfig().Module, nil, nil
		}
		// Only a written argument can be evaluated before inheritance is resolved.
		values := noValue
		if call := req.Call.caller.call; options.WithDefaults && call.Inherits == nil && call.Arguments == nil {
			values = req.Call.vars
		}
		mod, diags := p.loadUnevaluated(ctx, found.Dir, req.Call.caller, values)
		return mod, found.Version, diags
	}))
	cfg.Children = children
	return cfg, diags.Extend(moreDiags)
}

func noValue(*Variable) (cty.Value, hcl.Diagnostics) {
	return cty.DynamicVal, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "No value for variable"}}
}

func (p *Parser) loadUnevaluated(ctx context.Context, dir string, caller moduleCaller, values StaticModuleVariables) (*Module, hcl.Diagnostics) {
	primaryPaths, overridePaths, _, diags := p.dirFiles(dir, "")
	if diags.HasErrors() {
		return nil, diags
	}
	primary, primaryDiags := p.loadFiles(primaryPaths, false)
	override, overrideDiags := p.loadFiles(overridePaths, true)
	mod, modDiags := NewModuleUneval(primary, override, dir, SelectiveLoadAll)
	diags = slices.Concat(diags, primaryDiags, overrideDiags, mod.prepareInherits(caller, primary, override, modDiags.Extend(mod.decodeArguments())))
	if diags = finalizeModuleLoadDiagnostics(mod.allowCrossReferences(diags)); diags.HasErrors() {
		return nil, diags
	}
	for _, mc := range mod.ModuleCalls {
		_ = mc.decodeStaticFields(ctx, NewStaticEvaluator(mod, StaticModuleCall{rootPath: dir, vars: values}))
	}
	if mod.Inheritance == nil {
		for _, file := range slices.Concat(primary, override) {
			mod.Interface().Blocks = append(mod.Interface().Blocks, file.Nigari.blocks...)
		}
	}
	return mod, diags
}

// LoadTree is LoadUnevaluated for nigari/configs/tree. It also refuses the calls
// that "tofu validate" would refuse for the names of their arguments.
func (p *Parser) LoadTree(ctx context.Context, rootDir string, find ModuleFinder, options UnevaluatedOptions) (*tree.Module, hcl.Diagnostics) {
	found := map[string]FoundModule{}
	cfg, diags := p.LoadUnevaluated(ctx, rootDir, func(req *ModuleRequest) (module FoundModule, diags hcl.Diagnostics) {
		module, diags = find(req)
		module.PackageDir = cmp.Or(module.PackageDir, found[req.Path.Parent().String()].PackageDir)
		found[req.Path.String()] = module
		return module, diags
	}, options)
	if diags.HasErrors() {
		return nil, diags
	}
	return p.tree(cfg, found)
}

// handedAliases returns what inheritProviderAliases has added to the module's calls.
func (m *Module) handedAliases() map[string][]tree.HandedAlias {
	handed := map[string][]tree.HandedAlias{}
	for name, mc := range m.ModuleCalls {
		if !mc.handsOnAliases() {
			continue
		}
		for _, passed := range mc.Providers {
			required := m.ProviderRequirements.RequiredProviders[passed.InParent.Name]
			alias := tree.HandedAlias{InBase: passed.InChild.String(), InWrapper: passed.InParent.String(), Source: required.Source}
			if alias.Source == "" {
				alias.Source = required.Type.ForDisplay()
			}
			handed[name] = append(handed[name], alias)
		}
	}
	return handed
}

// tree takes where each module was found, by its address.
func (p *Parser) tree(c *Config, found map[string]FoundModule) (*tree.Module, hcl.Diagnostics) {
	path := c.Path[len(c.Root.Path):]
	where := found[path.String()]
	m := &tree.Module{
		Module: c.Module.Interface(), Path: path, Dir: c.Module.SourceDir, PackageDir: where.PackageDir,
		Source: where.Source, Local: strings.HasPrefix(where.Source, "./") || strings.HasPrefix(where.Source, "../"),
		Providers: map[string]string{}, Children: map[string]*tree.Module{},
	}
	required, _ := c.ProviderRequirementsShallow() // "tofu init" reports a constraint that it cannot read.
	for provider, constraints := range required {
		if !provider.IsZero() && !provider.IsBuiltIn() {
			m.Providers[provider.ForDisplay()] = getproviders.VersionConstraintsString(constraints)
		}
	}
	if c.Version != nil {
		m.Version = c.Version.String()
	}
	for _, flag := range slices.Sorted(maps.Keys(c.Module.ActiveExperiments)) {
		m.Flags = append(m.Flags, experiments.Keyword(flag))
	}
	for _, provider := range c.Module.ProviderRequirements.RequiredProviders {
		for _, alias := range provider.Aliases {
			m.ProviderAliases = append(m.ProviderAliases, alias.StringCompact())
		}
	}
	slices.Sort(m.ProviderAliases)
	m.HandedAliases = c.Module.handedAliases()
	primary, override, _, diags := p.dirFiles(m.Dir, "")
	for i, name := range slices.Concat(primary, override) {
		m.Files = append(m.Files, tree.File{File: p.Sources()[name], Name: name, Override: i >= len(primary)})
	}

	for _, name := range slices.Sorted(maps.Keys(c.Children)) {
		schema := &hcl.BodySchema{}
		for _, variable := range slices.Sorted(maps.Keys(c.Children[name].Module.Variables)) {
			schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: variable, Required: c.Children[name].Module.Variables[variable].Required()})
		}
		_, callDiags := c.Module.ModuleCalls[name].Config.Content(schema)
		child, childDiags := p.tree(c.Children[name], found)
		m.Children[name], diags = child, diags.Extend(callDiags).Extend(childDiags)
	}
	return m, diags
}
