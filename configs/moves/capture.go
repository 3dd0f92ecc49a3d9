package moves

import "slices"

// capture is an object of a base that the wrapper has taken for its own, because
// it has a resource or a call of the same name. The base's is created anew.
type capture struct {
	pair

	// The layers between the two are fresh[0].Module[wrapper:base].
	wrapper, base int
}

// findCaptures looks only at bases that state has nothing in yet. In any other,
// the wrapper's object was there beside the base's all along.
func findCaptures(root *Module, changes []*Change, pairs []pair) []capture {
	existing := map[string]*Change{}
	inUse, entered := map[string]bool{}, map[string]bool{}
	mark := func(set map[string]bool, path Path) {
		for n := range path {
			set[path[:n+1].String()] = true
		}
	}
	for _, c := range changes {
		if c.Action != Create {
			existing[c.Module.with(c.identity())] = c
			mark(inUse, c.Before)
			mark(entered, c.Module)
		}
	}
	for _, p := range pairs {
		delete(existing, p.old[0].Module.with(p.old[0].identity()))
		for _, c := range p.fresh {
			mark(entered, c.Module)
		}
	}

	var captures []capture
	index := map[*Change]int{}
	for _, c := range changes {
		if c.Action != Create || len(existing) == 0 {
			continue
		}
		for wrapper, base := range layerRuns(root, c.Module) {
			own, basePath := existing[slices.Concat(c.Module[:wrapper], c.Module[base:]).with(c.identity())], c.Module[:base].String()
			// An object that stays as it is counts only beside others that the base adopts.
			if own == nil || inUse[basePath] || (own.Action == Keep && !entered[basePath]) || !root.ownsBeside(own, wrapper) {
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

// layerRuns yields the start and end of each run of calls that inherit in a path.
func layerRuns(root *Module, path Path) func(yield func(start, end int) bool) {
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

// ownsBeside reports whether the wrapper at some depth of an object's address
// declares it, or the call that leads to it, beside its bases.
func (m *Module) ownsBeside(c *Change, depth int) bool {
	wrapper := m.at(c.Module[:depth])
	if depth == len(c.Module) {
		_, declared := wrapper.Resources[c.Resource]
		return declared
	}
	call := wrapper.Children[c.Module[depth].Name]
	return call != nil && !call.Inherited
}

// block returns the moved block that hands the object over to the base. OpenTofu
// would refuse it, since its from is still declared, but a wrapper may hold it.
func (c capture) block(root *Module) moved {
	path := pattern(c.fresh)
	name := c.old[0].Resource
	if c.base < len(path) {
		name = "module." + path[c.base].Name
	}
	return moved{root.at(path[:c.wrapper]), name, path[c.wrapper:c.base].with(name)}
}
