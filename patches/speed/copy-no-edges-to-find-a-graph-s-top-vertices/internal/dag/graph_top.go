// SPDX-License-Identifier: MPL-2.0

package dag

// IsTop reports whether UpEdges(v) is empty, without copying them.
func (g *Graph) IsTop(v Vertex) bool {
	return len(g.upEdgesNoCopy(v)) == 0
}
