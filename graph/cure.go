package graph

import "slices"

// Accepts reports whether a graph works with its rules in nodes of their own:
// nothing waits for itself, and no rule is refused.
func Accepts(nodes []Node) bool {
	_, cyclic := edgesOf(nodes).components()
	return !slices.Contains(cyclic, true) && len(Refusals(nodes)) == 0
}
