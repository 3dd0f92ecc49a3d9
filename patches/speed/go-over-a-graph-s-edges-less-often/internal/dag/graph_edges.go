// SPDX-License-Identifier: MPL-2.0

package dag

// allEdges makes the edges from the sets of each vertex's neighbours, which hold them already.
func (g *Graph) allEdges() []Edge {
	var edges []Edge
	for target := range g.upEdges {
		edges = append(edges, g.edgesInto(target)...)
	}
	return edges
}

// edgesInto makes those that lead to the vertex with a hash code.
func (g *Graph) edgesInto(target any) []Edge {
	var edges []Edge
	for code, source := range g.upEdges[target] {
		edges = append(edges, BasicEdge(source, g.downEdges[code][target]))
	}
	return edges
}

func (g *Graph) edgeSet() Set {
	edges := Set{}
	for _, edge := range g.allEdges() {
		edges.Add(edge)
	}
	return edges
}
