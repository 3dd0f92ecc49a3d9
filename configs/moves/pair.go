package moves

import (
	"cmp"
	"slices"

	"nigari/internal/sorted"
)

// pair is an object that the plan destroys, and the one that it creates or replaces
// instead. Each side has one object, unless for_each leaves a choice: then it lists
// the candidates, which differ only in the keys of their module instances.
type pair struct {
	old, fresh []*Change
}

// instance is a module instance in the tree of those that get new objects.
type instance struct {
	config   *Module
	children map[Step]*instance
	bases    []*instance        // the children whose calls inherit
	objects  map[string]*Change // by identity
}

func (n *instance) add(c *Change) {
	for _, step := range c.Module {
		child := n.children[step]
		if child == nil {
			child = newInstance(n.config.Children[step.Name])
			if n.children[step] = child; child.config.Inherited {
				n.bases = append(n.bases, child)
			}
		}
		n = child
	}
	n.objects[c.identity()] = c
}

func newInstance(config *Module) *instance {
	return &instance{config: config, children: map[Step]*instance{}, objects: map[string]*Change{}}
}

// successors returns the instances that an old module instance can have become.
// Each comes with its cost: how many steps of the address that adds, drops or changes.
func (n *instance) successors(old Path) map[*instance]int {
	type state struct {
		at   *instance
		done int // how many steps of old are used up
	}
	costs, found := map[state]int{}, map[*instance]int{}
	var visit func(s state, cost int)
	visit = func(s state, cost int) {
		if known, ok := costs[s]; s.at == nil || (ok && known <= cost) {
			return
		}
		costs[s] = cost
		if s.done == len(old) {
			found[s.at] = cost
		} else {
			step := old[s.done]
			visit(state{s.at.children[step], s.done + 1}, cost)
			// OpenTofu follows a call that gains or loses count only if it has resources of its own.
			if other, ok := map[string]string{"": "[0]", "[0]": ""}[step.Key]; ok {
				visit(state{s.at.children[Step{step.Name, other}], s.done + 1}, cost+1)
			}
			// A call that is still there, and does not inherit, was no layer.
			if call := s.at.config.Children[step.Name]; call == nil || call.Inherited {
				visit(state{s.at, s.done + 1}, cost+1)
			}
		}
		for _, base := range s.at.bases {
			visit(state{base, s.done}, cost+1)
		}
	}
	visit(state{n, 0}, 0)
	return found
}

// lostItsPlace reports whether an object is destroyed because the calls in its address
// no longer fit the configuration. That is not so if only its instance key or its
// resource block is gone.
func (m *Module) lostItsPlace(c *Change) bool {
	for _, step := range c.Module {
		if m = m.Children[step.Name]; m == nil || (m.Inherited && m.Keys != step.keyKind()) {
			return true
		}
	}
	_, declared := m.Resources[c.Resource]
	return !declared && m.isWrapper()
}

// candidate is a pair that may be right, with the cost from [instance.successors].
type candidate struct {
	pair
	cost int
}

// findPairs matches each object that has lost its place with a new one of its identity.
func findPairs(root *Module, changes []*Change) []pair {
	tree := newInstance(root)
	for _, c := range changes {
		if c.Action == Create || c.Action == Replace {
			tree.add(c)
		}
	}
	var candidates []candidate
	successors := map[string]map[*instance]int{}
	for _, c := range changes {
		if c.Action != Destroy || !root.lostItsPlace(c) {
			continue
		}
		key := c.Module.String()
		if successors[key] == nil {
			successors[key] = tree.successors(c.Module)
		}
		candidates = append(candidates, candidatesFor(c, successors[key])...)
	}
	var pairs []pair
	for _, p := range choosePairs(candidates) {
		pairs = append(pairs, p.splitByKey()...)
	}
	return pairs
}

// candidatesFor returns one candidate for each module that creates the like of an old
// object. If several instances of that module do, it has those of the lowest cost.
func candidatesFor(old *Change, successors map[*instance]int) []candidate {
	byCalls := map[string]*candidate{}
	for n, cost := range successors {
		c := n.objects[old.identity()]
		if c == nil {
			continue
		}
		var calls string
		for _, step := range c.Module {
			calls += step.Name + "."
		}
		if known := byCalls[calls]; known == nil || cost < known.cost {
			byCalls[calls] = &candidate{pair{[]*Change{old}, []*Change{c}}, cost}
		} else if cost == known.cost {
			known.fresh = append(known.fresh, c)
		}
	}
	var candidates []candidate
	for _, calls := range sorted.Keys(byCalls) {
		c := *byCalls[calls]
		slices.SortFunc(c.fresh, func(a, b *Change) int { return cmp.Compare(a.String(), b.String()) })
		if i := slices.IndexFunc(c.fresh, func(fresh *Change) bool { return keepsKeys(old, fresh) }); i >= 0 {
			c.fresh = c.fresh[i : i+1]
		}
		candidates = append(candidates, c)
	}
	return candidates
}

func keepsKeys(old, fresh *Change) bool {
	return slices.Equal(old.Module.keys(), fresh.Module.keys())
}

func sameCalls(a, b Path) bool {
	return slices.EqualFunc(a, b, func(x, y Step) bool { return x.Name == y.Name })
}

// choosePairs puts each object in at most one pair. A wrapper's own resource may have
// the name of its base's, and state does not tell which was which. So candidates are
// ranked. The best moves between the same two modules as most others do. Ties go to
// one that keeps its keys, then to the lowest cost, and then to the innermost object.
func choosePairs(candidates []candidate) []pair {
	type ranked struct {
		pair
		rank []int
	}
	votes, ballots := map[[2]string]int{}, make([][2]string, len(candidates))
	for i, c := range candidates {
		from, to := c.movedModule()
		ballots[i] = [2]string{from.String(), to.String()}
		votes[ballots[i]]++
	}
	order := make([]ranked, len(candidates))
	for i, c := range candidates {
		order[i] = ranked{c.pair, []int{votes[ballots[i]], 0, -c.cost, len(c.old[0].Module)}}
		if keepsKeys(c.old[0], c.fresh[0]) {
			order[i].rank[1] = 1
		}
	}
	slices.SortStableFunc(order, func(a, b ranked) int { return slices.Compare(b.rank, a.rank) })

	var pairs []pair
	owner := map[*Change]int{} // the number of the object's pair, counted from 1
	for _, p := range order {
		old := p.old[0]
		if owner[old] > 0 {
			continue
		}
		free := slices.DeleteFunc(slices.Clone(p.fresh), func(c *Change) bool { return owner[c] > 0 })
		if len(free) > 0 {
			pairs = append(pairs, pair{p.old, free})
			for _, c := range append(free, old) {
				owner[c] = len(pairs)
			}
		} else if rival := &pairs[owner[p.fresh[0]]-1]; sameCalls(rival.old[0].Module, old.Module) && !keepsKeys(rival.old[0], rival.fresh[0]) {
			// The base has lost for_each, and any of its old instances could be the one to keep.
			rival.old, owner[old] = append(rival.old, old), owner[p.fresh[0]]
		}
	}
	return pairs
}

// splitByKey matches instances by their keys where both sides have for_each,
// as when a layer was put around a call that has it.
func (p pair) splitByKey() []pair {
	if len(p.old) == 1 || len(p.fresh) == 1 {
		return []pair{p}
	}
	varying := func(objects []*Change) int {
		return slices.IndexFunc(commonPath(objects), func(s Step) bool { return s.Key == anyKey })
	}
	before, after := varying(p.old), varying(p.fresh)
	byKey := map[string]*Change{}
	for _, c := range p.fresh {
		byKey[c.Module[after].Key] = c
	}
	var pairs []pair
	for _, old := range p.old {
		if key := old.Module[before].Key; byKey[key] != nil {
			pairs = append(pairs, pair{[]*Change{old}, []*Change{byKey[key]}})
			delete(byKey, key)
		}
	}
	if len(pairs) == 0 {
		return []pair{p}
	}
	return pairs
}

// anyKey stands in a block for the key that the user has to choose.
const anyKey = `["KEY"]`

// commonPath returns the module path of some objects, with anyKey wherever their keys differ.
func commonPath(objects []*Change) Path {
	path := slices.Clone(objects[0].Module)
	for _, c := range objects[1:] {
		for i, step := range c.Module {
			if step != path[i] {
				path[i].Key = anyKey
			}
		}
	}
	return path
}

// movedModule returns the outermost module instance that moves with the pair: the old
// and the new path, without the steps that both end in.
func (p pair) movedModule() (from, to Path) {
	from, to = commonPath(p.old), commonPath(p.fresh)
	for shared := sharedPrefix(from, to); len(from) > shared && len(to) > shared && from[len(from)-1] == to[len(to)-1]; {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	return from, to
}
