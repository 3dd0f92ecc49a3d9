package expand

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/expand/internal/editor"
	"nigari/configs/tree"
	"nigari/experiments"
)

// removeFlags takes what only Nigari knows out of the terraform and language blocks: its keywords in
// experiments, and its version constraint in compatible_with. A block that is left empty goes too.
func (u *unit) removeFlags() {
	for _, block := range u.e.blocks(u.Module) {
		if block.Type != "terraform" && block.Type != "language" {
			continue
		}
		f := u.fileOf(block)
		var removed []hcl.Range
		if attr := editor.Attributes(block.Body)["experiments"]; attr != nil {
			var others []string
			keywords, _ := hcl.ExprList(attr.Expr)
			for _, keyword := range slices.DeleteFunc(slices.Clone(keywords), experiments.Handles) {
				others = append(others, f.Verbatim(keyword))
			}
			if len(others) == 0 && len(u.Flags) > 0 {
				removed = append(removed, attr.Range)
			} else if len(others) < len(keywords) {
				f.Set(attr.Expr, "["+strings.Join(others, ", ")+"]")
			}
		}
		for _, compatible := range nigariConstraints(block) {
			if attrs := editor.Attributes(compatible.Body); attrs["opentofu"] != nil { // Without that, stock cannot read the block.
				f.Remove(attrs["nigari"].Range)
			} else {
				removed = append(removed, f.RangeOfNested(block, compatible))
			}
		}
		if len(removed) > 0 && f.HoldsNothingBut(block, removed) {
			f.RemoveBlock(block)
			u.removed[block] = true
			continue
		}
		for _, rng := range removed {
			f.Remove(rng)
		}
	}
}

// nigariConstraints returns the compatible_with blocks of a language block that have a constraint on Nigari.
func nigariConstraints(block *hcl.Block) hcl.Blocks {
	if block.Type != "language" {
		return nil
	}
	return slices.DeleteFunc(editor.Nested(block.Body, "compatible_with"), func(compatible *hcl.Block) bool {
		return editor.Attributes(compatible.Body)["nigari"] == nil
	})
}

// constrainsNigari reports whether a module states a version of Nigari, which it can do without any flag.
func constrainsNigari(m *tree.Module) bool {
	return slices.ContainsFunc(m.Blocks, func(block *hcl.Block) bool { return len(nigariConstraints(block)) > 0 })
}
