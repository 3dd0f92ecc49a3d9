package moves

import (
	"cmp"
	"slices"
)

// pair is an object that the plan destroys, and the one that it creates or
// replaces in its stead. Where for_each leaves a choice, a side has several.
type pair struct {
	old, fresh []*Change
}

// instance is a module instance in the tree of those that get new objects.
type instance struct {
	config   *Module
	children map[Step]*instance
	layers   []*instance        // the children whose calls inherit
	objects  map[string]*Change // by identity
}

func (n *instance) add(c *Change) {
	for _, step := range c.Module {
		child := n.children[step]
		if child == nil {
			child = newInstance(n.config.Children[step.Name])
			if n.children[step] = child; child.config.Inherited {
				n.layers = append(n.layers, child)
			}
		}
		n = child
	}
	n.objects[c.identity()] = c
}

func newInstance(config *Module) *instance {
	return &instance{config: config, children: map[Step]*instance{}, objects: map[string]*Change{}}
}

// successors returns the instances that an old module instance can have become,
// with the number of layers that this takes away and adds.
func (n *instance) successors(old Path) map[*instance]int {
	type state struct {
		at   *instance
		done int // steps of old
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
			// A call that is still there, and does not inherit, was no layer.
			if call := s.at.config.Children[step.Name]; call == nil || call.Inherited {
				visit(state{s.at, s.done + 1}, cost+1)
			}
		}
		for _, layer := range s.at.layers {
			visit(state{layer, s.done}, cost+1)
		}
	}
	visit(state{n, 0}, 0)
	return found
}

// isStranded reports whether an object's address no longer fits the layers. One
// that goes with its instance, or with its resource block, is not.
func (m *Module) isStranded(c *Change) bool {
	for _, step := range c.Module {
		if m = m.Children[step.Name]; m == nil || (m.Inherited && m.Keys != step.keyKind()) {
			return true
		}
	}
	_, declared := m.Resources[c.Resource]
	return !declared && m.isWrapper()
}

// findPairs matches each stranded object with the nearest new one of its identity.
func findPairs(root *Module, changes []*Change) []pair {
	tree := newInstance(root)
	for _, c := range changes {
		if c.Action == Create || c.Action == Replace {
			tree.add(c)
		}
	}
	var claims []pair
	successors := map[string]map[*instance]int{}
	for _, c := range changes {
		if c.Action != Destroy || !root.isStranded(c) {
			continue
		}
		key := c.Module.String()
		if successors[key] == nil {
			successors[key] = tree.successors(c.Module)
		}
		if fresh := nearest(c, successors[key]); len(fresh) > 0 {
			claims = append(claims, pair{[]*Change{c}, fresh})
		}
	}
	return settle(claims)
}

// nearest returns the best matches of an object. They differ only in their keys.
func nearest(old *Change, successors map[*instance]int) []*Change {
	var best []*Change
	least := 0
	for n, cost := range successors {
		switch c := n.objects[old.identity()]; {
		case c == nil:
		case best == nil || cost < least:
			best, least = []*Change{c}, cost
		case cost == least:
			best = append(best, c)
		}
	}
	slices.SortFunc(best, func(a, b *Change) int { return cmp.Compare(a.String(), b.String()) })
	if i := slices.IndexFunc(best, func(c *Change) bool { return keepsKeys(old, c) }); i >= 0 {
		return best[i : i+1]
	}
	return slices.DeleteFunc(slices.Clone(best), func(c *Change) bool { return !sameCalls(c.Module, best[0].Module) })
}

func keepsKeys(old, fresh *Change) bool {
	return slices.Equal(old.Module.keys(), fresh.Module.keys())
}

func sameCalls(a, b Path) bool {
	return slices.EqualFunc(a, b, func(x, y Step) bool { return x.Name == y.Name })
}

// settle gives each new object to one claim. A wrapper's own resource may have the
// name of its base's, and state does not tell which was which. So the claim wins
// that most other objects share, and then the innermost.
func settle(claims []pair) []pair {
	votes := map[[2]string]int{}
	ballot := func(p pair) [2]string {
		from, to := p.roots()
		return [2]string{from.String(), to.String()}
	}
	for _, p := range claims {
		votes[ballot(p)]++
	}
	rank := map[*Change][]int{}
	for _, p := range claims {
		rank[p.old[0]] = []int{0, votes[ballot(p)], len(p.old[0].Module)}
		if keepsKeys(p.old[0], p.fresh[0]) {
			rank[p.old[0]][0] = 1
		}
	}
	slices.SortStableFunc(claims, func(a, b pair) int { return slices.Compare(rank[b.old[0]], rank[a.old[0]]) })

	var pairs []pair
	owner := map[*Change]int{} // one more than an index into pairs
	for _, p := range claims {
		free := slices.DeleteFunc(slices.Clone(p.fresh), func(c *Change) bool { return owner[c] > 0 })
		if len(free) > 0 {
			pairs = append(pairs, pair{p.old, free})
			for _, c := range free {
				owner[c] = len(pairs)
			}
		} else if rival := &pairs[owner[p.fresh[0]]-1]; sameCalls(rival.old[0].Module, p.old[0].Module) && !keepsKeys(rival.old[0], rival.fresh[0]) {
			rival.old = append(rival.old, p.old...) // another instance of a base that had for_each
		}
	}
	return pairs
}

// anyKey stands in a block for the key that the user has to choose.
const anyKey = `["KEY"]`

// pattern returns the module of objects that differ only in their keys.
func pattern(objects []*Change) Path {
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

// roots returns the old and the new module, without the steps that both end in.
func (p pair) roots() (from, to Path) {
	from, to = pattern(p.old), pattern(p.fresh)
	for shared := sharedPrefix(from, to); len(from) > shared && len(to) > shared && from[len(from)-1] == to[len(to)-1]; {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	return from, to
}
