// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"math/big"
	"slices"

	"github.com/opentofu/opentofu/internal/dag"
)

// OpenTofu walks the graph from each instance of a resource, to find what it depends on or what depends on it.
// The functions here give the same answers, and visit each vertex once for all instances.

// ancestorsOutside returns the ancestors of some vertices, but for those in known, which must hold its members' ancestors.
func ancestorsOutside(g *Graph, known dag.Set, from ...dag.Vertex) dag.Set {
	found := dag.Set{}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		for v := range g.Dependencies(queue[0]) {
			if !known.Include(v) && !found.Include(v) {
				found.Add(v)
				queue = append(queue, v)
			}
		}
	}
	return found
}

// neededByCBD returns the vertices that have a descendant with create_before_destroy.
func neededByCBD(g *Graph) dag.Set {
	return ancestorsOutside(g, nil, slices.DeleteFunc(g.Vertices(), func(v dag.Vertex) bool {
		cbd, ok := v.(GraphNodeDestroyerCBD)
		return !ok || !cbd.CreateBeforeDestroy()
	})...)
}

// resourcesBehind finds the resources of the configuration among a vertex's ancestors.
type resourcesBehind struct {
	g *Graph

	// numbers gives each resource its place in examples, which holds one of its vertices, and its bit in a set.
	numbers  map[string]int
	examples []dag.Vertex

	// sets holds the resources of each vertex and its ancestors, or nil while they are looked for. No set is changed once it is here.
	sets   map[dag.Vertex]*big.Int
	cyclic bool
}

func newResourcesBehind(g *Graph) *resourcesBehind {
	return &resourcesBehind{g: g, numbers: map[string]int{}, sets: map[dag.Vertex]*big.Int{}}
}

// of returns at least one vertex for each resource among the ancestors of v, and none of any other resource.
func (r *resourcesBehind) of(v dag.Vertex) ([]dag.Vertex, error) {
	set := r.behind(v)
	if r.cyclic { // Pruning or targeting may yet remove the cycle.
		all, err := r.g.Ancestors(v)
		return vertices(all), err
	}
	var found []dag.Vertex
	for i := range set.BitLen() {
		if set.Bit(i) == 1 {
			found = append(found, r.examples[i])
		}
	}
	return found, nil
}

var noResources = new(big.Int)

// behind shares a dependency's set where it can, since most vertices add nothing to one.
func (r *resourcesBehind) behind(v dag.Vertex) *big.Int {
	set := noResources
	for dependency := range r.g.Dependencies(v) {
		switch more := r.including(dependency); {
		case set == noResources:
			set = more
		case more != noResources && more != set:
			if union := new(big.Int).Or(set, more); union.Cmp(set) != 0 {
				set = union
			}
		}
	}
	return set
}

func (r *resourcesBehind) including(v dag.Vertex) *big.Int {
	set, seen := r.sets[v]
	if r.cyclic = r.cyclic || seen && set == nil; r.cyclic {
		return noResources
	}
	if !seen {
		r.sets[v] = nil
		set = r.behind(v)
		own := depMap{}
		own.add(v)
		for address := range own {
			if _, ok := r.numbers[address]; !ok {
				r.numbers[address], r.examples = len(r.examples), append(r.examples, v)
			}
			if number := r.numbers[address]; set.Bit(number) == 0 {
				set = new(big.Int).SetBit(set, number, 1)
			}
		}
		r.sets[v] = set
	}
	return set
}
