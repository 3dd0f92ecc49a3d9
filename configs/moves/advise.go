package moves

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/report"
	"nigari/internal/sorted"
)

// Advise returns the one warning for a plan that destroys or replaces objects
// only because layers were added, removed or renamed around them, or else nil.
// inState lists the module instances that state holds.
func Advise(root *Module, changes []*Change, inState []Path) *hcl.Diagnostic {
	changes = sortedByModule(changes, func(c *Change) Path { return c.Module })
	all := findPairs(root, changes)
	// A pair is blocked if another object holds its new address. No moved block helps it.
	isReplaced := func(p pair) bool { return p.fresh[0].Action == Replace }
	pairs := slices.DeleteFunc(slices.Clone(all), isReplaced)
	displaced := findDisplaced(root, changes, all)
	blocked := append(slices.DeleteFunc(all, func(p pair) bool { return !isReplaced(p) }), displaced...)
	captures := findCaptures(root, changes, pairs)
	missed := findMissed(root, changes)
	if len(pairs)+len(blocked)+len(captures)+len(missed) == 0 {
		return nil
	}

	var paragraphs []string
	var blocks []movedBlock
	placements := draftBlocks(root, changes, inState, pairs, blocked)
	for _, p := range placements {
		blocks = append(blocks, p.in(root, p.home))
	}
	movable := slices.Clone(pairs)
	if len(pairs) > 0 {
		paragraphs = append(paragraphs, describePairs(pairs))
	}
	for _, c := range captures {
		block := c.block(root)
		if !slices.Contains(blocks, block) {
			paragraphs, blocks = append(paragraphs, c.describe(root, block)), append(blocks, block)
		}
		movable = append(movable, c.pair)
	}
	for _, m := range missed {
		if block := m.block(root); !slices.Contains(blocks, block) {
			paragraphs, blocks = append(paragraphs, m.describe()), append(blocks, block)
		}
	}
	if len(blocks) > 0 {
		paragraphs = append(paragraphs,
			"To keep them, add these blocks, and plan again. They can go once every state has been applied."+describeKeys(movable))
		paragraphs = slices.Concat(paragraphs, listBlocks(blocks, func(home *Module) string { return "In " + nameOf(root, home) + ":" }))
		paragraphs = slices.Concat(paragraphs, describeBetterPlaces(root, placements))
	}
	for _, p := range blocked {
		fate := "is replaced"
		if !isReplaced(p) {
			fate = "takes its place"
		}
		paragraphs = append(paragraphs, fmt.Sprintf(
			"%s is destroyed, and its new address is held by another object, %s, which %s. No moved block can swap the two. "+
				"Move that other object out of the way with \"tofu state mv\", and plan again.", p.old[0], p.fresh[0], fate))
	}
	// State does not say whether a call that is gone was a wrapper's, and its user may never have had one.
	summary := "Objects would be destroyed because a level of module nesting is gone"
	if len(missed) > 0 || passWrapper(root, slices.Concat(movable, blocked)) {
		summary = "Objects would be destroyed because wrapper layers changed"
	}
	return &hcl.Diagnostic{Severity: hcl.DiagWarning, Summary: summary, Detail: strings.Join(paragraphs, "\n\n")}
}

// passWrapper reports whether a wrapper is on the way to the new object of any pair.
func passWrapper(root *Module, pairs []pair) bool {
	for _, p := range pairs {
		m := root
		for _, step := range p.fresh[0].Module {
			if m = m.Children[step.Name]; m.Inherited {
				return true
			}
		}
	}
	return false
}

func nameOf(root, m *Module) string {
	if m == root {
		return "the root module"
	}
	return "the module in " + filepath.ToSlash(m.Dir)
}

// describeBetterPlaces is about the blocks that had to go into a caller of the module
// that changed, or may have. It says how that module could hold them for all its callers.
func describeBetterPlaces(root *Module, placements []placement) []string {
	var forAuthors []movedBlock
	calls := map[*Module]Path{}
	var withKeys, inlined string
	for _, p := range placements {
		switch better := p.in(root, p.changed); {
		case !better.home.Local:
			forAuthors, calls[better.home] = append(forAuthors, better), p.to[:p.changed]
		case p.home < p.changed:
			withKeys = cmp.Or(withKeys, fmt.Sprintf(
				"Other callers of %s may have other keys. If all have the same, put the blocks in that module instead, where they serve "+
					"them all. In that module, the first block has from = %s and to = %s.",
				nameOf(root, better.home), better.from, better.to))
		case p.home < len(p.to) && p.from.within(p.to) && root.at(p.to).Local && !root.at(p.to).Inherited:
			inlined = cmp.Or(inlined, fmt.Sprintf(
				"That is the right place if you have changed the source of %s. But if %s has dropped its own call of %s, "+
					"put the blocks in that module, where they serve all its callers. "+
					"It needs one for each resource and call that has moved.",
				p.to, nameOf(root, root.at(p.to)), p.from[len(p.to):]))
		}
	}
	paragraphs := listBlocks(forAuthors, func(home *Module) string {
		return fmt.Sprintf("The better place is the source of %s, where the blocks serve all its callers. Its next release should have:", calls[home])
	})
	return append(paragraphs, slices.DeleteFunc([]string{withKeys, inlined}, func(text string) bool { return text == "" })...)
}

func describePairs(pairs []pair) string {
	first := slices.MinFunc(pairs, func(a, b pair) int { return cmp.Compare(a.old[0].String(), b.old[0].String()) })
	text := fmt.Sprintf("This plan destroys %s and creates %s. The two addresses differ only in the module calls around the object.", first.old[0], first.fresh[0])
	if len(pairs) > 1 {
		text += fmt.Sprintf(" The same holds for %d more.", len(pairs)-1)
	}
	return text
}

func (c capture) describe(root *Module, block movedBlock) string {
	own, base := c.old[0], root.at(c.fresh[0].Module[:c.base])
	place := func(m *Module) string {
		if call, ok := strings.CutPrefix(block.from, "module."); ok {
			return report.Place(m.Children[call].CallRange)
		}
		return report.Place(m.Resources[block.from])
	}
	return fmt.Sprintf("The wrapper's own %s, at %s, has the name of the base's, at %s. So it takes over %s, and the base's %s is created anew. "+
		"If that object is the base's, rename the wrapper's own, or hand the object over with the block below.",
		block.from, place(block.home), place(base), own, c.fresh[0])
}

// describeKeys asks for the key where for_each leaves a choice.
func describeKeys(pairs []pair) string {
	keys := map[string]bool{}
	for _, p := range pairs {
		for _, objects := range [][]*Change{p.old, p.fresh} {
			for i, step := range commonPath(objects) {
				for _, c := range objects {
					if step.Key == anyKey {
						keys[strings.Trim(c.Module[i].Key, "[]")] = true
					}
				}
			}
		}
	}
	if len(keys) == 0 {
		return ""
	}
	const mostKeys = 10
	list := sorted.Keys(keys)
	if len(list) > mostKeys {
		list = append(list[:mostKeys], fmt.Sprintf("and %d more", len(list)-mostKeys))
	}
	return fmt.Sprintf(" Which instance of the base keeps the objects? Replace KEY with its key: %s.", strings.Join(list, ", "))
}

// listBlocks returns a paragraph for each heading, with each of its blocks once.
// Several instances and calls of one wrapper need the same blocks.
func listBlocks(blocks []movedBlock, headingOf func(home *Module) string) []string {
	byHeading := map[string]map[string]bool{}
	for _, b := range blocks {
		heading := headingOf(b.home)
		if byHeading[heading] == nil {
			byHeading[heading] = map[string]bool{}
		}
		byHeading[heading][fmt.Sprintf("\n    moved {\n      from = %s\n      to   = %s\n    }", b.from, b.to)] = true
	}
	var paragraphs []string
	for _, heading := range sorted.Keys(byHeading) {
		paragraphs = append(paragraphs, heading+strings.Join(sorted.Keys(byHeading[heading]), ""))
	}
	return paragraphs
}
