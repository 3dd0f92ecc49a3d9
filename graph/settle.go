package graph

import "slices"

// wishes are edges that are wanted where they close no cycle. They run between
// the nodes placed so far and gates of their own, numbered from firstGate.
type wishes struct {
	edges
	firstGate int
}

func (w *wishes) gate() int {
	w.edges = append(w.edges, nil)
	return len(w.edges) - 1
}

func (w *wishes) add(from, to int) {
	w.edges[from] = append(w.edges[from], to)
}

// waitsFor returns the edges that a node or gate has so far.
func (p *placement) waitsFor(n int) []int {
	if n >= len(p.nodes) {
		return p.added[n]
	}
	return slices.Concat(p.needs[n], p.added[n])
}

// settle adds what can be granted of the wishes that propose makes.
//
// Those between strongly connected components are granted. Within one they are
// dropped, and two gates stand in. Each member that lost a wish waits for what
// the component's gates lead to outside it. Whatever depends on the component
// waits for all the rules in it.
func (p *placement) settle(propose func(*wishes)) {
	wanted := &wishes{make(edges, len(p.added)), len(p.added)}
	propose(wanted)

	all := slices.Clone(wanted.edges)
	for n := range wanted.firstGate {
		all[n] = append(p.waitsFor(n), all[n]...)
	}
	component, cyclic := all.components()

	granted := &wishes{make(edges, len(all)), wanted.firstGate}
	before, after := map[int]int{}, map[int]int{}
	for c, isCyclic := range cyclic {
		if isCyclic {
			before[c], after[c] = granted.gate(), granted.gate()
			granted.add(after[c], before[c])
		}
	}
	for from, targets := range wanted.edges {
		c := component[from]
		source := from
		if cyclic[c] && from >= wanted.firstGate {
			source = before[c]
		}
		for _, to := range targets {
			switch d := component[to]; {
			case d == c && from < wanted.firstGate:
				granted.add(from, before[c])
			case d == c && to < wanted.firstGate:
				granted.add(after[c], to)
			case d == c:
			case cyclic[d] && to >= wanted.firstGate:
				granted.add(source, after[d])
			default:
				granted.add(source, to)
			}
		}
	}
	for from, node := range p.nodes {
		for _, to := range node.WaitsFor {
			if d := component[to]; cyclic[d] && d != component[from] && node.Kind != Rule {
				granted.add(from, after[d])
			}
		}
	}
	p.grant(granted)
}

// grant keeps only the gates that something waits for and that join two or more edges.
func (p *placement) grant(w *wishes) {
	const nothing = -1
	standsFor := map[int]int{}
	var resolve func(targets []int) []int
	resolve = func(targets []int) (resolved []int) {
		for _, to := range targets {
			if _, ok := standsFor[to]; !ok && to >= w.firstGate {
				switch behind := resolve(w.edges[to]); len(behind) {
				case 0:
					standsFor[to] = nothing
				case 1:
					standsFor[to] = behind[0]
				default:
					standsFor[to], p.added = len(p.added), append(p.added, behind)
				}
			}
			if to >= w.firstGate {
				to = standsFor[to]
			}
			if to != nothing {
				resolved = append(resolved, to)
			}
		}
		slices.Sort(resolved)
		return slices.Compact(resolved)
	}
	for n := range w.firstGate {
		resolved := resolve(w.edges[n])
		p.added[n] = append(p.added[n], resolved...)
	}
}
