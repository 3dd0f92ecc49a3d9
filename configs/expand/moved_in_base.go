package expand

import (
	"slices"
	"strings"

	"nigari/configs/inherit"
	"nigari/configs/moves"
	"nigari/configs/tree"
)

// A wrapper's own moved or removed block may start at an object that its base no longer has:
//
//	moved {
//	  from = module.base.aws_vpc.old
//	  to   = module.base.aws_vpc.new
//	}
//
// A caller who comes from the earlier base has aws_vpc.old, which Nigari adopts for that block. So it needs a generated block too.

// layer is a [moves.Layer].
type layer struct {
	e *expansion
	m *tree.Module
}

func (l layer) Child(call string) moves.Layer {
	if l.m = l.m.Children[call]; l.m != nil {
		return l
	}
	return nil
}

func (l layer) Calls() []*inherit.Call { return l.m.Calls }

func (l layer) Moved() []moves.Block {
	var blocks []moves.Block
	for _, m := range l.e.moves(l.m) {
		blocks = append(blocks, moves.Block{From: m.from, To: m.to})
	}
	return blocks
}

func (l layer) Keys(object string) (moves.KeyKind, bool) {
	kinds := map[string]moves.KeyKind{"count": moves.IntKeys, "for_each": moves.StringKeys}
	return kinds[l.e.repetition(l.m, object)], slices.Contains(l.e.objects(l.m), object)
}

// carried returns the blocks that [moves.Carried] restates for a module.
func (e *expansion) carried(m *tree.Module) []move {
	var found []move
	for _, b := range moves.Carried(layer{e, m}) {
		found = append(found, move{from: b.From, to: b.To})
	}
	return found
}

// carriedMoves returns those of the module's carried blocks that stock accepts beside the written ones.
// It warns of each block that is left out.
func (u *unit) carriedMoves() []move {
	for _, b := range moves.Withheld(layer{u.e, u.Module}) {
		u.e.warn(inheritingCall(u.Module, b.From).DeclRange, "Objects get no moved block",
			"A moved block for one instance names an earlier call of the base. A caller who comes from an earlier release of the base "+
				"needs it as a block from %s to %s, and would lose that object. Add that block, unless the instance is in use again.", b.From, b.To)
	}
	var found []move
	for _, m := range u.e.carried(u.Module) {
		if u.e.isWrittenDestination(u.Module, m.to) || slices.ContainsFunc(found, func(other move) bool { return other.to == m.to }) {
			u.warnOfTakenDestination(inheritingCall(u.Module, m.from), m)
		} else {
			found = append(found, m)
		}
	}
	return found
}

func (u *unit) warnOfTakenDestination(c *inherit.Call, m move) {
	u.e.warn(c.DeclRange, "Objects get no moved block",
		"A caller who comes from an earlier release of the base needs a block from %s to %s. Another block leads there, "+
			"and stock OpenTofu would refuse a second. Such a caller should upgrade the base first, or apply the change with Nigari.", m.from, m.to)
}

// isWrittenDestination reports whether a written block, in a module or below it, leads to an address.
func (e *expansion) isWrittenDestination(m *tree.Module, address string) bool {
	if slices.ContainsFunc(e.moves(m), func(w move) bool { return w.to == address }) {
		return true
	}
	c := inheritingCall(m, address)
	return c != nil && strings.HasPrefix(address, adoptedInto(c)) &&
		e.isWrittenDestination(m.Children[c.Name], strings.TrimPrefix(address, adoptedInto(c)))
}

// entry is a block of a wrapper that starts inside a base.
type entry struct {
	move
	object string          // the resource or call in that base
	calls  []*inherit.Call // those that lead to that base
}

// entries returns the written and carried blocks of a module that start at or below the base of one of its calls.
func (e *expansion) entries(m *tree.Module, c *inherit.Call) []entry {
	var found []entry
	for _, w := range slices.Concat(e.moves(m), e.carried(m)) {
		var calls []*inherit.Call
		at, rest := m, w.from
		for next := inheritingCall(at, rest); next != nil && (next.Counted || !next.Repeated); next = inheritingCall(at, rest) {
			into := adoptedInto(next)
			if w.to == "" { // The address in a removed block has no keys.
				into = next.String() + "."
			}
			if !strings.HasPrefix(rest, into) {
				break
			}
			calls, at, rest = append(calls, next), at.Children[next.Name], rest[len(into):]
		}
		if len(calls) > 0 && calls[0] == c && !strings.HasPrefix(rest, "data.") {
			found = append(found, entry{w, head(rest), calls})
		}
	}
	return found
}

// dropsLayer reports whether the block moves a call's objects up into a module around it.
// Stock takes a block that leads to its from for a cycle.
func (n entry) dropsLayer() bool {
	return n.to != "" && strings.HasPrefix(n.from, n.to+".")
}

// adoptable returns the resources and calls that belong in a call's base: those that the base has a
// place for, and those that only the wrapper's blocks name there.
func (e *expansion) adoptable(m *tree.Module, c *inherit.Call) []string {
	found, elsewhere := slices.Clone(e.knownObjects(m.Children[c.Name])), e.objects(m)
	for _, other := range m.Calls {
		elsewhere = append(elsewhere, e.knownObjects(m.Children[other.Name])...)
	}
	for _, n := range e.entries(m, c) {
		if !n.dropsLayer() && !slices.Contains(elsewhere, n.object) {
			found = append(found, n.object)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// deeperMoves returns the moves that take an object on from a call's base to a block that starts further down
// the chain. The layers in between have no block for the object, since they do not know of it.
func (u *unit) deeperMoves(c *inherit.Call) []move {
	var found []move
	entries := u.e.entries(u.Module, c)
	for _, n := range entries {
		if n.dropsLayer() {
			if !slices.Contains(u.e.knownObjects(u.Module), n.object) {
				u.e.warn(c.DeclRange, "Objects get no moved block",
					"A moved block drops the layer %s, and stock OpenTofu would refuse a block that leads there. "+
						"A caller who called the dropped layer directly should apply the change to this module with Nigari.", n.from)
			}
			continue
		}
		at, prefix := u.Children[c.Name], adoptedInto(c)
		for _, next := range n.calls[1:] {
			step := move{from: prefix + n.object, to: prefix + adoptedInto(next) + n.object}
			switch {
			case slices.Contains(u.e.knownObjects(at), n.object), slices.Contains(found, step):
			case slices.ContainsFunc(entries, func(other entry) bool { return other.from == step.from }):
			case u.e.isWrittenDestination(at, adoptedInto(next)+n.object):
				u.warnOfTakenDestination(c, step)
			default:
				found = append(found, step)
			}
			at, prefix = at.Children[next.Name], prefix+adoptedInto(next)
		}
	}
	return found
}
