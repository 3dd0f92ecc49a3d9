// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"slices"
	"strings"
)

// Only Nigari reads files with these endings. Each hides the files that have its name and the
// usual endings, one of which is its twin: the plain HCL that "tofu expand -beside" writes for it.
const (
	sourceExt     = ".nigari.hcl"
	testSourceExt = ".nigaritest.hcl"
)

// sourceFor has the ending of the file that hides one with each ending of OpenTofu's.
var sourceFor = map[string]string{tfExt: sourceExt, tofuExt: sourceExt, tfTestExt: testSourceExt, tofuTestExt: testSourceExt}

// sourceFileExt returns the ending of a file that only Nigari reads, or "" for any other.
func sourceFileExt(path string) string {
	for _, ext := range []string{sourceExt, testSourceExt} {
		if strings.HasSuffix(path, ext) {
			return ext
		}
	}
	return ""
}

// withoutTwins puts each file that only Nigari reads in the place of those that it hides. Override
// files are merged in the order of their names, and that must be the same for a source and its twin.
func withoutTwins(paths []string) []string {
	isSource := func(path string) bool { return sourceFileExt(path) != "" }
	if !slices.ContainsFunc(paths, isSource) {
		return paths
	}
	kept := slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		ext := fileExt(path)
		return sourceFor[ext] != "" && slices.Contains(paths, strings.TrimSuffix(path, ext)+sourceFor[ext])
	})
	twinName := strings.NewReplacer(sourceExt, tfExt, testSourceExt, tfTestExt).Replace
	slices.SortStableFunc(kept, func(a, b string) int { return strings.Compare(twinName(a), twinName(b)) })
	return kept
}
