// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"context"
	"slices"
	"sync"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/dag"
)

func init() {
	shortcuts = append(shortcuts, withKeyedOutputs)
}

// withKeyedOutputs makes module.m["net"].id wait for the output net, where m has no count or
// for_each. OpenTofu takes that for the output id of an instance, and so reads net at any time.
//
// The edges are added last, so that targets and the dependencies in state stay stock's.
// If they make a cycle, the graph is built again without them.
func withKeyedOutputs(steps []GraphTransformer) []GraphTransformer {
	for i, step := range steps {
		if expansion, ok := step.(*ModuleExpansionTransformer); ok && expansion.Config != nil {
			found := &findKeyedOutputs{config: expansion.Config}
			return append(slices.Insert(steps, i+1, GraphTransformer(found)), waitForKeyedOutputs{found})
		}
	}
	return steps
}

// findKeyedOutputs runs where OpenTofu reads references: some later nodes cannot be asked for them.
type findKeyedOutputs struct {
	config *configs.Config
	edges  []dag.Edge
}

func (t *findKeyedOutputs) Transform(_ context.Context, g *Graph) error {
	vertices := g.Vertices()
	referenceable := sync.OnceValue(func() ReferenceMap { return NewReferenceMap(vertices) })
	for _, v := range vertices {
		reader, ok := v.(GraphNodeReferencer)
		if _, destroys := v.(GraphNodeDestroyer); !ok || destroys {
			continue
		}
		caller := t.config.Descendent(vertexReferencePath(v))
		if caller == nil || len(caller.Module.ModuleCalls) == 0 {
			continue
		}
		for _, ref := range reader.References() {
			if output, ok := keyedOutput(caller.Module, ref); ok {
				for _, node := range referenceable().addReference(caller.Path, v, &addrs.Reference{Subject: output}) {
					t.edges = append(t.edges, dag.BasicEdge(v, node))
				}
			}
		}
	}
	return nil
}

func keyedOutput(caller *configs.Module, ref *addrs.Reference) (addrs.ModuleCallOutput, bool) {
	read, _ := ref.Subject.(addrs.ModuleCallInstanceOutput)
	key, keyed := read.Call.Key.(addrs.StringKey)
	call := caller.ModuleCalls[read.Call.Call.Name]
	return addrs.ModuleCallOutput{Call: read.Call.Call, Name: string(key)}, keyed && call != nil && call.Count == nil && call.ForEach == nil
}

type waitForKeyedOutputs struct {
	found *findKeyedOutputs
}

func (t waitForKeyedOutputs) Transform(_ context.Context, g *Graph) error {
	for _, edge := range t.found.edges {
		if g.HasVertex(edge.Source()) && g.HasVertex(edge.Target()) {
			g.Connect(edge)
		}
	}
	return nil
}
