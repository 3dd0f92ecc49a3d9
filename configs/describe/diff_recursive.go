package describe

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/internal/contents"
	"nigari/configs/report"
	"nigari/configs/tree"
	"nigari/internal/sorted"
)

// compareFolders compares each module in or below the working directory with the
// one in the same place below the earlier folder. It also returns the names that -name can pick.
func compareFolders(host tree.Host, o options) (*comparison, []string, hcl.Diagnostics) {
	earlierTop := *o.diff
	later, diags := modulesIn(host, ".", earlierTop)
	earlier, moreDiags := modulesIn(host, earlierTop, ".")
	if diags = diags.Extend(moreDiags); diags.HasErrors() {
		return nil, nil, diags
	}
	if len(contents.Union(earlier, later)) == len(earlier)+len(later) {
		return nil, nil, hcl.Diagnostics{nothingInCommon(earlierTop, earlier, later)}
	}
	var pairs []*modulePair
	var running sync.WaitGroup
	turns := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, folder := range contents.Union(earlier, later) {
		// Only one goroutine can load, which is the smaller part of the work.
		p := &modulePair{folder: folder}
		var before, after *tree.Module
		if later[folder] {
			after, p.diags = host.OpenCalled(folder, nil)
		}
		if earlier[folder] {
			before, p.earlierDiags = host.OpenCalled(filepath.Join(earlierTop, folder), nil)
		}
		if pairs = append(pairs, p); !p.diags.HasErrors() && !p.earlierDiags.HasErrors() {
			turns <- struct{}{}
			running.Go(func() {
				p.compare(host, before, after, o.names)
				<-turns
			})
		}
	}
	running.Wait()
	keepInnermostBlocks(pairs)

	all := &comparison{FormatVersion: formatVersion, Changes: []change{}}
	var names []string
	var earlierDiags hcl.Diagnostics
	for _, p := range pairs {
		all.include(&p.result, filepath.ToSlash(p.folder))
		names, diags, earlierDiags = append(names, p.names...), diags.Extend(p.diags), earlierDiags.Extend(p.earlierDiags)
	}
	// Both sides get the same error for a package that cannot be downloaded.
	diags = report.Cap(diags)
	earlierDiags = slices.DeleteFunc(earlierDiags, func(earlier *hcl.Diagnostic) bool {
		return slices.ContainsFunc(diags, func(later *hcl.Diagnostic) bool { return later.Error() == earlier.Error() })
	})
	if earlierDiags.HasErrors() {
		diags = diags.Extend(inEarlierFolder(report.Cap(earlierDiags), earlierTop))
	}
	all.sort()
	return all, names, diags
}

// nothingInCommon is the error for two sides that have no folder of a module in common, which would pass as a release that destroys nothing.
func nothingInCommon(earlierTop string, earlier, later map[string]bool) *hcl.Diagnostic {
	example := func(folders map[string]bool) string { return filepath.ToSlash(sorted.Keys(folders)[0]) }
	fix := "Give -diff the folder of the earlier release that matches the working directory."
	for _, folder := range sorted.Keys(earlier) {
		if above := filepath.Dir(folder); above != "." && later[filepath.Base(folder)] {
			fix = fmt.Sprintf("Give -diff the folder that matches the working directory, which seems to be %s.", filepath.Join(earlierTop, above))
			break
		}
	}
	return &hcl.Diagnostic{Severity: hcl.DiagError, Summary: "No module is on both sides", Detail: fmt.Sprintf(
		"Nothing was compared. -recursive pairs the modules that have the same path below the working directory and below %s, "+
			"and none do: the first has modules such as %q, and the second has modules such as %q.\n\n"+
			"%s If every module has a new path, compare each with its earlier folder, without -recursive.",
		earlierTop, example(later), example(earlier), fix)}
}

// modulePair is the comparison of the modules in one folder of the two sides.
type modulePair struct {
	folder              string
	result              comparison
	names               []string // those that -name can pick
	diags, earlierDiags hcl.Diagnostics

	// movesBelow holds, by the index of a change, the moved blocks in called modules that would replace the one it suggests.
	movesBelow map[int][]placedMove
}

// compare takes nil for a module that one side lacks.
func (p *modulePair) compare(host tree.Host, earlier, later *tree.Module, picked patterns) {
	var before, after *Interface
	if later != nil {
		after, p.diags = wholeInterface(later, host, nil, true)
	}
	if earlier != nil {
		before, p.earlierDiags = wholeInterface(earlier, host, nil, true)
	}
	switch {
	case before != nil && after != nil:
		if len(picked) > 0 {
			p.names = comparedNames(before, after)
		}
		p.result, p.movesBelow = *compare(before, after, picked), map[int][]placedMove{}
		for i, each := range p.result.Changes {
			if each.Moved != nil {
				p.movesBelow[i] = sameMovesBelow(later, each.Moved)
			}
		}
	case len(picked) > 0:
	case later == nil:
		p.result.Changes = []change{{Impact: breaksCaller, Kind: "module", Name: contents.TopModule, Change: "removed"}}
	case earlier == nil:
		p.result.Changes = []change{{Impact: offered, Kind: "module", Name: contents.TopModule, Change: "added"}}
	}
}

func (c *comparison) include(one *comparison, folder string) {
	for _, each := range one.Changes {
		each.Folder = folder
		c.Changes = append(c.Changes, each)
	}
	for _, gap := range one.NotCompared {
		c.NotCompared = append(c.NotCompared, folder+": "+gap)
	}
}

// modulesIn returns the folders of the modules in or below top, relative to it. It leaves out
// the other side of the comparison, if that lies inside, and the copies that "tofu expand" makes.
func modulesIn(host tree.Host, top, otherSide string) (map[string]bool, hcl.Diagnostics) {
	found, diags := host.Find(top)
	if diags.HasErrors() {
		return nil, diags
	}
	inside, _ := filepath.Rel(realPath(top), realPath(otherSide))
	folders := map[string]bool{}
	for _, dir := range found {
		folder, _ := filepath.Rel(top, dir)
		isOtherSide := inside != "." && strings.HasPrefix(folder+string(filepath.Separator), inside+string(filepath.Separator))
		if !isOtherSide && !slices.Contains(strings.Split(filepath.ToSlash(folder), "/"), "expanded_modules") {
			folders[folder] = true
		}
	}
	if len(folders) == 0 {
		return nil, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "No configuration files", Detail: fmt.Sprintf(
			"There is no module in or below %s. Run this command at the top of the modules, and give -diff the same folder of the earlier release.", top)}}
	}
	return folders, nil
}

// realPath is empty for a folder that does not exist.
func realPath(dir string) string {
	absolute, _ := filepath.Abs(dir)
	real, _ := filepath.EvalSymlinks(absolute)
	return real
}
