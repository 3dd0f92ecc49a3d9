// SPDX-License-Identifier: MPL-2.0

package dag

// isPlainlyValid reports whether every edge can be followed from a single root, leaving
// each vertex only after all that depend on it. That rules out cycles, and costs far
// less than finding them. A valid graph fails this only if an edge starts outside it.
func (g *AcyclicGraph) isPlainlyValid() bool {
	var ready []Vertex
	edges := 0
	waiting := make(map[Vertex]int, len(g.vertices))
	for code := range g.vertices {
		if waiting[code] = len(g.upEdges[code]); waiting[code] == 0 {
			ready = append(ready, code)
		}
	}
	for _, targets := range g.downEdges {
		edges += len(targets)
	}
	if len(ready) != 1 {
		return false
	}
	for len(ready) > 0 {
		source := ready[len(ready)-1]
		ready = ready[:len(ready)-1]
		for target := range g.downEdges[source] {
			edges--
			if waiting[target]--; waiting[target] == 0 {
				ready = append(ready, target)
			}
		}
	}
	return edges == 0
}
