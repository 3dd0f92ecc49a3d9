package moves

import "slices"

// findDisplaced returns the objects that cannot follow their neighbours out of a
// layer, because the wrapper's own object of that name is in their place. That one
// then passes for the base's, and the plan shows no more than an update of it.
func findDisplaced(root *Module, changes []*Change, pairs []pair) []pair {
	paired, standing := map[*Change]bool{}, map[string]*Change{}
	destinations := map[string]Path{} // of the modules whose objects move up
	note := func(p pair) {
		if from, to := p.roots(); len(to) < len(from) {
			destinations[from.String()] = to
		}
	}
	for _, p := range pairs {
		note(p)
		for _, c := range p.old {
			paired[c] = true
		}
	}
	for _, c := range changes {
		switch {
		case len(c.Before) > len(c.Module):
			note(pair{[]*Change{{Module: c.Before}}, []*Change{c}})
		case c.Action == Keep || c.Action == Update:
			standing[c.Module.with(c.identity())] = c
		}
	}

	var displaced []pair
	for _, c := range changes {
		if c.Action != Destroy || paired[c] || len(destinations) == 0 || !root.isStranded(c) {
			continue
		}
		for n := len(c.Module); n > 0; n-- {
			to, moves := destinations[c.Module[:n].String()]
			if other := standing[slices.Concat(to, c.Module[n:]).with(c.identity())]; moves && other != nil {
				displaced = append(displaced, pair{[]*Change{c}, []*Change{other}})
				break
			}
		}
	}
	return displaced
}
