// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"cmp"
	"slices"

	"nigari/graph"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/dag"
	"github.com/opentofu/opentofu/internal/lang"
)

// missedReads are the edges that OpenTofu's graph lacks, although one vertex reads the other:
//
//	module.m["net"].id   for a call without for_each, where it waits for an output id, and not for net
//	module.m.a.id        for a call with for_each, where it waits for an output a, and not for id
//	identity = { … }     in an import block, where it waits for nothing
//
// The reader then gets a value or not, depending on which of the two is visited first.
type missedReads struct {
	config    *configs.Config
	providers ProviderFunctionMapping

	// named are the edges to one thing that a reference names. whole are those to each output of an
	// instance that is read as a whole, which may not need them all, and so give way in a cycle.
	named, whole []graph.Edge[dag.Vertex]

	added []dag.Edge
}

// withMissedReads adds to a builder's steps those that find and add the missed edges.
//
// The edges are there while unused values are pruned, so that an apply works out what is read,
// and in the finished graph. The other steps do not see them. So what -target selects, the
// dependencies in state and create_before_destroy stay as on stock.
func withMissedReads(steps []GraphTransformer) []GraphTransformer {
	reads, connected := &missedReads{}, false
	var result []GraphTransformer
	for _, step := range steps {
		switch step := step.(type) {
		case *ProviderFunctionTransformer:
			reads.config, reads.providers = step.Config, step.ProviderFunctionTracker
		case *ReferenceTransformer:
			result = append(result, step, transformerFunc(reads.find))
			continue
		case *pruneUnusedNodesTransformer:
			result = append(result, transformerFunc(reads.connect), step, transformerFunc(reads.disconnect))
			continue
		case *CloseableResourceTransformer, *CloseProviderTransformer:
			if !connected { // A provider or an ephemeral resource is closed after these readers too.
				result, connected = append(result, transformerFunc(reads.connect)), true
			}
		}
		result = append(result, step)
	}
	return result
}

// find runs where OpenTofu reads references, since some later vertices cannot be asked for theirs.
func (r *missedReads) find(g *Graph) error {
	if r.config == nil {
		return nil
	}
	for _, v := range g.Vertices() {
		if importer, ok := v.(importingResource); ok {
			identity := importer.identityReferences()
			r.addUnseen(g, v, addrs.RootModule, identity)
			r.addMisread(g, v, r.config, slices.Concat(importer.RootReferences(), identity))
		}
		switch reader := v.(type) {
		case GraphNodeDestroyer:
			if refs := reader.DestroyReferences(); len(refs) > 0 {
				r.addUnseen(g, v, vertexReferencePath(v), slices.DeleteFunc(slices.Clone(refs), func(ref *addrs.Reference) bool {
					_, isFunction := ref.Subject.(addrs.ProviderFunction)
					return !isFunction
				}))
				r.addMisread(g, v, r.config.Descendent(vertexReferencePath(v)), refs)
			}
		case GraphNodeReferencer:
			if module := r.config.Descendent(vertexReferencePath(v)); module != nil && len(module.Children) > 0 {
				r.addMisread(g, v, module, reader.References())
			}
		}
	}
	// Where edges close a cycle together, the order decides which stay. So it must not be a map's.
	for _, edges := range [][]graph.Edge[dag.Vertex]{r.named, r.whole} {
		slices.SortFunc(edges, func(a, b graph.Edge[dag.Vertex]) int { return cmp.Or(byName(a.From, b.From), byName(a.To, b.To)) })
	}
	return nil
}

// importingResource is a resource's vertex, which evaluates the import blocks that name it.
type importingResource interface {
	RootReferences() []*addrs.Reference
	identityReferences() []*addrs.Reference
}

func (n *NodeAbstractResource) identityReferences() []*addrs.Reference {
	var refs []*addrs.Reference
	for _, target := range n.importTargets {
		if target.IsFromImportBlock() {
			more, _ := lang.ReferencesInExpr(addrs.ParseRef, target.Config.Identity)
			refs = append(refs, more...)
		}
	}
	return refs
}

// addUnseen notes the edges for references that OpenTofu does not look at.
func (r *missedReads) addUnseen(g *Graph, reader dag.Vertex, module addrs.Module, refs []*addrs.Reference) {
	for _, ref := range refs {
		targets := g.referenceMap().addReference(module, reader, ref)
		if function, ok := ref.Subject.(addrs.ProviderFunction); ok {
			if by, known := r.providers.Lookup(module, function); known {
				targets = append(targets, providerVertexMap(g)[by.Provider.String()])
			}
		}
		r.named = appendEdges(r.named, reader, targets)
	}
}

// addMisread notes the edges for references in which OpenTofu takes an instance key for an output, or the reverse.
func (r *missedReads) addMisread(g *Graph, reader dag.Vertex, module *configs.Config, refs []*addrs.Reference) {
	for _, ref := range refs {
		read, ok := ref.Subject.(addrs.ModuleCallInstanceOutput)
		if !ok || module == nil || module.Module.ModuleCalls[read.Call.Call.Name] == nil {
			continue
		}
		find := func(subject addrs.Referenceable) []dag.Vertex {
			return g.referenceMap().addReference(module.Path, reader, &addrs.Reference{Subject: subject})
		}
		call := module.Module.ModuleCalls[read.Call.Call.Name]
		key, keyed := read.Call.Key.(addrs.StringKey)
		switch {
		case keyed && call.Count == nil && call.ForEach == nil:
			r.named = appendEdges(r.named, reader, find(addrs.ModuleCallOutput{Call: read.Call.Call, Name: string(key)}))
		case read.Call.Key != addrs.NoKey || call.ForEach == nil:
		case call.Inherits != nil && ref.SourceRange.ToHCL() == call.Inherits.DeclRange:
			// An inherited output names the base's output where others name a key, and so has its one edge already.
		case firstName(ref.Remaining) != "":
			r.named = appendEdges(r.named, reader, find(addrs.ModuleCallOutput{Call: read.Call.Call, Name: firstName(ref.Remaining)}))
		default:
			r.whole = appendEdges(r.whole, reader, slices.DeleteFunc(find(read.Call.Call), func(v dag.Vertex) bool {
				_, closes := v.(*nodeCloseModule)
				return closes
			}))
		}
	}
}

// firstName returns the attribute that a traversal starts with, written as .name or ["name"], if it does.
func firstName(traversal hcl.Traversal) string {
	if len(traversal) == 0 {
		return ""
	}
	switch step := traversal[0].(type) {
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		if step.Key.Type() == cty.String {
			return step.Key.AsString()
		}
	}
	return ""
}

func appendEdges(edges []graph.Edge[dag.Vertex], reader dag.Vertex, targets []dag.Vertex) []graph.Edge[dag.Vertex] {
	for _, target := range targets {
		if _, destroys := target.(GraphNodeDestroyer); target != nil && !destroys {
			edges = append(edges, graph.Edge[dag.Vertex]{From: reader, To: target})
		}
	}
	return edges
}

// connect adds each edge that closes no cycle. Stock accepts a configuration with one that would.
func (r *missedReads) connect(g *Graph) error {
	wanted := slices.DeleteFunc(slices.Concat(r.named, r.whole), func(edge graph.Edge[dag.Vertex]) bool {
		return !g.HasVertex(edge.From) || !g.HasVertex(edge.To) || g.HasEdge(dag.BasicEdge(edge.From, edge.To))
	})
	for _, edge := range graph.WithoutCycles(wanted, func(v dag.Vertex) []dag.Vertex { return vertices(g.DownEdges(v)) }) {
		r.added = append(r.added, dag.BasicEdge(edge.From, edge.To))
		g.Connect(dag.BasicEdge(edge.From, edge.To))
	}
	g.references = nil // Vertices are removed from here on.
	return nil
}

func (r *missedReads) disconnect(g *Graph) error {
	for _, edge := range r.added {
		g.RemoveEdge(edge)
	}
	r.added = nil
	return nil
}
