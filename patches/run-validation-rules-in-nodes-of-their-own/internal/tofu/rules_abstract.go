// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"strings"

	"nigari/graph"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/dag"
)

// abstractGraph describes g for the nigari/graph package, with the vertex at each index.
func abstractGraph(g *Graph) ([]dag.Vertex, []graph.Node) {
	all := g.Vertices()
	index := make(map[dag.Vertex]int, len(all))
	for i, v := range all {
		index[v] = i
	}
	nodes := make([]graph.Node, len(all))
	for i, v := range all {
		node := &nodes[i]
		node.Kind = kindOf(v)
		if in, ok := v.(GraphNodeModulePath); ok && !in.ModulePath().IsRoot() {
			node.Module = strings.Join(in.ModulePath(), ".") + "."
		}
		if rule, ok := v.(*nodeExpandRule); ok {
			node.Variable, node.Own = index[rule.variable], rule.own
		}
		for _, need := range g.DownEdges(v) {
			node.WaitsFor = append(node.WaitsFor, index[need])
			if replaces(v, need) {
				node.Replaces = append(node.Replaces, index[need])
			}
		}
	}
	return all, nodes
}

func kindOf(v dag.Vertex) graph.Kind {
	switch v := v.(type) {
	case *nodeVariableReference:
		return graph.Variable
	case *nodeExpandRule:
		return graph.Rule
	case GraphNodeProvider:
		return graph.Provider
	case GraphNodeConfigResource:
		if v.ResourceAddr().Resource.Mode == addrs.ManagedResourceMode {
			return graph.Resource
		}
		return graph.Read
	}
	return graph.Value
}

// replaces reports whether two vertices are the create and destroy steps of one instance.
func replaces(create, destroy dag.Vertex) bool {
	creator, creates := create.(GraphNodeCreator)
	destroyer, destroys := destroy.(GraphNodeDestroyer)
	return creates && destroys && creator.CreateAddr() != nil && destroyer.DestroyAddr() != nil &&
		creator.CreateAddr().Equal(*destroyer.DestroyAddr())
}
