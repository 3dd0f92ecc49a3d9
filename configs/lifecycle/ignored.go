package lifecycle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/block"
	"nigari/configs/internal/traverse"
	"nigari/configs/report"
)

// resolveIgnored works out the ignore_changes of each resource that a layer's blocks name. All their
// track_changes act on what the layers below ignore, and then all their ignore_changes add to the result.
func (m *Module) resolveIgnored(blocks []*block.Resource) hcl.Diagnostics {
	result := map[string]block.Ignored{}
	each := func(change func(*block.Resource, *block.Match, *block.Ignored)) {
		for _, r := range blocks {
			for i, match := range r.Matches {
				ignored, seen := result[match.String()]
				if !seen {
					ignored = m.ignoredBelow(match)
				}
				change(r, &r.Matches[i], &ignored)
				result[match.String()] = ignored
			}
		}
	}
	each(func(r *block.Resource, match *block.Match, ignored *block.Ignored) {
		below := m.ignoredBelow(*match)
		isTracked := func(entry hcl.Traversal) bool { return r.TrackAll.Value || Has(r.TrackChanges, entry) }
		match.Tracked = r.TrackAll.Value && below.All || slices.ContainsFunc(below.Entries, isTracked)
		ignored.Entries, ignored.All = slices.DeleteFunc(slices.Clone(ignored.Entries), isTracked), ignored.All && !r.TrackAll.Value
	})
	each(func(r *block.Resource, _ *block.Match, ignored *block.Ignored) {
		ignored.Entries, ignored.All = slices.Concat(ignored.Entries, r.IgnoreChanges), ignored.All || r.IgnoreAll
	})
	each(func(_ *block.Resource, match *block.Match, ignored *block.Ignored) { match.Ignored = *ignored })

	var diags hcl.Diagnostics
	for _, r := range blocks {
		if r.IgnoresNothing != nil {
			diags = diags.Append(report.Warning(*r.IgnoresNothing, "Empty ignore_changes has no effect",
				"A wrapper's ignore_changes adds to the list of the layers below, and does not replace it. "+
					"To take entries out of that list, name them in track_changes, or write track_changes = all. Otherwise remove this argument."))
		}
		if r.TracksNothing != nil {
			diags = diags.Append(report.Warning(*r.TracksNothing, "Empty track_changes has no effect",
				"track_changes takes entries out of the ignore_changes of the layers below, and this list names none. "+
					"Name them, or write track_changes = all. Otherwise remove this argument."))
		}
		if r.TrackAll.Value && !slices.ContainsFunc(r.Matches, func(match block.Match) bool { return match.Tracked }) {
			diags = diags.Append(report.Error(r.TrackAll.Range, "Change is not ignored below", fmt.Sprintf(
				"The layers below ignore no changes of %s, so all are tracked already. Remove this argument.", r.Label())))
		}
		for _, entry := range r.TrackChanges {
			diags = diags.Extend(m.checkTracked(r, entry))
		}
	}
	return diags
}

func (m *Module) ignoredBelow(match block.Match) block.Ignored {
	for _, call := range match.Calls {
		m = m.Children[call]
	}
	return m.Ignored[match.Name]
}

// checkTracked reports an entry of track_changes that is still ignored in the end, or that no resource of the block has ignored.
func (m *Module) checkTracked(r *block.Resource, entry hcl.Traversal) hcl.Diagnostics {
	problem := func(summary, format string, args ...any) hcl.Diagnostics {
		return hcl.Diagnostics{report.Error(entry.SourceRange(), summary, fmt.Sprintf(format, args...))}
	}
	path, wasIgnored := block.AttributePath(entry), false
	var others []string
	for _, match := range r.Matches {
		below := m.ignoredBelow(match)
		wider := slices.IndexFunc(match.Ignored.Entries, func(other hcl.Traversal) bool { return covers(other, entry) })
		switch {
		case match.Ignored.All && below.All:
			return problem("Change is still ignored", "%s has ignore_changes = all, from which %s alone cannot be taken out. "+
				"Write track_changes = all, and list in ignore_changes what is to stay ignored.", match, path)
		case match.Ignored.All:
			return problem("Change is still ignored", "This layer also has ignore_changes = all for %s. Remove one of the two.", match)
		case wider >= 0 && (!Has(below.Entries, match.Ignored.Entries[wider]) || covers(entry, match.Ignored.Entries[wider])):
			return problem("Change is still ignored", "This layer also ignores %s of %s, at %s. Remove one of the two.",
				path, match, report.Place(match.Ignored.Entries[wider].SourceRange()))
		case wider >= 0:
			whole := match.Ignored.Entries[wider]
			return problem("Change is still ignored", "%s ignores all of %s, at %s, from which %s alone cannot be taken out. "+
				"Put %[2]s in track_changes, and list in ignore_changes the parts that are to stay ignored.",
				match, block.AttributePath(whole), report.Place(whole.SourceRange()), path)
		}
		wasIgnored = wasIgnored || Has(below.Entries, entry)
		for _, other := range below.Entries {
			others = append(others, block.AttributePath(other))
		}
	}
	switch {
	case wasIgnored:
		return nil
	case len(others) == 0:
		return problem("Change is not ignored below",
			"The layers below ignore no changes of %s, so %s is tracked already. Remove this entry.", r.Label(), path)
	}
	return problem("Change is not ignored below",
		"The ignore_changes of %s has no entry %s. It has %s. Write one of those, or remove this entry.",
		r.Label(), path, strings.Join(slices.Compact(slices.Sorted(slices.Values(others))), ", "))
}

// Has reports whether a list of attributes has an entry, however that is spelt: tags.Name is tags["Name"].
func Has(entries []hcl.Traversal, entry hcl.Traversal) bool {
	return slices.ContainsFunc(entries, func(other hcl.Traversal) bool { return len(other) == len(entry) && covers(other, entry) })
}

// covers reports whether part is whole, or lies within it.
func covers(whole, part hcl.Traversal) bool {
	return len(whole) <= len(part) && slices.EqualFunc(whole, part[:len(whole)], func(a, b hcl.Traverser) bool { return key(a) == key(b) })
}

func key(step hcl.Traverser) string {
	if index, ok := step.(hcl.TraverseIndex); ok && index.Key.Type() == cty.Number {
		return index.Key.AsBigFloat().String()
	}
	return traverse.Name(step)
}
