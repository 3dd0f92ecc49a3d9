package graph

// Coverage says which rules the users of a variable wait for.
type Coverage int

const (
	// Declared is the rules in the variable's own block. Where stock accepts a
	// graph, resources are then ordered as on stock.
	Declared Coverage = iota

	// Readers is also every other rule that reads the variable. The destroy
	// step of a replacement waits for what its create step waits for.
	Readers
)

// Place returns the edges to add, for each node and then for each new gate.
// They close no cycle: an object that would wait for itself does not wait.
//
// Demands are met in order of strength, and each kind takes the edges of the
// stronger ones as given, so that it cannot undo them.
func Place(nodes []Node, coverage Coverage) [][]int {
	p := &placement{nodes: nodes, needs: edgesOf(nodes), added: make(edges, len(nodes))}
	p.users = p.needs.reversed()
	modules := p.modules()

	p.settle(p.proposeOwnRules)
	p.settle(func(w *wishes) {
		for _, m := range modules {
			p.proposeRules(w, m, Declared)
		}
	})
	if coverage == Readers {
		p.settle(func(w *wishes) {
			for _, m := range modules {
				p.proposeRules(w, m, Readers)
			}
		})
		p.settle(p.proposeReplacements)
	}
	return p.added
}

type placement struct {
	nodes        []Node
	needs, users edges // as given, and reversed
	added        edges // longer than nodes, by the gates
}

// module is the rules of one module, and the nodes whose values they read.
type module struct {
	path    string
	rules   []int
	feeders []int
}

func (p *placement) modules() []*module {
	var modules []*module
	byPath := map[string]*module{}
	for i, node := range p.nodes {
		if node.Kind != Rule {
			continue
		}
		if byPath[node.Module] == nil {
			byPath[node.Module] = &module{path: node.Module}
			modules = append(modules, byPath[node.Module])
		}
		byPath[node.Module].rules = append(byPath[node.Module].rules, i)
	}
	for _, m := range modules {
		m.feeders = Reach(m.rules, func(n int) (next []int) {
			for _, need := range p.needs[n] {
				if node := p.nodes[need]; node.within(m.path) && (node.Kind == Value || node.Kind == Variable || node.Kind == Read) {
					next = append(next, need)
				}
			}
			return next
		})[len(m.rules):]
	}
	return modules
}

// proposeOwnRules holds everything but other rules back from a variable until
// the rules that read only that variable have passed.
func (p *placement) proposeOwnRules(w *wishes) {
	gates := map[int]int{}
	for i, node := range p.nodes {
		if node.Kind != Rule || !node.Own {
			continue
		}
		if _, ok := gates[node.Variable]; !ok {
			gates[node.Variable] = w.gate()
			for _, user := range p.users[node.Variable] {
				if p.nodes[user].Kind != Rule {
					w.add(user, gates[node.Variable])
				}
			}
		}
		w.add(gates[node.Variable], i)
	}
}

// proposeRules gives each feeder two gates, so that the edges stay linear.
// readers leads up to the rules that read the feeder. guard leads down to the
// variables that it is made of, and from there to their readers.
//
// A feeder without an effect does not wait itself, or one false rule would hide
// the next. Its users wait in its stead.
func (p *placement) proposeRules(w *wishes, m *module, coverage Coverage) {
	readers, guard := make(map[int]int, len(m.feeders)), make(map[int]int, len(m.feeders))
	for _, n := range m.feeders {
		readers[n], guard[n] = w.gate(), w.gate()
	}
	for _, n := range m.feeders {
		if p.nodes[n].Kind == Variable && p.nodes[n].Module == m.path {
			w.add(guard[n], readers[n])
		}
		for _, u := range p.users[n] {
			user := p.nodes[u]
			_, feeds := guard[u]
			switch {
			case user.Kind == Rule:
				if user.Module == m.path && (coverage == Readers || user.Variable == n) {
					w.add(readers[n], u)
				}
			case !feeds || user.Kind == Read:
				w.add(u, guard[n])
			}
			if feeds {
				w.add(guard[u], guard[n])
			}
			if feeds && coverage == Readers {
				w.add(readers[n], readers[u])
			}
		}
	}
}

// proposeReplacements keeps an object from being destroyed for a value that a
// rule then refuses. The destroy step waits for the rules alone, not for the
// other objects that the create step needs.
func (p *placement) proposeReplacements(w *wishes) {
	gates := map[int]int{}
	var rulesBehind func(n int) int
	rulesBehind = func(n int) int {
		if n >= len(p.nodes) || p.nodes[n].Kind == Rule {
			return n
		}
		if _, ok := gates[n]; !ok {
			gates[n] = w.gate()
			for _, next := range p.waitsFor(n) {
				w.add(gates[n], rulesBehind(next))
			}
		}
		return gates[n]
	}
	for i, node := range p.nodes {
		for _, destroy := range node.Replaces {
			w.add(destroy, rulesBehind(i))
		}
	}
}
