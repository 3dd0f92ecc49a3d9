// SPDX-License-Identifier: MPL-2.0

package refactoring

import (
	"maps"
	"slices"
	"strings"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/states"
)

// impliedLayerMoves returns the moves for the calls of wrappers and bases that gain or lose
// count. OpenTofu finds such a move through the module's own entry in state. A module without
// resources has no entry, so this gives OpenTofu a state that has one.
func impliedLayerMoves(cfg *configs.Config, state *states.State, explicit []MoveStatement) []MoveStatement {
	layers := states.NewState()
	for _, module := range state.Modules {
		at := cfg
		for i, step := range module.Addr {
			if at = at.Children[step.Name]; at == nil {
				break
			}
			if at.IsBase() || len(at.Module.InheritingCalls()) > 0 {
				layers.EnsureModule(module.Addr[:i+1])
			}
		}
	}
	return ImpliedMoveStatements(cfg, layers, explicit)
}

// handOver carries out the moved blocks that give the base an object whose name the wrapper
// declares too, as from module.kms to module.eks.module.kms. Each acts only while state has
// nothing in that base. After that, an object with the name is the wrapper's own.
func (a *adoption) handOver() (moved bool) {
	var handovers []MoveStatement
	a.cfg.DeepEach(func(c *configs.Config) {
		if c.Module.Inheritance != nil {
			for _, mv := range c.Module.Inheritance.Handovers {
				if from, to := addrs.UnifyMoveEndpoints(c.Path, mv.From, mv.To); from != nil && to != nil {
					handovers = append(handovers, MoveStatement{From: from, To: to})
				}
			}
		}
	})
	if len(handovers) == 0 {
		return false
	}
	for _, from := range resourceInstances(a.state) {
		for _, handover := range handovers {
			to, matches := from.MoveDestination(handover.From, handover.To)
			if !matches || a.state.ResourceInstance(to) != nil {
				continue
			}
			wrapper := len(handover.From.Module())
			if base := to.Module[:wrapper+len(to.Module)-len(from.Module)]; !a.inUse.Has(base) {
				a.adopt(from, to)
				moved = true
				break
			}
		}
	}
	return moved
}

// modulesInUse returns the module instances that state has something in or below.
// What a moved block has just taken down into a new layer does not count.
func (a *adoption) modulesInUse() addrs.Set[addrs.ModuleInstance] {
	inUse := addrs.MakeSet[addrs.ModuleInstance]()
	for _, addr := range resourceInstances(a.state) {
		if move, ok := a.results.Changes.GetOk(addr); ok && len(move.From.Module) < len(addr.Module) {
			continue
		}
		for i := range addr.Module {
			inUse.Add(addr.Module[:i+1])
		}
	}
	return inUse
}

// keepOrder rewrites the dependencies in state on what was adopted. They are all
// that orders the destruction of objects that the configuration no longer has.
func (a *adoption) keepOrder() {
	successors := addrs.MakeMap[addrs.ConfigResource, addrs.Set[addrs.ConfigResource]]()
	for _, move := range a.results.Changes.Values() {
		if from := move.From.ConfigResource(); len(move.To.Module) > len(move.From.Module) && a.adopted.Has(move.To) {
			if !successors.Has(from) {
				successors.Put(from, addrs.MakeSet[addrs.ConfigResource]())
			}
			successors.Get(from).Add(move.To.ConfigResource())
		}
	}
	if successors.Len() == 0 {
		return
	}
	remaining := addrs.MakeSet[addrs.ConfigResource]()
	instances := resourceInstances(a.state)
	for _, addr := range instances {
		remaining.Add(addr.ConfigResource())
	}
	for _, addr := range instances {
		instance := a.state.ResourceInstance(addr)
		for _, object := range append(slices.Collect(maps.Values(instance.Deposed)), instance.Current) {
			if object == nil || !slices.ContainsFunc(object.Dependencies, successors.Has) {
				continue
			}
			dependencies := addrs.MakeSet[addrs.ConfigResource]()
			for _, old := range object.Dependencies {
				if !successors.Has(old) || remaining.Has(old) {
					dependencies.Add(old)
				}
				maps.Copy(dependencies, successors.Get(old))
			}
			object.Dependencies = slices.SortedFunc(maps.Values(dependencies), func(a, b addrs.ConfigResource) int { return strings.Compare(a.String(), b.String()) })
		}
	}
}
