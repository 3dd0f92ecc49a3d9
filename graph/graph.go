// Package graph decides what waits for a validation rule, on an abstract graph.
// An edge leads from an object to one that it waits for.
//
// A rule waits only for what it reads. [Place] makes the users of a variable
// wait for its rules, through gates that do nothing but gather edges:
//
//	resource ──► gate ──► rule on min ──► min, max
//	    │          └────► rule on max ──► min, max, local.span
//	    └───────► min
package graph

import "strings"

// Kind says how a node takes part in validation.
type Kind int

const (
	// Value is a local, an output, or anything else without an effect.
	Value Kind = iota
	Variable
	Rule

	// Read is a data source or an ephemeral resource. A rule that reads it
	// reads the variables behind it.
	Read

	// Resource and Provider have effects, and hide the variables behind them.
	Resource
	Provider
)

// Node is an object of the configuration. It names others by their indexes.
type Node struct {
	Kind Kind

	// Module is the path of the node's module, such that a module's path is a
	// prefix of its descendants' and of no others.
	Module string

	// WaitsFor holds what the node needs in any case.
	WaitsFor []int

	// A rule is declared in Variable, which it also waits for. Own says that it
	// reads nothing else.
	Variable int
	Own      bool

	// Replaces holds the steps that destroy what this node creates anew.
	Replaces []int
}

func (n Node) within(module string) bool {
	return strings.HasPrefix(n.Module, module)
}

// edges is an adjacency list.
type edges [][]int

func edgesOf(nodes []Node) edges {
	result := make(edges, len(nodes))
	for i, node := range nodes {
		result[i] = node.WaitsFor[:len(node.WaitsFor):len(node.WaitsFor)]
	}
	return result
}

func (e edges) reversed() edges {
	result := make(edges, len(e))
	for from, targets := range e {
		for _, to := range targets {
			result[to] = append(result[to], from)
		}
	}
	return result
}
