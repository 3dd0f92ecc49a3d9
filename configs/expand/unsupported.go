package expand

import "nigari/internal/sorted"

// refuseUnsupported stops at the blocks that this command cannot write out.
// Dropping one would lose a prevent_destroy, or a call's values.
func (u *unit) refuseUnsupported() {
	for _, c := range u.Calls {
		for _, r := range c.Resources {
			u.e.refuse(r.DeclRange, "Block cannot be expanded",
				"This command does not write a resource block into a copy of the base. Copy the base, put these settings in that resource's lifecycle block, and remove this block.")
		}
	}
	for _, name := range sorted.Keys(u.ArgumentBlocks) {
		u.e.refuse(u.ArgumentBlocks[name].DeclRange, "Block cannot be expanded",
			"This command does not write an arguments block out. Replace it with an argument for each variable.")
	}
}
