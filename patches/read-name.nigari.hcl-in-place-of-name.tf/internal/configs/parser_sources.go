// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"maps"
	"slices"
	"strings"

	"nigari/configs/twin"

	"github.com/hashicorp/hcl/v2"

	"github.com/opentofu/opentofu/internal/addrs"
)

// Only Nigari reads files with these endings, which are called sources. Each hides the files that have its
// name and the usual endings. One of those is its twin: the plain HCL that "tofu expand -beside" writes for it.
const (
	sourceExt     = ".nigari.hcl"
	testSourceExt = ".nigaritest.hcl"
)

// sourceFileExt returns the ending of a source, or "" for any other file.
func sourceFileExt(path string) string {
	for _, ext := range []string{sourceExt, testSourceExt} {
		if strings.HasSuffix(path, ext) {
			return ext
		}
	}
	return ""
}

// withoutTwins puts each source in the place of the files that it hides. Override files are
// merged in the order of their names, and that must be the same for a source and its twin.
func withoutTwins(paths []string) []string {
	if !slices.ContainsFunc(paths, twin.IsSource) {
		return paths
	}
	kept := slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return !twin.IsSource(path) && slices.Contains(paths, twin.SourceFor(path))
	})
	slices.SortStableFunc(kept, func(a, b string) int { return strings.Compare(twin.Of(a), twin.Of(b)) })
	return kept
}

// explainLeftoverTwins adds to the errors that come from reading a twin whose source is gone.
func explainLeftoverTwins(dir string, diags hcl.Diagnostics) {
	twin.ExplainLeftovers(dir, diags)
}

// CheckTwins warns of each module whose twins are out of date, among this one and those that it reaches by local paths.
func (c *Config) CheckTwins() hcl.Diagnostics {
	folders := map[string]bool{}
	for queue := []*Config{c}; len(queue) > 0; queue = queue[1:] {
		folders[queue[0].Module.SourceDir] = true
		for _, child := range queue[0].Children {
			if _, local := child.SourceAddr.(addrs.ModuleSourceLocal); local {
				queue = append(queue, child)
			}
		}
	}
	var diags hcl.Diagnostics
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		diags = diags.Extend(twin.Stale(folder))
	}
	return diags
}
