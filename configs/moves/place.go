package moves

import (
	"fmt"
	"slices"
)

// move takes a module instance, or one resource in it, to a new address.
type move struct {
	from, to                 Path   // from the root
	oldResource, newResource string // both empty if the whole module instance moves
}

// movedBlock is a move as it is written in one module, with addresses that start there.
type movedBlock struct {
	home     *Module
	from, to string
}

// in returns the block for the module at the first depth steps of the move's addresses.
func (m move) in(root *Module, depth int) movedBlock {
	return movedBlock{root.at(m.to[:depth]), m.from[depth:].with(m.oldResource), m.to[depth:].with(m.newResource)}
}

// placement says which modules a move's block belongs in. Each is given as a depth:
// the number of steps of the move's addresses that lead to it.
type placement struct {
	move

	// changed is the module whose edit made the move necessary. A block in it is
	// released with it, and serves all its callers.
	changed int

	// home is where the user is told to put the block. It is the changed module,
	// unless that is installed from elsewhere, or the block holds for this caller alone.
	home int
}

// place chooses the innermost module that can hold a move's block. keysHold is the
// result of [keysHoldForAllCallers].
func (d *drafter) place(m move, keysHold bool) placement {
	changed := sharedPrefix(m.from, m.to)
	switch {
	case m.oldResource == "":
		changed = min(changed, len(m.from)-1, len(m.to)-1) // A block cannot name the module that it is in.
	case changed == len(m.to) && changed > 0 && !d.root.at(m.to).isWrapper() && !d.stillInUse[m.to.String()]:
		changed-- // The call probably leads to the base now, which has not changed.
	}
	home := changed
	if m.changesKeys() && !keysHold {
		home = 0
	}
	return placement{m, changed, d.root.editableDepth(m.to[:home])}
}

// editableDepth returns the depth of the innermost module along a path that the user can edit.
func (m *Module) editableDepth(path Path) int {
	depth := len(path)
	for depth > 0 && !m.at(path[:depth]).Local {
		depth--
	}
	return depth
}

func (m move) changesKeys() bool {
	return !slices.Equal(m.from.keys(), m.to.keys())
}

// keysHoldForAllCallers reports whether the moves that change for_each keys can be in the
// module that changed. They can if all of them add the same constant keys in one module.
// Otherwise a block there might contradict what another instance or caller needs.
func keysHoldForAllCallers(root *Module, moves []move) bool {
	additions := map[string]bool{}
	for _, m := range moves {
		if !m.changesKeys() {
			continue
		}
		shared := sharedPrefix(m.from, m.to)
		for i := shared; i < len(m.to); i++ {
			if m.to[i].keyKind() == StringKeys && !root.at(m.to[:i+1]).ConstantKeys {
				return false
			}
		}
		additions[fmt.Sprint(root.at(m.to[:shared]).Dir, m.to[shared:].keys())] = true
		if len(m.from[shared:].keys()) > 0 || len(additions) > 1 {
			return false
		}
	}
	return true
}

// withoutKeys names the whole call in place of each of its instances, where a call
// with count or for_each is only renamed. The block then serves callers with other keys.
func withoutKeys(root *Module, moves []move) []move {
	type call struct{ dir, name string }
	oldCall := func(m move) (call, int) {
		depth := min(sharedPrefix(m.from, m.to), len(m.from)-1)
		return call{root.at(m.from[:depth]).Dir, m.from[depth].Name}, depth
	}
	newNames := map[call]string{} // "" if any move out of the call is not that one renaming
	for _, m := range moves {
		if len(m.from) == 0 {
			continue
		}
		c, depth := oldCall(m)
		name := ""
		if m.oldResource == "" && len(m.from) == depth+1 && len(m.to) == depth+1 && m.from[depth].Key == m.to[depth].Key && root.at(m.from) == nil {
			name = m.to[depth].Name
		}
		if earlier, seen := newNames[c]; seen && earlier != name {
			name = ""
		}
		newNames[c] = name
	}
	for i, m := range moves {
		if len(m.from) == 0 {
			continue
		}
		if c, depth := oldCall(m); newNames[c] != "" {
			parent := m.from[:depth]
			moves[i] = move{from: slices.Concat(parent, Path{{Name: c.name}}), to: slices.Concat(parent, Path{{Name: newNames[c]}})}
		}
	}
	return moves
}
