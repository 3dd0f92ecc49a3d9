// SPDX-License-Identifier: MPL-2.0

package dag

import "iter"

// HasDependent reports whether one of UpEdges(v) matches, without copying them.
func (g *Graph) HasDependent(v Vertex, matches func(Vertex) bool) bool {
	for _, dependent := range g.upEdgesNoCopy(v) {
		if matches(dependent) {
			return true
		}
	}
	return false
}

// Dependencies yields DownEdges(v), without copying them.
func (g *Graph) Dependencies(v Vertex) iter.Seq[Vertex] {
	return func(yield func(Vertex) bool) {
		for _, dependency := range g.downEdgesNoCopy(v) {
			if !yield(dependency) {
				return
			}
		}
	}
}

// IsTop reports whether UpEdges(v) is empty, without copying them.
func (g *Graph) IsTop(v Vertex) bool {
	return len(g.upEdgesNoCopy(v)) == 0
}
