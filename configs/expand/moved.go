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

// move is a moved block, or a removed block, which has no destination.
type move struct {
	from, to string
	at       hcl.Range
}

func (e *expansion) moves(m *tree.Module) []move {
	var found []move
	for _, block := range e.blocks(m) {
		if block.Type == "moved" || block.Type == "removed" {
			attrs := editor.Attributes(block.Body)
			found = append(found, move{endpoint(attrs["from"]), endpoint(attrs["to"]), block.DefRange})
		}
	}
	return found
}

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

// accounts returns what a module has a place for: its objects, those that its
// moved and removed blocks name, and what it adopts.
func (e *expansion) accounts(m *tree.Module) []string {
	found := e.objects(m)
	for _, move := range e.moves(m) {
		found = append(found, head(move.from))
	}
	for _, c := range m.Calls {
		if c.Counted || !c.Repeated {
			found = append(found, e.accounts(m.Children[c.Name])...)
		}
	}
	slices.Sort(found)
	return slices.DeleteFunc(slices.Compact(found), func(name string) bool { return strings.HasPrefix(name, "data.") })
}

// movedBlocks returns the blocks that do what adoption does. Each moves an object
// one layer down, and stock follows such blocks through a chain.
func (u *unit) movedBlocks() []string {
	own, offered := u.e.objects(u.Module), map[string][]*inherit.Call{}
	var named []string
	for _, move := range u.e.moves(u.Module) {
		named = append(named, head(move.from), move.to)
	}
	for _, c := range u.Calls {
		for _, name := range u.e.accounts(u.Children[c.Name]) {
			offered[name] = append(offered[name], c)
		}
	}

	var blocks []string
	for _, c := range u.Calls {
		base, into := u.Children[c.Name], c.String()+"."
		if c.Counted {
			into = c.String() + "[0]."
		} else if c.Repeated {
			u.e.warn(c.DeclRange, "Objects get no moved block", "%s has for_each, so nothing says which instance an object belongs in. Nigari adopts none either. Write moved blocks that name the key.", c)
			continue
		}
		var moves []move
		for _, name := range u.e.accounts(base) {
			switch call := strings.TrimPrefix(name, "module."); {
			case slices.Contains(named, name):
			case slices.Contains(own, name):
				if call != name && (u.call(call) != c || !inherits(base, call)) {
					u.e.warn(c.DeclRange, "Objects get no moved block",
						"Both this module and its base have a %s, so no block can move that as a whole. If state holds the base's, write a moved block for each resource in it, or apply the change with Nigari first.", name)
				}
			case len(offered[name]) > 1:
				u.e.warn(c.DeclRange, "Objects get no moved block", "More than one base has %s. If state holds it, write a moved block that says where it belongs.", name)
			default:
				moves = append(moves, move{from: name, to: into + name})
			}
		}
		inBase := u.e.moves(base)
		if called := u.called[c.Name]; called != nil {
			inBase = append(inBase, called.moves...)
		}
		for _, m := range detour(moves, inBase, into) {
			if !slices.Contains(named, m.to) {
				u.moves = append(u.moves, m)
				blocks = append(blocks, block("moved", "from = "+m.from, "to = "+m.to))
			}
		}
	}
	return blocks
}

func inherits(m *tree.Module, call string) bool {
	return slices.ContainsFunc(m.Calls, func(c *inherit.Call) bool { return c.Name == call })
}

// detour gets round stock's rule that no two blocks have one destination. Where
// the base renames a to b, the wrapper cannot move b to the base's b. It renames
// a to b itself, and moves b to the base's a, from where the base moves it on.
func detour(moves, inBase []move, into string) []move {
	before, after := map[string]string{}, map[string]string{}
	for _, m := range inBase {
		if m.to != "" && head(m.from) == m.from && head(m.to) == m.to {
			before[m.to], after[m.from] = m.from, m.to
		}
	}
	moving := func(name string) bool { return slices.ContainsFunc(moves, func(m move) bool { return m.from == name }) }
	for i, m := range moves {
		if next := after[m.from]; moving(next) {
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
