package expand

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/expand/internal/editor"
	"nigari/configs/internal/traverse"
)

// needs says what each object of the expanded module reads, by addresses such as
// var.a, local.b, module.c and aws_vpc.d. A variable reads what its rules do.
type needs map[string][]string

// addressOf returns the object that a reference names.
func addressOf(traversal hcl.Traversal) string {
	root := traversal.RootName()
	name := root + "." + traverse.NameAfter(root, traversal)
	if step, ok := traversal[min(2, len(traversal)-1)].(hcl.TraverseAttr); ok && (root == "data" || root == "ephemeral") {
		return name + "." + step.Name
	}
	return name
}

// addressOfBlock returns the object that a block declares.
func addressOfBlock(block *hcl.Block) string {
	if block.Type == "resource" {
		return strings.Join(block.Labels, ".")
	}
	return block.Type + "." + strings.Join(block.Labels, ".")
}

// readBy returns the objects that generated text reads.
func readBy(text string) []string {
	if plainReference.MatchString(text) && strings.Count(text, ".") == 1 {
		return []string{text}
	}
	node, _ := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	var found []string
	for _, traversal := range node.Variables() {
		found = append(found, addressOf(traversal))
	}
	return found
}

// reads returns the objects that the module's own expressions will read.
func (u *unit) reads(exprs ...hcl.Expression) []string {
	var found []string
	for _, expr := range exprs {
		for _, traversal := range expr.Variables() {
			if v := u.byName[traverse.NameAfter("var", traversal)]; v != nil && v.view != "" {
				found = append(found, readBy(v.view)...)
			} else {
				found = append(found, addressOf(traversal))
			}
		}
	}
	return found
}

// valueNeeds returns what locals and helpers read.
func (u *unit) valueNeeds() needs {
	n := needs{}
	for name, expr := range u.Locals {
		n["local."+name] = u.reads(expr)
	}
	for _, local := range u.locals {
		n["local."+local.Name] = readBy(local.Value)
	}
	for _, s := range u.spreads {
		for _, local := range s.locals() {
			n["local."+local.Name] = readBy(local.Value)
		}
	}
	for _, h := range u.helpers {
		n["module."+h.name] = readBy(h.value)
	}
	return n
}

// allNeeds adds what resources and calls read. It takes a call as one object.
func (u *unit) allNeeds() needs {
	n := u.valueNeeds()
	for _, block := range u.e.blocks(u.Module) {
		if slices.Contains([]string{"resource", "data", "ephemeral", "module"}, block.Type) {
			n[addressOfBlock(block)] = append(n[addressOfBlock(block)], u.reads(editor.Expressions(block)...)...)
		}
	}
	for call, arguments := range u.arguments {
		for _, argument := range arguments {
			n["module."+call] = append(n["module."+call], readBy(argument.Value)...)
		}
	}
	return n
}

// closure returns the objects, and all that they read in turn.
func (n needs) closure(objects []string) map[string]bool {
	found := map[string]bool{}
	for queue := slices.Clone(objects); len(queue) > 0; queue = queue[1:] {
		if !found[queue[0]] {
			found[queue[0]], queue = true, append(queue, n[queue[0]]...)
		}
	}
	return found
}

// leadsToCycle reports whether an object is in a cycle or reads one. known holds the answers so far.
func (n needs) leadsToCycle(object string, known map[string]bool) bool {
	if _, ok := known[object]; !ok {
		known[object] = true // which is the answer, should the search come back here
		known[object] = slices.ContainsFunc(n[object], func(next string) bool { return n.leadsToCycle(next, known) })
	}
	return known[object]
}
