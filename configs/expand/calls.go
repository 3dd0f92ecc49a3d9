package expand

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	nested "nigari/configs/block"
	"nigari/configs/expand/internal/editor"
	"nigari/configs/inherit"
	"nigari/configs/tree"
	"nigari/internal/sorted"
)

// editCalls replaces inherits and arguments blocks with arguments, and points each call at its module.
func (u *unit) editCalls() {
	for _, name := range sorted.Keys(u.Children) {
		c, blocks := u.call(name), u.declarations("module", name)
		arguments := append(u.pointAt(name, blocks), u.arguments[name]...)
		var comments []string
		if spread := u.ArgumentBlocks[name]; spread != nil {
			comments = u.commentsBeside(spread, blocks)
			u.removeNested(blocks, "arguments")
		}
		if c != nil {
			comments = append(comments, u.comments[c][[2]string{}]...)
			for _, r := range c.Resources {
				comments = append(comments, u.comments[c][[2]string{"resource", nested.Address(r.Calls, r.Name)}]...)
			}
			u.removeNested(blocks, "inherits")
			u.refuseHandovers(c)
		}
		u.fileOf(blocks[0]).AddArguments(blocks[0], comments, arguments)
	}
}

func (u *unit) removeNested(blocks hcl.Blocks, name string) {
	for _, block := range blocks {
		u.fileOf(block).RemoveNested(block, name, func(hcl.Range) bool { return true })
	}
}

// commentsBeside returns the comments in an arguments block. It leaves out those inside from, which move with that expression.
func (u *unit) commentsBeside(spread *nested.Arguments, blocks hcl.Blocks) (comments []string) {
	for _, block := range blocks {
		for _, inner := range editor.Nested(block.Body, "arguments") {
			comments = u.fileOf(block).Comments(inner)[[2]string{}] // The last block counts.
		}
	}
	inside := u.expression(spread.From).CommentsOutside(nil)
	return slices.DeleteFunc(comments, func(text string) bool { return slices.Contains(inside, text) })
}

// enabledArgument returns the enabled argument of a call, or nil.
func (e *expansion) enabledArgument(m *tree.Module, call string) *hcl.Attribute {
	var lifecycles hcl.Blocks
	for _, block := range e.declarations(m, "module", call) {
		lifecycles = append(lifecycles, editor.Nested(block.Body, "lifecycle")...)
	}
	return argument(lifecycles, "enabled")
}

func (u *unit) enabledArgument(call string) *hcl.Attribute {
	return u.e.enabledArgument(u.Module, call)
}

// refuseHandovers finds the moved blocks from an object that the wrapper still
// declares to its base's of the same name.
func (u *unit) refuseHandovers(c *inherit.Call) {
	declared := u.e.objects(u.Module)
	for _, move := range u.e.moves(u.Module) {
		if slices.Contains(declared, move.from) && u.call(strings.TrimPrefix(move.from, "module.")) == nil && c.Holds(move.to, move.from) {
			u.e.refuse(move.block.DefRange, "Plain HCL cannot hand an object over",
				"This block moves %s to the base, and this module still declares one of that name. Stock refuses such a block, and without it the wrapper's object would take the base's place.\n\n"+
					"Apply it with Nigari wherever the module is in use, and then delete it. Or give the wrapper's own object another name.", move.from)
		}
	}
}
