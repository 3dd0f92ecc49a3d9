// SPDX-License-Identifier: MPL-2.0

package configs

import (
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
)

// ModuleFinder returns the directory and version of a called module. A request
// lacks the source or version if that depends on a variable. For an empty
// directory, an empty module stands in.
type ModuleFinder func(*ModuleRequest) (string, *version.Version, hcl.Diagnostics)

// LoadUnevaluated loads a module tree and resolves its inheritance without any
// variable's value. The result is fit only for reading interfaces.
func (p *Parser) LoadUnevaluated(ctx context.Context, rootDir string, find ModuleFinder) (*Config, hcl.Diagnostics) {
	root, diags := p.loadUnevaluated(ctx, rootDir, moduleCaller{})
	if diags.HasErrors() {
		return nil, diags
	}
	cfg := &Config{Module: root}
	cfg.Root = cfg
	children, moreDiags := buildChildModules(ctx, cfg, ModuleWalkerFunc(func(ctx context.Context, req *ModuleRequest) (*Module, *version.Version, hcl.Diagnostics) {
		dir, installed, diags := find(req)
		if diags.HasErrors() {
			return nil, nil, diags
		}
		if dir == "" {
			return NewEmptyConfig().Module, nil, nil
		}
		mod, diags := p.loadUnevaluated(ctx, dir, req.Call.caller)
		return mod, installed, diags
	}))
	cfg.Children = children
	return cfg, diags.Extend(moreDiags)
}

func (p *Parser) loadUnevaluated(ctx context.Context, dir string, caller moduleCaller) (*Module, hcl.Diagnostics) {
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
	noValues := StaticModuleCall{rootPath: dir, vars: func(*Variable) (cty.Value, hcl.Diagnostics) {
		return cty.DynamicVal, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "No value for variable"}}
	}}
	for _, mc := range mod.ModuleCalls {
		_ = mc.decodeStaticFields(ctx, NewStaticEvaluator(mod, noValues))
	}
	if mod.Inheritance == nil {
		for _, file := range slices.Concat(primary, override) {
			mod.Interface().Blocks = append(mod.Interface().Blocks, file.Nigari.blocks...)
		}
	}
	return mod, diags
}

// Tree describes the result of LoadUnevaluated for nigari/configs/tree. It
// refuses the calls that "tofu validate" would refuse for their arguments.
func (p *Parser) Tree(c *Config, source func(addrs.Module) string) (*tree.Module, hcl.Diagnostics) {
	m := &tree.Module{Module: c.Module.Interface(), Path: c.Path, Dir: c.Module.SourceDir, Children: map[string]*tree.Module{}}
	if !c.Path.IsRoot() {
		m.Source = source(c.Path)
		m.Local = strings.HasPrefix(m.Source, "./") || strings.HasPrefix(m.Source, "../")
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
		child, childDiags := p.Tree(c.Children[name], source)
		m.Children[name], diags = child, diags.Extend(callDiags).Extend(childDiags)
	}
	return m, diags
}
