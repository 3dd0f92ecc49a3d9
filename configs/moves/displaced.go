package moves

import "slices"

// findDisplaced is for a wrapper that is removed, and had an object with the name of
// one of its base's. The base's other objects move up, but that one cannot: the
// wrapper's object has the address. The plan takes the wrapper's for the base's, and
// shows at most an update of it, so [findPairs] does not see the two.
func findDisplaced(root *Module, changes []*Change, pairs []pair) []pair {
	paired, staying := map[*Change]bool{}, map[string]*Change{}
	destinations := map[string]Path{} // for each module instance whose objects move up
	note := func(p pair) {
		if from, to := p.movedModule(); len(to) < len(from) {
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
			staying[c.Module.with(c.identity())] = c
		}
	}

	var displaced []pair
	for _, c := range changes {
		if c.Action != Destroy || paired[c] || len(destinations) == 0 || !root.lostItsPlace(c) {
			continue
		}
		for n := len(c.Module); n > 0; n-- {
			to, moves := destinations[c.Module[:n].String()]
			if other := staying[slices.Concat(to, c.Module[n:]).with(c.identity())]; moves && other != nil {
				displaced = append(displaced, pair{[]*Change{c}, []*Change{other}})
				break
			}
		}
	}
	return displaced
}
