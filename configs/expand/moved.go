package expand

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/expand/internal/editor"
	"nigari/configs/expand/term"
	"nigari/configs/inherit"
	"nigari/configs/tree"
)

// Nigari adopts an object that state holds in a wrapper's place, and that its base declares. Stock would destroy it,
// so the plain HCL has a moved block for each of the base's resources and calls:
//
//	moved {
//	  from = aws_vpc.this
//	  to   = module.base.aws_vpc.this
//	}
//
// Each block moves an object one layer down, and stock follows such blocks through a chain.
// Stock refuses two blocks with one source or one destination, so these have to fit in with the written ones.

// move is a moved block, or a removed block, which has no destination.
type move struct {
	from, to string
	block    *hcl.Block // nil if it is generated
}

// moves returns the moved and removed blocks that are written in a module.
func (e *expansion) moves(m *tree.Module) []move {
	var found []move
	for _, block := range e.blocks(m) {
		if block.Type == "moved" || block.Type == "removed" {
			attrs := editor.Attributes(block.Body)
			found = append(found, move{endpoint(attrs["from"]), endpoint(attrs["to"]), block})
		}
	}
	return found
}

// endpoint returns the address in a from or to argument, which may be nil.
func endpoint(attr *hcl.Attribute) string {
	if attr == nil {
		return ""
	}
	var text string
	traversal, _ := hcl.AbsTraversalForExpr(attr.Expr)
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			text = step.Name
		case hcl.TraverseAttr:
			text += "." + step.Name
		case hcl.TraverseIndex:
			text += "[" + term.Literal(step.Key) + "]"
		}
	}
	return text
}

// head returns the resource or call that an address starts with.
func head(address string) string {
	address, _, _ = strings.Cut(address, "[")
	parts := strings.Split(address, ".")
	return strings.Join(parts[:min(2, len(parts))], ".")
}

// isWithin reports whether an address is that of an object, of one of its instances, or of something in it.
func isWithin(address, object string) bool {
	rest, ok := strings.CutPrefix(address, object)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// isWhole reports whether a move takes all the instances of a resource or call, and not just one.
func (m move) isWhole() bool {
	return !strings.HasSuffix(m.from, "]") && !strings.HasSuffix(m.to, "]")
}

// objects returns the resources and calls that a module declares.
func (e *expansion) objects(m *tree.Module) []string {
	var found []string
	for _, block := range e.blocks(m) {
		if block.Type == "resource" || block.Type == "module" {
			found = append(found, addressOfBlock(block))
		}
	}
	return found
}

// knownObjects returns the resources and calls that a module has a place for: those that it declares, those
// that its moved and removed blocks name, and those that it adopts.
func (e *expansion) knownObjects(m *tree.Module) []string {
	if known, ok := e.known[m]; ok {
		return known
	}
	found := e.objects(m)
	for _, move := range e.moves(m) {
		found = append(found, head(move.from))
	}
	for _, c := range m.Calls {
		if c.Counted || !c.Repeated {
			found = append(found, e.adoptable(m, c)...)
		}
	}
	slices.Sort(found)
	e.known[m] = slices.DeleteFunc(slices.Compact(found), func(name string) bool { return strings.HasPrefix(name, "data.") })
	return e.known[m]
}

// movedBlocks returns the blocks that do what adoption does.
func (u *unit) movedBlocks() []string {
	var blocks []string
	add := func(moves []move, notes ...string) {
		for i, m := range moves {
			text := block("moved", "from = "+m.from, "to = "+m.to)
			for _, note := range slices.Backward(notes) {
				if i == 0 {
					text = comment(note) + "\n" + text
				}
			}
			blocks = append(blocks, text)
		}
	}
	generate := func(moves []move, notes ...string) {
		add(moves, notes...)
		u.moves = append(u.moves, moves...)
	}
	carried := u.carriedMoves()
	for _, c := range u.Calls {
		if c.Repeated && !c.Counted {
			if u.e.movedAsked {
				u.e.warn(c.DeclRange, "Objects get no moved block",
					"%s has for_each, so nothing says which instance an object belongs in. Nigari adopts none either. "+
						"Write moved blocks that name the key.", c)
			}
			continue
		}
		into, inBase := adoptedInto(c), u.e.moves(u.Children[c.Name])
		if called := u.called[c.Name]; called != nil {
			inBase = slices.Concat(called.fitted, called.moves)
		}
		adopting := detour(u.adoptingMoves(c, into), inBase, into)
		generate(slices.Concat(adopting, u.deeperMoves(c)),
			"These keep the objects of a caller who changes from the base, "+c.String()+", to this module.",
			"If you move an object here with a block of your own, leave "+c.String()+" out of its \"to\". These blocks add that step.")
		generate(u.impliedMoves(c, adopting, inBase, carried),
			"An object that gains or loses count usually moves by itself, but not once a moved block names it. These make up for that.")
	}
	u.fitWrittenMoves()
	for i, m := range carried {
		carried[i].to = u.fit(m)
	}
	carried = slices.DeleteFunc(carried, func(m move) bool { return m.to == "" })
	add(carried, "These repeat this module's moved blocks under the present name of the base's call, for a caller who comes from the base.")
	u.fitted = append(u.fitted, carried...)
	return blocks
}

// adoptedInto returns how the addresses start that a call's base adopts objects at.
func adoptedInto(c *inherit.Call) string {
	if c.Counted {
		return c.String() + "[0]."
	}
	return c.String() + "."
}

// adoptingMoves returns a move for each object that Nigari would adopt into a call's base, whose addresses start with into.
func (u *unit) adoptingMoves(c *inherit.Call, into string) []move {
	var moves []move
	base, own, written := u.Children[c.Name], u.e.objects(u.Module), u.e.moves(u.Module)
	var inOtherBases []string
	for _, other := range u.Calls {
		if other != c {
			inOtherBases = append(inOtherBases, u.e.adoptable(u.Module, other)...)
		}
	}
	for _, name := range u.e.adoptable(u.Module, c) {
		call, isCall := strings.CutPrefix(name, "module.")
		switch {
		case slices.ContainsFunc(written, func(m move) bool { return m.from == name && m.isWhole() }):
		case slices.Contains(own, name):
			if isCall && (u.call(call) != c || !u.e.leadsToBase(base, name)) {
				for _, inner := range u.onlyInBase(c, u.Module, base, call) {
					moves = append(moves, move{from: inner, to: into + inner})
				}
			}
		case slices.Contains(inOtherBases, name):
			u.e.warn(c.DeclRange, "Objects get no moved block",
				"More than one base has %s. If state holds it, write a moved block that says where it belongs.", name)
		case slices.ContainsFunc(written, func(m move) bool { return isWithin(m.from, name) && isWithin(m.to, into+name) }):
			u.e.warn(c.DeclRange, "Objects get no moved block",
				"A moved block takes a part of %s into the base, and stock OpenTofu would refuse a second block that moves all of it. "+
					"If state holds other parts, write a moved block for each.", name)
		default:
			moves = append(moves, move{from: name, to: into + name})
		}
	}
	return slices.DeleteFunc(moves, func(m move) bool {
		return slices.ContainsFunc(written, func(other move) bool { return other.from == m.from && other.isWhole() })
	})
}

// onlyInBase is for a call whose name two modules share: wrapper, and base, which c leads to. It returns the
// addresses of the objects in the base's call that the wrapper's call has no place for.
func (u *unit) onlyInBase(c *inherit.Call, wrapper, base *tree.Module, call string) []string {
	name := "module." + call
	if base.Children[call] == nil || u.e.repetition(base, name) != "" {
		u.e.warn(c.DeclRange, "Objects get no moved block",
			"Both this module and its base have a %s, so no block can move that as a whole. If state holds the base's, "+
				"write a moved block for each resource in it, or apply the change with Nigari first.", name)
		return nil
	}
	var found []string
	wrapper, base = wrapper.Children[call], base.Children[call]
	for _, object := range u.e.knownObjects(base) {
		inner, isCall := strings.CutPrefix(object, "module.")
		switch {
		case !slices.Contains(u.e.knownObjects(wrapper), object):
			found = append(found, name+"."+object)
		case isCall && wrapper.Children[inner] != nil:
			for _, deeper := range u.onlyInBase(c, wrapper, base, inner) {
				found = append(found, name+"."+deeper)
			}
		}
	}
	return found
}

// leadsToBase reports whether a call has an inherits block, or has been renamed to one that has.
func (e *expansion) leadsToBase(m *tree.Module, call string) bool {
	written := e.moves(m)
	for range written {
		if i := slices.IndexFunc(written, func(w move) bool { return w.from == call }); i >= 0 {
			call = written[i].to
		}
	}
	return inheritingCall(m, call) != nil
}

// inheritingCall returns the call that an address starts with, or nil if that has no inherits block.
func inheritingCall(m *tree.Module, address string) *inherit.Call {
	if i := slices.IndexFunc(m.Calls, func(c *inherit.Call) bool { return c.String() == head(address) }); i >= 0 {
		return m.Calls[i]
	}
	return nil
}

// repetition returns "count" or "for_each" if a resource or call has that argument, and else "".
func (e *expansion) repetition(m *tree.Module, object string) string {
	kind, name, _ := strings.Cut(object, ".")
	for _, meta := range []string{"count", "for_each"} {
		if argument(e.declarations(m, kind, name), meta) != nil {
			return meta
		}
	}
	return ""
}

// detour gets round stock's rule that no two blocks have one destination. Where
// the base renames a to b, the wrapper cannot move b to the base's b. It renames
// a to b itself, and moves b to the base's a, from where the base moves it on.
func detour(moves, inBase []move, into string) []move {
	before, after := map[string]string{}, map[string]string{}
	for _, m := range inBase {
		if m.to != "" && m.isWhole() {
			before[m.to], after[m.from] = m.from, m.to
		}
	}
	moving := func(name string) bool { return slices.ContainsFunc(moves, func(m move) bool { return m.from == name }) }
	for i, m := range moves {
		next := after[m.from]
		for n := 0; next != "" && !moving(next) && n < len(after); n++ {
			next = after[next]
		}
		if moving(next) {
			moves[i].to = next
			continue
		}
		oldest := m.from
		for n := 0; before[oldest] != "" && n < len(before); n++ {
			oldest = before[oldest]
		}
		moves[i].to = into + oldest
	}
	return moves
}

// impliedMoves returns the moves between an object without count and instance [0] of one with it, for the
// call and for what its base declares. Stock makes those by itself, but only for what no moved block names.
func (u *unit) impliedMoves(c *inherit.Call, adopting, inBase, carried []move) []move {
	var moves []move
	into := adoptedInto(c)
	for _, m := range u.e.moves(u.Module) {
		if from, inside := strings.CutPrefix(m.from, into); inside && m.to != "" {
			inBase = append(slices.Clip(inBase), move{from: from, to: strings.TrimPrefix(m.to, into)})
		}
	}
	imply := func(m *tree.Module, object, prefix string, written []move) {
		repetition, from, to := u.e.repetition(m, object), object+"[0]", object
		if repetition == "count" {
			from, to = to, from
		}
		// Where a written block names the object, Nigari makes no such move either.
		names := func(address string) bool {
			isInstance := strings.HasPrefix(address, object+"[") && !strings.Contains(address, "].")
			return address == object || isInstance || strings.HasPrefix(address, from+".")
		}
		if repetition != "for_each" && !slices.ContainsFunc(written, func(m move) bool { return names(m.from) || names(m.to) }) &&
			!slices.ContainsFunc(carried, func(m move) bool { return !m.isWhole() && (m.from == prefix+from || m.to == prefix+to) }) &&
			slices.ContainsFunc(adopting, func(m move) bool { return isWithin(m.to, prefix+object) }) {
			moves = append(moves, move{from: prefix + from, to: prefix + to})
		}
	}
	base := u.Children[c.Name]
	if !slices.Contains(u.e.knownObjects(base), c.String()) {
		imply(u.Module, c.String(), "", u.e.moves(u.Module))
	}
	for _, object := range slices.Compact(slices.Sorted(slices.Values(u.e.objects(base)))) {
		imply(base, object, into, inBase)
	}
	return moves
}

// fitWrittenMoves changes the module's own moved blocks that lead where a generated one does, here or in a module
// below. Such a block now leads to the address that the generated ones move on from.
func (u *unit) fitWrittenMoves() {
	for _, m := range u.e.moves(u.Module) {
		if m.to == "" {
			continue
		}
		switch f, to := u.fileOf(m.block), u.fit(m); to {
		case "":
			f.RemoveBlock(m.block)
		case m.to:
			u.fitted = append(u.fitted, m)
		default:
			f.SetStatic(editor.Attributes(m.block.Body)["to"].Expr, editor.Keyword(to))
			u.fitted = append(u.fitted, move{m.from, to, m.block})
		}
	}
}

// fit returns where a block has to lead beside the generated ones, or "" if those do just what it does.
func (u *unit) fit(m move) string {
	switch origins := u.origins(m.to); {
	case slices.Contains(origins, m.from):
		return ""
	case len(origins) > 0 && u.isDestination(m.to, m.isWhole()):
		return origins[len(origins)-1]
	}
	return m.to
}

// origins returns the addresses from which generated blocks bring an object to an address, the nearest first.
func (u *unit) origins(address string) []string {
	var found []string
	for origin := u.origin(address); origin != "" && !slices.Contains(found, origin); origin = u.origin(origin) {
		found = append(found, origin)
	}
	return found
}

// origin returns the address from which one generated block brings an object to an address, or "".
func (u *unit) origin(address string) string {
	if called, prefix := u.callAt(address); called != nil {
		if origin := called.origin(address[len(prefix):]); origin != "" {
			return prefix + origin
		}
	}
	for _, m := range u.moves {
		if m.isWhole() && isWithin(address, m.to) {
			return m.from + address[len(m.to):]
		}
	}
	return ""
}

// isDestination reports whether a generated block leads to just this address, with a whole object or with one instance.
func (u *unit) isDestination(address string, whole bool) bool {
	if slices.ContainsFunc(u.moves, func(m move) bool { return m.to == address && m.isWhole() == whole }) {
		return true
	}
	called, prefix := u.callAt(address)
	return called != nil && called.isDestination(address[len(prefix):], whole)
}

// callAt returns the module that an address leads into, or nil, and the start of the address that does so.
func (u *unit) callAt(address string) (*unit, string) {
	call := head(address)
	rest := address[len(call):]
	if strings.HasPrefix(rest, "[") {
		_, rest, _ = strings.Cut(rest, "].")
	}
	if rest = strings.TrimPrefix(rest, "."); rest == "" || !strings.HasPrefix(call, "module.") {
		return nil, ""
	}
	return u.called[strings.TrimPrefix(call, "module.")], strings.TrimSuffix(address, rest)
}
