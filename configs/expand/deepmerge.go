package expand

import (
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/expand/internal/editor"
	"nigari/configs/expand/term"
	"nigari/configs/internal/traverse"
	"nigari/configs/tree"
	"nigari/lang"
)

// deepMerge replaces a call of deepmerge with one for expression for each level at which two maps may meet.
func (c functionCall) deepMerge() []editor.Edit {
	// In a test file, a variable may not have been converted to its type.
	typed := slices.ContainsFunc(c.u.Files, func(f tree.File) bool { return f.Name == c.Range().Filename })
	var arguments []string
	var outlines []cty.Type
	list := ""
	for i, arg := range c.Args {
		outline := c.u.outline(c.Part(arg), typed, maxShapeDepth)
		if c.ExpandFinal && i == len(c.Args)-1 {
			list, outlines = c.write(arg), append(outlines, elementOutlines(outline)...)
			break
		}
		arguments, outlines = append(arguments, c.write(arg)), append(outlines, outline)
		if !lang.CanOverlay(outline) && !outline.Equals(nullOutline) {
			c.u.e.refuse(c.Part(arg).Range(), "Invalid function argument",
				"The function deepmerge takes maps and objects, and this is neither. "+
					"To merge the elements of a list, write three dots after it, as in deepmerge(list...).")
		}
	}
	var merger term.Merger
	text := merger.DeepMerge(arguments, list, outlines)
	const unknownDepth = "Neither their types nor their text say how deep the maps in two of these arguments go, and plain HCL has no recursion. "
	switch {
	case merger.TooDeep && c.isTried():
		c.u.e.refuse(c.Range(), "Merge inside try cannot be expanded", unknownDepth+
			"The expanded merge would fail beyond %d levels, and try or can would hide that behind another value.\n\n"+
			"Move the call to a local, or give the arguments types without any.", term.MaxOpenDepth)
	case merger.TooDeep:
		c.u.e.warn(c.Range(), "Merge is expanded to a fixed depth", unknownDepth+
			"The expanded module merges %d levels, and fails the plan if two values go deeper.\n\n"+
			"To avoid that, pass variables whose types have no any, or write the maps out in all arguments but one.", term.MaxOpenDepth)
	}
	if comments := c.CommentsOutside(c.Args); len(comments) > 0 {
		text = "(\n" + commented(comments, text) + "\n)"
	}
	return c.replace(text)
}

// nullOutline is the outline of the constant null, which is no map and yet may stand for one.
var nullOutline = cty.Capsule("null", reflect.TypeFor[struct{}]())

// outline returns a type that says where the value of an expression may have maps, as [term.Merger] takes it.
// With typed, a variable has its declared type. depth ends the search in a local that holds itself.
func (u *unit) outline(e editor.Expression, typed bool, depth int) cty.Type {
	if depth == 0 {
		return cty.DynamicPseudoType
	}
	e = u.resolve(e)
	switch node := e.Node.(type) {
	case *hclsyntax.ObjectConsExpr:
		if items, ok := itemsOf(node); ok {
			attributes := map[string]cty.Type{}
			for name, item := range items {
				attributes[name] = u.outline(e.Part(item), typed, depth-1)
			}
			return cty.Object(attributes)
		}
	case *hclsyntax.TupleConsExpr:
		var elements []cty.Type
		for _, item := range node.Exprs {
			elements = append(elements, u.outline(e.Part(item), typed, depth-1))
		}
		return cty.Tuple(elements)
	case *hclsyntax.ScopeTraversalExpr:
		outline := cty.DynamicPseudoType
		if v := u.Variables[traverse.NameAfter("var", node.Traversal)]; v != nil && typed {
			outline = v.Type
		} else if local := u.Locals[traverse.NameAfter("local", node.Traversal)]; local != nil {
			outline = u.outline(u.expression(local), typed, depth-1)
		}
		for _, step := range node.Traversal[min(2, len(node.Traversal)):] {
			outline, _ = term.OutlineAt(outline, traverse.Name(step))
		}
		return outline
	case *hclsyntax.FunctionCallExpr:
		if strings.TrimPrefix(node.Name, "core::") == "sensitive" && len(node.Args) == 1 && !node.ExpandFinal {
			return u.outline(e.Part(node.Args[0]), typed, depth-1)
		}
	}
	switch shape := u.shape(e); {
	case shape.IsNull():
		return nullOutline
	case shape.Flat:
		return cty.String
	}
	return cty.DynamicPseudoType
}

// elementOutlines returns those of the elements of a list. Two stand for any number.
func elementOutlines(list cty.Type) []cty.Type {
	if list.IsTupleType() {
		return list.TupleElementTypes()
	}
	element, _ := lang.HasElements(list)
	return []cty.Type{element, element}
}
