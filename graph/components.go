package graph

// components numbers the strongly connected components, by Tarjan's algorithm,
// and reports which of them have more than one node.
func (e edges) components() (of []int, cyclic []bool) {
	of = make([]int, len(e))
	order := make([]int, len(e)) // from 1, in the order of first visit
	done := make([]bool, len(e))
	var stack []int
	visited := 0

	var visit func(node int) int
	visit = func(node int) int {
		visited++
		order[node] = visited
		lowest, bottom := visited, len(stack)
		stack = append(stack, node)
		for _, next := range e[node] {
			switch {
			case order[next] == 0:
				lowest = min(lowest, visit(next))
			case !done[next]:
				lowest = min(lowest, order[next])
			}
		}
		if lowest == order[node] {
			for _, member := range stack[bottom:] {
				of[member], done[member] = len(cyclic), true
			}
			cyclic = append(cyclic, len(stack)-bottom > 1)
			stack = stack[:bottom]
		}
		return lowest
	}
	for node := range e {
		if order[node] == 0 {
			visit(node)
		}
	}
	return of, cyclic
}
