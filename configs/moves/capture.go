package moves

import "slices"

// capture is an object of a base that the wrapper has taken for its own, because
// it has a resource or a call of the same name. The base's is created anew.
type capture struct {
	pair

	// wrapper and base are depths in the new object's module path. The calls between
	// the two modules are fresh[0].Module[wrapper:base].
	wrapper, base int
}

// findCaptures looks only at bases in which state has no object yet. If it has one,
// the wrapper is not new, and its object was never the base's.
func findCaptures(root *Module, changes []*Change, pairs []pair) []capture {
	existing := map[string]*Change{}
	// These hold the module instances that have objects in state, and those that old objects are in after all moves.
	inUse, entered := map[string]bool{}, map[string]bool{}
	for _, c := range changes {
		if c.Action != Create {
			existing[c.Module.with(c.identity())] = c
			markWithAncestors(inUse, c.Before)
			markWithAncestors(entered, c.Module)
		}
	}
	for _, p := range pairs {
		delete(existing, p.old[0].Module.with(p.old[0].identity()))
		for _, c := range p.fresh {
			markWithAncestors(entered, c.Module)
		}
	}

	var captures []capture
	index := map[*Change]int{}
	for _, c := range changes {
		if c.Action != Create || len(existing) == 0 {
			continue
		}
		for wrapper, base := range inheritingRuns(root, c.Module) {
			own, basePath := existing[slices.Concat(c.Module[:wrapper], c.Module[base:]).with(c.identity())], c.Module[:base].String()
			// An object that stays as it is counts only beside others that the base adopts.
			if own == nil || inUse[basePath] || (own.Action == Keep && !entered[basePath]) || !root.declaresAsOwn(own, wrapper) {
				continue
			}
			if i, ok := index[own]; !ok {
				index[own], captures = len(captures), append(captures, capture{pair{[]*Change{own}, []*Change{c}}, wrapper, base})
			} else if sameCalls(captures[i].fresh[0].Module, c.Module) {
				captures[i].fresh = append(captures[i].fresh, c)
			}
			break
		}
	}
	return captures
}

// inheritingRuns yields the start and end of each run of calls that inherit in a path.
func inheritingRuns(root *Module, path Path) func(yield func(start, end int) bool) {
	return func(yield func(int, int) bool) {
		m, first := root, 0
		for end, step := range path {
			if m = m.Children[step.Name]; !m.Inherited {
				first = end + 1
			}
			for start := end; start >= first; start-- {
				if !yield(start, end+1) {
					return
				}
			}
		}
	}
}

// declaresAsOwn reports whether the wrapper at some depth of an object's address declares
// the object itself, or reaches it through a call that does not inherit.
func (m *Module) declaresAsOwn(c *Change, depth int) bool {
	wrapper := m.at(c.Module[:depth])
	if depth == len(c.Module) {
		_, declared := wrapper.Resources[c.Resource]
		return declared
	}
	call := wrapper.Children[c.Module[depth].Name]
	return call != nil && !call.Inherited
}

// block returns the moved block that hands the object over to the base. Stock refuses
// a block whose from is still declared, but this one is allowed in a wrapper.
func (c capture) block(root *Module) movedBlock {
	path := commonPath(c.fresh)
	name := c.old[0].Resource
	if c.base < len(path) {
		name = "module." + path[c.base].Name
	}
	return movedBlock{root.at(path[:c.wrapper]), name, path[c.wrapper:c.base].with(name)}
}
