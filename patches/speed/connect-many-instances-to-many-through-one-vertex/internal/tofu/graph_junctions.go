// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/dag"
)

// junction is a vertex that does nothing. Where each of many vertices waits for each of
// many others, they all wait for a junction, which waits for the others. The order is the same.
type junction struct {
	name string

	// reversed is true if it leads from creators to the destroyers of objects with create_before_destroy.
	// CBDEdgeTransformer turns such edges round.
	reversed bool
}

func (j *junction) Name() string { return j.name }

// mayHaveJunctions is false for a graph that is shown, and for one that is built again to report an error.
func mayHaveJunctions(ctx context.Context) bool {
	return ctx.Value(shortened{}) != nil
}

// joiner connects vertices, and remembers what it has added.
type joiner struct {
	g         *Graph
	edges     []dag.Edge
	junctions []*junction
}

// join makes each of from wait for each of to.
func (j *joiner) join(from, to []dag.Vertex, reversed bool) {
	if len(from) > 1 && len(to) > 1 {
		between := &junction{name: "junction to " + dag.VertexName(to[0]), reversed: reversed}
		j.junctions = append(j.junctions, between)
		through := []dag.Vertex{j.g.Add(between)}
		j.join(from, through, false)
		from = through
	}
	for _, source := range from {
		for _, target := range to {
			if edge := dag.BasicEdge(source, target); !j.g.HasEdge(edge) {
				j.edges = append(j.edges, edge)
				j.g.Connect(edge)
			}
		}
	}
}

func (j *joiner) undo() {
	for _, edge := range j.edges {
		j.g.RemoveEdge(edge)
	}
	for _, between := range j.junctions {
		j.g.Remove(between)
	}
}

// related splits some vertices and the instances of one resource into the pairs of sets that OpenTofu connects.
// It leaves out what graphNodesAreResourceInstancesInDifferentInstancesOfSameModule is true for.
func related(others, instances []dag.Vertex) iter.Seq2[[]dag.Vertex, []dag.Vertex] {
	return func(yield func(others, instances []dag.Vertex) bool) {
		if len(others) == 0 || len(instances) == 0 {
			return
		}
		module := instances[0].(GraphNodeResourceInstance).ResourceInstanceAddr().Module
		split := func(all []dag.Vertex) (outside []dag.Vertex, inside map[string][]dag.Vertex) {
			inside = map[string][]dag.Vertex{}
			for _, v := range all {
				if instance, ok := v.(GraphNodeResourceInstance); ok && instance.ResourceInstanceAddr().Module.HasSameModule(module) {
					key := instance.ResourceInstanceAddr().Module.String()
					inside[key] = append(inside[key], v)
				} else {
					outside = append(outside, v)
				}
			}
			return outside, inside
		}
		outside, inside := split(others)
		if !yield(outside, instances) || len(inside) == 0 {
			return
		}
		_, neighbours := split(instances)
		for key, some := range inside {
			if !yield(some, neighbours[key]) {
				return
			}
		}
	}
}

// instanceGroup stands for the instances that a reference names, while ReferenceTransformer runs.
type instanceGroup struct {
	instances []dag.Vertex
}

// groupInstances returns a map in which a reference finds one group in place of a resource's
// instances, and a function that replaces the edges to those groups with edges to the instances.
func groupInstances(ctx context.Context, g *Graph, all ReferenceMap) (ReferenceMap, func()) {
	if !mayHaveJunctions(ctx) {
		return all, func() {}
	}
	groupable := func(v dag.Vertex) bool {
		instance, ok := v.(GraphNodeResourceInstance)
		// Which validation rules a vertex waits for is decided by its own edges to data sources and ephemeral resources.
		return ok && (g.rules == nil || instance.ResourceInstanceAddr().Resource.Resource.Mode == addrs.ManagedResourceMode)
	}
	var groups []*instanceGroup
	grouped := all
	for key, named := range all {
		if len(named) < 3 { // A resource's own vertex and one instance are not worth it.
			continue
		}
		var rest, instances []dag.Vertex
		for _, v := range slices.Compact(slices.Clone(named)) { // An instance without a key is listed twice.
			if _, destroys := v.(GraphNodeDestroyer); destroys {
				continue // No reference waits for one.
			}
			if groupable(v) {
				instances = append(instances, v)
			} else {
				rest = append(rest, v)
			}
		}
		if len(instances) == 0 && len(rest) == len(named) {
			continue
		}
		if len(groups) == 0 {
			grouped = maps.Clone(all)
		}
		group := &instanceGroup{instances}
		groups, grouped[key] = append(groups, group), append(rest, group)
	}
	return grouped, func() {
		for _, group := range groups {
			group.connect(g)
		}
	}
}

func (group *instanceGroup) connect(g *Graph) {
	readers, j := g.UpEdges(group), joiner{g: g}
	g.Remove(group)
	for i, v := range group.instances {
		if readers.Include(v) { // It waits for the others, and not for itself.
			readers.Delete(v)
			for from, to := range related([]dag.Vertex{v}, slices.Concat(group.instances[:i], group.instances[i+1:])) {
				j.join(from, to, false)
			}
		}
	}
	for from, to := range related(vertices(readers), group.instances) {
		j.join(from, to, false)
	}
}

// connectThroughJunctions adds the edges that follow from the dependencies in state, and reports whether it has.
// The maps hold the vertices of each resource in the configuration.
//
// OpenTofu drops an edge between providers that would close a cycle. If there is no cycle with all of them, it drops none.
func (t *DestroyEdgeTransformer) connectThroughJunctions(
	ctx context.Context, g *Graph, creators map[string][]GraphNodeCreator, destroyers map[string][]GraphNodeDestroyer,
) bool {
	if !mayHaveJunctions(ctx) {
		return false
	}
	j := joiner{g: g}
	createAfter := func(creating, destroying []dag.Vertex) {
		var first, last []dag.Vertex
		for _, v := range destroying {
			if cbd, ok := v.(GraphNodeDestroyerCBD); ok && cbd.CreateBeforeDestroy() {
				last = append(last, v)
			} else {
				first = append(first, v)
			}
		}
		j.join(creating, first, false)
		j.join(creating, last, true)
	}
	for resource, dependents := range byStateDependency(creators) {
		for creating, destroying := range related(dependents, asVertices(destroyers[resource])) {
			createAfter(creating, destroying)
		}
	}
	for resource, dependents := range byStateDependency(destroyers) {
		for first, last := range related(dependents, asVertices(destroyers[resource])) {
			j.join(last, first, false)
		}
		for destroying, creating := range related(dependents, asVertices(creators[resource])) {
			createAfter(creating, destroying)
		}
	}
	if t.Operation != walkDestroy && t.Operation != walkPlanDestroy && len(j.edges) > 0 && len(g.Cycles()) > 0 {
		j.undo()
		return false
	}
	return true
}

// byStateDependency lists the vertices under each resource that they depend on.
func byStateDependency[V dag.Vertex](byResource map[string][]V) map[string][]dag.Vertex {
	dependents := map[string][]dag.Vertex{}
	for _, all := range byResource {
		for _, v := range asVertices(all) {
			if instance, ok := v.(GraphNodeResourceInstance); ok {
				for _, dependency := range instance.StateDependencies() {
					key := dependency.String()
					dependents[key] = append(dependents[key], v)
				}
			}
		}
	}
	return dependents
}

func asVertices[V dag.Vertex](all []V) []dag.Vertex {
	result := make([]dag.Vertex, len(all))
	for i, v := range all {
		result[i] = v
	}
	return result
}

// reverseJunctions does for junctions what CBDEdgeTransformer does for edges.
func reverseJunctions(g *Graph) {
	for _, v := range g.Vertices() {
		if between, ok := v.(*junction); ok && between.reversed {
			creators, destroyers := g.UpEdges(v), g.DownEdges(v)
			g.Remove(v)
			(&joiner{g: g}).join(vertices(destroyers), vertices(creators), false)
		}
	}
}
