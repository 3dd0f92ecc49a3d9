package template

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// secretZones returns a test of whether an error at an offset may quote a secret.
//
// Functions quote their arguments in errors, and a loop's variable does not bear
// the marks of its collection. So this goes by the text: a zone is a sequence
// that reads a secret and, if that is a for directive, its whole body.
func (t rendering) secretZones() func(offset int) bool {
	offsets := slices.Clone(t.makeSecret)
	for _, traversal := range t.reads {
		if t.readsSecret(traversal) {
			offsets = append(offsets, traversal.SourceRange().Start.Byte)
		}
	}
	zone := make([]bool, len(t.text)+1)
	slices.Sort(offsets)
	done := 0
	for _, offset := range offsets {
		seq := t.sequences.at(offset)
		end := seq.end
		if seq.keyword == "for" {
			end = seq.blockEnd
		}
		for done = max(done, seq.start); done < end; done++ {
			zone[done] = true
		}
	}
	return func(offset int) bool { return zone[offset] }
}

// readsSecret looks at the longest start of the traversal that has a value.
func (t rendering) readsSecret(traversal hcl.Traversal) bool {
	if t.secretVars {
		return true
	}
	val, ok := t.vars[traversal.RootName()]
	for _, step := range traversal[1:] {
		next, diags := step.TraversalStep(val)
		if !ok || diags.HasErrors() {
			break
		}
		val = next
	}
	return ok && t.IsSecret(val)
}
