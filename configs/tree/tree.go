// Package tree is a configuration as the commands that only read it see it:
// installed and resolved, but with no variable's value, provider or state.
//
// The patched OpenTofu gives each [Command] a [Host], which loads the modules:
//
//	root, diags := host.Load(nil)
//	vpc := root.Children["vpc"]  // module.vpc, with the variables that it inherits
package tree

import (
	"github.com/hashicorp/hcl/v2"

	"nigari/configs/inherit"
	"nigari/experiments"
)

// Module is the root module, or a module as one call loads it. Two calls of one
// folder give two of these.
type Module struct {
	*inherit.Module

	Path  []string // the names of the calls that lead to it
	Dir   string   // relative to the working directory
	Files []File   // in the order of merging: by name, and override files last
	Flags []experiments.Keyword

	// Source is the address that the module is installed from, in its normal form,
	// and empty for the root. Version is set for a module from a registry.
	Source  string
	Local   bool // Source is a path such as ../base
	Version string

	// PackageDir is the top folder of the downloaded package that holds the module.
	// It is empty if local calls alone lead to the module.
	PackageDir string

	// Providers holds the version constraint, which may be empty, of each provider that
	// the module itself declares or uses. A key is an address such as hashicorp/aws.
	Providers map[string]string

	// ProviderAliases are the configuration_aliases that callers must pass, as NAME.ALIAS.
	ProviderAliases []string

	// HandedAliases are, by the name of a call that inherits and has no providers argument, those that it passes to its base.
	HandedAliases map[string][]HandedAlias

	Children map[string]*Module // by the name of the call
}

// HandedAlias is one of a base's configuration_aliases that its wrapper hands on.
type HandedAlias struct {
	InBase, InWrapper string // as NAME.ALIAS
	Source            string // of the provider
}

// File is a configuration file. A .tf file that a .tofu file hides is not one.
type File struct {
	*hcl.File
	Name     string // as in ranges: with the module's Dir
	Override bool
}

// Sources returns the files of the module and all below it, by name.
func (m *Module) Sources() map[string]*hcl.File {
	sources := map[string]*hcl.File{}
	for queue := []*Module{m}; len(queue) > 0; queue = queue[1:] {
		for _, file := range queue[0].Files {
			sources[file.Name] = file.File
		}
		for _, child := range queue[0].Children {
			queue = append(queue, child)
		}
	}
	return sources
}
