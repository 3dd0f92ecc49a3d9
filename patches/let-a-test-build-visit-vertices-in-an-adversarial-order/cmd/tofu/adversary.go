// SPDX-License-Identifier: MPL-2.0

//go:build adversary

package main

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/opentofu/opentofu/internal/dag"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// This file is in bin/tofu-adversary alone, which the tests use to find a missing edge.
// It visits one vertex at a time, in an order that the number in NIGARI_ORDER decides.
func init() {
	seed, _ := strconv.Atoi(os.Getenv("NIGARI_ORDER"))
	dag.TestWalk = adversary(seed).walk
}

type adversary int

// starved are parts of the names of vertex types. Each seed visits one of these kinds only when
// nothing else is ready, so whatever reads such a vertex and does not wait for it comes too early.
var starved = []string{"Output", "Local", "Variable", "Resource"}

type rankedVertex struct {
	vertex dag.Vertex
	rank   uint64
}

func (seed adversary) rank(v dag.Vertex) rankedVertex {
	rank := uint64(crc32.ChecksumIEEE(fmt.Append(nil, dag.VertexName(v), seed)))
	rank = (rank * (2*uint64(seed) + 0x9e3779b1)) % (1 << 32) // A checksum alone keeps much of its order from seed to seed.
	if strings.Contains(fmt.Sprintf("%T", v), starved[int(seed)%len(starved)]) {
		rank += 1 << 32
	}
	return rankedVertex{v, rank}
}

// walk visits a vertex once all that it depends on have succeeded, and never if one has failed.
func (seed adversary) walk(g *dag.AcyclicGraph, visit dag.WalkFunc) tfdiags.Diagnostics {
	var ready []rankedVertex
	waiting := map[dag.Vertex]int{}
	for _, v := range g.Vertices() {
		for _, dependency := range g.DownEdges(v) {
			if g.HasVertex(dependency) {
				waiting[v]++
			}
		}
		if waiting[v] == 0 {
			ready = append(ready, seed.rank(v))
		}
	}
	var diags tfdiags.Diagnostics
	for len(ready) > 0 {
		slices.SortFunc(ready, func(a, b rankedVertex) int { return cmp.Compare(a.rank, b.rank) })
		v := ready[0].vertex
		ready = ready[1:]
		found := visit(v)
		if diags = diags.Append(found); found.HasErrors() {
			continue
		}
		for _, dependent := range g.UpEdges(v) {
			if waiting[dependent]--; waiting[dependent] == 0 {
				ready = append(ready, seed.rank(dependent))
			}
		}
	}
	return diags
}
