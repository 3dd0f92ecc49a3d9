package moves

import (
	"slices"

	"nigari/internal/sorted"
)

// drafter finds as few moves as will take each pair's old object to its new address.
type drafter struct {
	root    *Module
	changes []*Change // sorted by module
	inState []Path    // sorted

	// occupied holds the module instances that are in state, or that a move leads to.
	occupied map[string]bool

	// stillInUse holds the module instances in or below which an object stays as it is.
	// The call of such a module is taken to have the source that it had before.
	stillInUse map[string]bool

	// paired holds the old objects of all pairs.
	paired map[*Change]bool

	moves []move
}

// draftBlocks returns the moves for pairs. blocked are the pairs whose new address is held by another object.
func draftBlocks(root *Module, changes []*Change, inState []Path, pairs, blocked []pair) []placement {
	d := &drafter{
		root: root, changes: changes, inState: sortedByModule(inState, func(p Path) Path { return p }),
		occupied: map[string]bool{}, stillInUse: map[string]bool{}, paired: map[*Change]bool{},
	}
	for _, path := range inState {
		d.occupied[path.String()] = true
	}
	inTheWay := map[*Change]bool{}
	for _, p := range blocked {
		inTheWay[p.fresh[0]] = true
	}
	for _, c := range changes {
		if c.Action == Keep && slices.Equal(c.Before, c.Module) && !inTheWay[c] {
			markWithAncestors(d.stillInUse, c.Module)
		}
	}
	groups := map[string][]pair{}
	for _, p := range pairs {
		for _, c := range p.old {
			d.paired[c] = true
		}
		from, to := p.movedModule()
		key := from.String() + " " + to.String()
		groups[key] = append(groups[key], p)
	}
	for _, key := range sorted.Keys(groups) {
		from, to := groups[key][0].movedModule()
		d.draft(from, to, groups[key])
	}
	keysHold := keysHoldForAllCallers(root, d.moves)
	var placements []placement
	for _, m := range withoutKeys(root, d.moves) {
		placements = append(placements, d.place(m, keysHold))
	}
	return placements
}

// draft takes the pairs below one module instance to another. It does so with one move
// if OpenTofu would accept that, and else with one for each resource and child module.
func (d *drafter) draft(from, to Path, pairs []pair) {
	// A module that has taken over its child's objects can only hold blocks for the parts.
	inlined := from.within(to) && d.stillInUse[to.String()]
	if !inlined && d.reserveWholeMove(from, to, pairs) {
		d.moves = append(d.moves, move{from: beforeImpliedMove(from, to, pairs[0].old[0]), to: to})
		return
	}
	children := map[string][]pair{}
	for _, p := range pairs {
		old, fresh := p.old[0], p.fresh[0]
		switch {
		case len(old.Module) > len(from):
			key := old.Module[:len(from)+1].String()
			children[key] = append(children[key], p)
		case old.Key != fresh.Key || d.holds(to, old.Resource):
			d.moves = append(d.moves, move{from, to, old.Resource + old.Key, fresh.Resource + fresh.Key})
		default:
			d.moves = append(d.moves, move{from, to, old.Resource, old.Resource})
		}
	}
	for _, key := range sorted.Keys(children) {
		step := children[key][0].old[0].Module[len(from) : len(from)+1]
		d.draft(slices.Concat(from, step), slices.Concat(to, step), children[key])
	}
}

// beforeImpliedMove corrects from, where objects move up into a call that has also
// gained or lost count. OpenTofu has already moved module.m to module.m[0] by itself
// in this plan. It will not once a block names that call, so the block must start
// from the address that state has.
func beforeImpliedMove(from, to Path, old *Change) Path {
	if !from.within(to) || !sameCalls(old.Before, old.Module) {
		return from
	}
	from = slices.Clone(from)
	from[len(to)-1] = old.Before[len(to)-1]
	return from
}

// reserveWholeMove reports whether one block can move a whole module instance, and if
// so marks the destination as occupied. OpenTofu refuses a block whose from is still
// declared, and skips one whose destination is in state.
func (d *drafter) reserveWholeMove(from, to Path, pairs []pair) bool {
	if len(from) == 0 || len(to) == 0 || d.mayDeclare(from, to) || d.isMovedTo(to) {
		return false
	}
	ours := map[*Change]bool{}
	for _, p := range pairs {
		if p.old[0].Key != p.fresh[0].Key {
			return false
		}
		for _, c := range p.old {
			ours[c] = true
		}
	}
	actual := pairs[0].old[0].Module[:len(from)] // with a real key in place of anyKey
	for _, c := range below(d.changes, actual, func(c *Change) Path { return c.Module }) {
		if c.Action != Destroy || (d.paired[c] && !ours[c]) {
			return false
		}
	}
	var destinations []string
	for _, path := range below(d.inState, actual, func(p Path) Path { return p }) {
		destinations = append(destinations, slices.Concat(to, path[len(from):]).String())
	}
	if slices.ContainsFunc(destinations, func(path string) bool { return d.occupied[path] }) {
		return false
	}
	for _, path := range destinations {
		d.occupied[path] = true
	}
	return true
}

// mayDeclare reports whether the configuration may still have a block's from. If
// neither address ends in a key, the block is about the call, whatever its instances.
func (d *drafter) mayDeclare(from, to Path) bool {
	m := d.root
	for i, step := range from {
		wholeCall := i == len(from)-1 && step.Key == "" && to[len(to)-1].Key == ""
		if m = m.Children[step.Name]; m == nil || (m.Keys != step.keyKind() && !wholeCall) {
			return false
		}
	}
	return true
}

// isMovedTo reports whether a moved block leads to a module already. A second one would be refused.
func (d *drafter) isMovedTo(to Path) bool {
	call := slices.Clone(to)
	call[len(call)-1].Key = ""
	for depth := range to {
		if targets := d.root.at(to[:depth]).MovedTo; slices.Contains(targets, to[depth:].String()) || slices.Contains(targets, call[depth:].String()) {
			return true
		}
	}
	return false
}

// holds reports whether state has an instance of a resource in a module.
func (d *drafter) holds(module Path, resource string) bool {
	return d.occupied[module.String()] && slices.ContainsFunc(below(d.changes, module, func(c *Change) Path { return c.Module }), func(c *Change) bool {
		return len(c.Module) == len(module) && c.Resource == resource && c.Action != Create
	})
}

func comparePaths(a, b Path) int {
	return slices.CompareFunc(a, b, func(x, y Step) int { return slices.Compare([]string{x.Name, x.Key}, []string{y.Name, y.Key}) })
}

func sortedByModule[T *Change | Path](items []T, module func(T) Path) []T {
	return slices.SortedStableFunc(slices.Values(items), func(a, b T) int { return comparePaths(module(a), module(b)) })
}

// below returns those of the sorted items that are in a module or its descendants.
func below[T *Change | Path](items []T, outer Path, module func(T) Path) []T {
	start, _ := slices.BinarySearchFunc(items, outer, func(item T, p Path) int { return comparePaths(module(item), p) })
	end := start
	for end < len(items) && module(items[end]).within(outer) {
		end++
	}
	return items[start:end]
}
