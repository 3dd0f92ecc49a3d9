package graph

// Edge says that one node waits for another.
type Edge[N comparable] struct {
	From, To N
}

// WithoutCycles returns those of the wanted edges that a graph can take without
// gaining a cycle. next gives the nodes that a node waits for already. Where two
// wanted edges would close a cycle together, the earlier one is taken.
func WithoutCycles[N comparable](wanted []Edge[N], next func(N) []N) []Edge[N] {
	ends := make([]N, 0, 2*len(wanted))
	for _, edge := range wanted {
		ends = append(ends, edge.From, edge.To)
	}
	nodes := Reach(ends, next)
	index := make(map[N]int, len(nodes))
	for i, node := range nodes {
		index[node] = i
	}
	taken, all := make(edges, len(nodes)), make(edges, len(nodes))
	for i, node := range nodes {
		for _, target := range next(node) {
			taken[i], all[i] = append(taken[i], index[target]), append(all[i], index[target])
		}
	}
	for _, edge := range wanted {
		all[index[edge.From]] = append(all[index[edge.From]], index[edge.To])
	}

	// A cycle stays inside one component of the graph that has every edge. So only
	// an edge inside a component needs a search, and the search need not leave it.
	component, _ := all.components()
	var result []Edge[N]
	for _, edge := range wanted {
		from, to := index[edge.From], index[edge.To]
		inside := func(node int) []int {
			if component[node] != component[from] {
				return nil
			}
			return taken[node]
		}
		if Path([]int{to}, inside, func(node int) bool { return node == from }) == nil {
			taken[from], result = append(taken[from], to), append(result, edge)
		}
	}
	return result
}
