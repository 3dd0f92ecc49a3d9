package moves

import (
	"slices"

	"nigari/internal/sorted"
)

// moved is a moved block, and the module that it belongs in.
type moved struct {
	home     *Module
	from, to string
}

// drafter writes as few blocks as will move the pairs.
type drafter struct {
	root     *Module
	changes  []*Change
	inState  []Path
	occupied map[string]bool // the modules that state holds, or that a block fills
	paired   map[*Change]bool
	blocks   []moved
}

func draftBlocks(root *Module, changes []*Change, inState []Path, pairs []pair) []moved {
	d := &drafter{root: root, occupied: map[string]bool{}, paired: map[*Change]bool{}}
	d.changes, d.inState = sortedByModule(changes, func(c *Change) Path { return c.Module }), sortedByModule(inState, func(p Path) Path { return p })
	for _, path := range inState {
		d.occupied[path.String()] = true
	}
	groups := map[string][]pair{}
	for _, p := range pairs {
		for _, c := range p.old {
			d.paired[c] = true
		}
		from, to := p.roots()
		key := from.String() + " " + to.String()
		groups[key] = append(groups[key], p)
	}
	for _, key := range sorted.Keys(groups) {
		from, to := groups[key][0].roots()
		d.move(from, to, groups[key])
	}
	return d.blocks
}

// move takes the pairs below one module to another: with one block if OpenTofu
// would accept that, and else with one for each resource and child module.
func (d *drafter) move(from, to Path, pairs []pair) {
	if d.movesWhole(from, to, pairs) {
		d.add(beforeImpliedMove(from, to, pairs[0].old[0]), to, "", "")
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
			d.add(from, to, old.Resource+old.Key, fresh.Resource+fresh.Key)
		default:
			d.add(from, to, old.Resource, old.Resource)
		}
	}
	for _, key := range sorted.Keys(children) {
		step := children[key][0].old[0].Module[len(from) : len(from)+1]
		d.move(slices.Concat(from, step), slices.Concat(to, step), children[key])
	}
}

// beforeImpliedMove returns from as state has it, if to is a call around it that
// has gained or lost count. A block that names that call switches off its implied move.
func beforeImpliedMove(from, to Path, old *Change) Path {
	if !from.within(to) || !sameCalls(old.Before, old.Module) {
		return from
	}
	from = slices.Clone(from)
	from[len(to)-1] = old.Before[len(to)-1]
	return from
}

// movesWhole reports whether a block can move a module instance. OpenTofu refuses
// one that is still declared, and skips one whose destination is in state.
func (d *drafter) movesWhole(from, to Path, pairs []pair) bool {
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

// add puts a block in the wrapper whose layers changed, where it serves all of
// that wrapper's callers. If that wrapper is gone or is not the user's to edit,
// or the block picks a key that holds for this caller alone, it goes further up.
func (d *drafter) add(from, to Path, oldResource, newResource string) {
	depth := sharedPrefix(from, to)
	if oldResource == "" {
		depth = min(depth, len(from)-1, len(to)-1)
	}
	if !slices.Equal(from.keys(), to.keys()) {
		depth = 0
	}
	for ; depth > 0; depth-- {
		if m := d.root.at(to[:depth]); m.Local && m.isWrapper() {
			break
		}
	}
	d.blocks = append(d.blocks, moved{d.root.at(to[:depth]), from[depth:].with(oldResource), to[depth:].with(newResource)})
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
