package graph

import "slices"

// Path returns a shortest path from one of starts to a node that is a goal,
// both ends included, or nil if there is none.
func Path[N comparable](starts []N, next func(N) []N, goal func(N) bool) []N {
	type step struct {
		node N
		from int // an index into queue, or -1
	}
	var queue []step
	seen := map[N]bool{}
	enqueue := func(nodes []N, from int) {
		for _, node := range nodes {
			if !seen[node] {
				seen[node] = true
				queue = append(queue, step{node, from})
			}
		}
	}
	enqueue(starts, -1)
	for i := 0; i < len(queue); i++ {
		if !goal(queue[i].node) {
			enqueue(next(queue[i].node), i)
			continue
		}
		var path []N
		for ; i >= 0; i = queue[i].from {
			path = append(path, queue[i].node)
		}
		slices.Reverse(path)
		return path
	}
	return nil
}

// Reach returns starts and all that can be reached from them, each once.
func Reach[N comparable](starts []N, next func(N) []N) []N {
	var reached []N
	Path(starts, next, func(node N) bool {
		reached = append(reached, node)
		return false
	})
	return reached
}
