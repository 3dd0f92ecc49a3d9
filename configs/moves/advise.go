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
	isTaken := func(p pair) bool { return p.fresh[0].Action == Replace }
	pairs := slices.DeleteFunc(slices.Clone(all), isTaken)
	displaced := findDisplaced(root, changes, all)
	taken := append(slices.DeleteFunc(all, func(p pair) bool { return !isTaken(p) }), displaced...)
	captures := findCaptures(root, changes, pairs)
	if len(pairs)+len(taken)+len(captures) == 0 {
		return nil
	}

	var paragraphs []string
	blocks := draftBlocks(root, changes, inState, pairs)
	choices := slices.Clone(pairs)
	if len(pairs) > 0 {
		paragraphs = append(paragraphs, describePairs(pairs))
	}
	for _, c := range captures {
		block := c.block(root)
		if !slices.Contains(blocks, block) {
			paragraphs, blocks = append(paragraphs, c.describe(root, block)), append(blocks, block)
		}
		choices = append(choices, c.pair)
	}
	if len(blocks) > 0 {
		paragraphs = append(paragraphs, "To keep them, add these blocks, and plan again. They can go once every state has been applied."+describeKeys(choices))
		paragraphs = append(paragraphs, listBlocks(root, blocks)...)
	}
	for _, p := range taken {
		fate := "is replaced"
		if !isTaken(p) {
			fate = "takes its place"
		}
		paragraphs = append(paragraphs, fmt.Sprintf(
			"%s is destroyed, and its new address is held by another object, %s, which %s. No moved block can swap the two. "+
				"Move that other object out of the way with \"tofu state mv\", and plan again.", p.old[0], p.fresh[0], fate))
	}
	return &hcl.Diagnostic{
		Severity: hcl.DiagWarning,
		Summary:  "Objects would be destroyed because wrapper layers changed",
		Detail:   strings.Join(paragraphs, "\n\n"),
	}
}

func describePairs(pairs []pair) string {
	first := slices.MinFunc(pairs, func(a, b pair) int { return cmp.Compare(a.old[0].String(), b.old[0].String()) })
	text := fmt.Sprintf("This plan destroys %s and creates %s. The two addresses differ only in the module calls around the object.", first.old[0], first.fresh[0])
	if len(pairs) > 1 {
		text += fmt.Sprintf(" The same holds for %d more.", len(pairs)-1)
	}
	return text
}

func (c capture) describe(root *Module, block moved) string {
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
			for i, step := range pattern(objects) {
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

// listBlocks returns a paragraph for each folder. Instances and calls of one
// wrapper share its blocks.
func listBlocks(root *Module, blocks []moved) []string {
	byHeading := map[string]map[string]bool{}
	for _, b := range blocks {
		heading := "In the module in " + filepath.ToSlash(b.home.Dir) + ":"
		if b.home == root {
			heading = "In the root module:"
		}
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
