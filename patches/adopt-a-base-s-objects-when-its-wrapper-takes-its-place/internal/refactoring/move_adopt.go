// SPDX-License-Identifier: MPL-2.0

package refactoring

import (
	"slices"
	"sort"

	"nigari/configs/inherit"
	"nigari/configs/moves"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/states"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// Adopt moves each object that state holds in a wrapper's place into the base
// that declares it, and adds those moves to the results of ApplyMoves.
//
// An adopted object is subject to the moved blocks of its new module, and those may
// lead it into another wrapper. So adoption and moved blocks take turns until nothing moves.
// Adoptions are not written as move statements, since ApplyMoves is quadratic in those.
func Adopt(cfg *configs.Config, state *states.State, results MoveResults) tfdiags.Diagnostics {
	if !cfg.HasWrapper() {
		return nil
	}
	a := adoption{
		cfg: cfg, state: state, results: results,
		moved: FindMoveStatements(cfg), removed: findRemoveStatements(cfg, nil),
		left: addrs.MakeSet[addrs.AbsResourceInstance](), adopted: addrs.MakeSet[addrs.AbsResourceInstance](),
		followed: map[followedBlock]bool{},
	}
	a.withCarried = slices.Concat(a.moved, carriedMoves(cfg))
	a.followCounts()
	a.inUse = a.modulesInUse()
	for {
		handedOver := a.handOver()
		adopted, diags := a.adoptAll()
		if (!adopted && !handedOver) || diags.HasErrors() {
			a.keepOrder()
			return diags
		}
		a.apply(slices.Concat(a.withCarried, ImpliedMoveStatements(cfg, state, a.moved)))
		a.followCounts()
	}
}

// followCounts moves the layers that gain or lose count. A move changes the
// address that the next one starts from, so it takes the outermost in each round.
func (a *adoption) followCounts() {
	for moved := true; moved; {
		implied := impliedLayerMoves(a.cfg, a.state, a.moved)
		depth := func(s MoveStatement) int { return len(s.From.InModuleInstance(nil).(addrs.ModuleInstance)) }
		slices.SortStableFunc(implied, func(a, b MoveStatement) int { return depth(a) - depth(b) })
		for moved = false; !moved && len(implied) > 0; {
			level := slices.IndexFunc(implied, func(s MoveStatement) bool { return depth(s) > depth(implied[0]) })
			if level < 0 {
				level = len(implied)
			}
			moved, implied = a.apply(implied[:level]), implied[level:]
		}
	}
}

// apply reports whether the statements moved anything.
func (a *adoption) apply(statements []MoveStatement) bool {
	next := ApplyMoves(statements, a.state)
	for _, move := range next.Changes.Values() {
		a.record(move)
	}
	for _, blocked := range next.Blocked.Elements() {
		a.results.Blocked.PutElement(blocked)
	}
	return next.Changes.Len() > 0
}

func (a *adoption) adopt(from, to addrs.AbsResourceInstance) {
	a.state.MoveAbsResourceInstance(from, to)
	a.record(MoveSuccess{From: from, To: to, Implied: true})
	a.left.Add(from)
	a.adopted.Add(to)
}

type adoption struct {
	cfg     *configs.Config
	state   *states.State
	results MoveResults
	moved   []MoveStatement
	removed []*RemoveStatement

	// withCarried is moved, and the blocks that moves.Carried restates. Those do not hold back an implied move.
	withCarried []MoveStatement

	// left holds the addresses that objects were adopted from. One that a moved
	// block brings back stays, or the alternation would never end.
	left addrs.Set[addrs.AbsResourceInstance]

	// followed holds the moved blocks that objects were adopted for. Each counts once for
	// an object, since a block that leads out of a base can make its address grow for ever.
	followed map[followedBlock]bool

	adopted addrs.Set[addrs.AbsResourceInstance] // by where they are now
	inUse   addrs.Set[addrs.ModuleInstance]      // before any adoption
}

type followedBlock struct {
	object string // its address before any move
	block  int    // an index into withCarried
}

func (a *adoption) adoptAll() (adopted bool, diags tfdiags.Diagnostics) {
	ambiguous := addrs.MakeSet[addrs.ConfigResource]()
	for _, from := range resourceInstances(a.state) {
		if a.left.Has(from) || ambiguous.Has(from.ConfigResource()) {
			continue
		}
		homes := moves.Homes(site{a.cfg, from.Resource.Resource}, from.Module.Module(), func(path []moves.Hop) bool {
			return a.named(from, relocate(from, path))
		})
		homes = moves.WithoutStopovers(homes, func(first, second []moves.Hop) bool {
			return slices.ContainsFunc(a.withCarried, func(s MoveStatement) bool {
				to, matches := relocate(from, first).MoveDestination(s.From, s.To)
				return matches && to.Equal(relocate(from, second))
			})
		})
		open := slices.IndexFunc(homes, func(home []moves.Hop) bool {
			to := relocate(from, home)
			return moves.Adopts(home) && a.state.ResourceInstance(to) == nil && (a.fits(to.Module) || a.named(from, to))
		})
		switch {
		case open < 0:
		case len(homes) > 1:
			ambiguous.Add(from.ConfigResource())
			diags = diags.Append(moves.AmbiguousHome(from.String(), from.Resource.Resource.String(), homes[0], homes[1]))
		default:
			to := relocate(from, homes[open])
			for _, block := range a.blocksToFollow(from, to) {
				a.followed[block] = true
			}
			a.adopt(from, to)
			adopted = true
		}
	}
	return adopted, diags
}

// fits reports whether a module's address has a string key at exactly the calls that have for_each.
// If not, it is the address of another layer's call, which only has the same name.
func (a *adoption) fits(module addrs.ModuleInstance) bool {
	at := a.cfg
	for _, step := range module {
		_, keyed := step.InstanceKey.(addrs.StringKey)
		if call := at.Module.ModuleCalls[step.Name]; call == nil || keyed != (call.ForEach != nil) {
			return false
		}
		at = at.Children[step.Name]
	}
	return true
}

// resourceInstances includes data resources, whose provider may have moved too.
// An instance's deposed objects move with it.
func resourceInstances(state *states.State) []addrs.AbsResourceInstance {
	var all []addrs.AbsResourceInstance
	for _, module := range state.Modules {
		for _, resource := range module.Resources {
			for key := range resource.Instances {
				all = append(all, resource.Addr.Instance(key))
			}
		}
	}
	sort.Slice(all, func(i, j int) bool { return all[i].Less(all[j]) })
	return all
}

// named reports whether a moved or removed block would act on the object at from, if it were at to.
func (a *adoption) named(from, to addrs.AbsResourceInstance) bool {
	return len(a.blocksToFollow(from, to)) > 0 || slices.ContainsFunc(a.removed, func(s *RemoveStatement) bool {
		return s.From.TargetContains(to.ConfigResource())
	})
}

// blocksToFollow returns the moved blocks that would act on the object at from, if it
// were at to, less those that it was adopted for before.
func (a *adoption) blocksToFollow(from, to addrs.AbsResourceInstance) []followedBlock {
	var blocks []followedBlock
	for i, s := range a.withCarried {
		if _, matches := to.MoveDestination(s.From, s.To); !matches {
			continue
		}
		original := from
		if earlier, moved := a.results.Changes.GetOk(from); moved {
			original = earlier.From
		}
		if block := (followedBlock{original.String(), i}); !a.followed[block] {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// record joins a move to any earlier one of the same object.
func (a *adoption) record(move MoveSuccess) {
	if a.adopted.Has(move.From) {
		a.adopted.Add(move.To)
	}
	if earlier, ok := a.results.Changes.GetOk(move.From); ok {
		a.results.Changes.Remove(move.From)
		move.From, move.Implied = earlier.From, move.Implied && earlier.Implied
	}
	if !move.From.Equal(move.To) {
		a.results.Changes.Put(move.To, move)
	}
}

// relocate returns addr with the steps that path adds. The others keep their keys.
func relocate(addr addrs.AbsResourceInstance, path []moves.Hop) addrs.AbsResourceInstance {
	var module addrs.ModuleInstance
	own := addr.Module
	for _, hop := range path {
		switch {
		case hop.Into != nil && hop.Into.Counted:
			module = append(module, addrs.ModuleInstanceStep{Name: hop.Name, InstanceKey: addrs.IntKey(0)})
		case hop.Into != nil:
			module = append(module, addrs.ModuleInstanceStep{Name: hop.Name})
		default:
			module, own = append(module, own[0]), own[1:]
		}
	}
	return addr.Resource.Absolute(module)
}

// site implements nigari/configs/moves.Site.
type site struct {
	cfg      *configs.Config
	resource addrs.Resource
}

func (s site) Child(call string) moves.Site {
	if child := s.cfg.Children[call]; child != nil {
		return site{child, s.resource}
	}
	return nil
}

func (s site) Calls() []*inherit.Call {
	return s.cfg.Module.InheritingCalls()
}

func (s site) Declares() bool {
	return s.cfg.Module.ResourceByAddr(s.resource) != nil
}
