package editor

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Rewriter returns the changes to make to an expression.
type Rewriter func(Expression) []Edit

// Rewrite applies rewrite to every expression, but for those in inherits blocks.
//
// To rewrite, var, local, module and path always mean what they do at the top of a module. If a for
// expression or a dynamic block declares one of these names, rewrite sees it under another name. The file
// gets that other name only where rewrite changes something.
func (f *File) Rewrite(rewrite Rewriter) {
	r := &rewriting{File: f, rewrite: rewrite}
	if f.IsJSON() {
		r.value(f.jsonRoot(), scope{})
	} else {
		r.body(f.native, scope{})
	}
}

// rewriting is one run of [File.Rewrite].
type rewriting struct {
	*File
	rewrite Rewriter
	changed int // how many expressions rewrite has changed
}

// scope is where an expression stands.
type scope struct {
	path      []string // see [Expression.Path]
	iterators []string // the reserved names that the enclosing dynamic blocks declare
}

func (s scope) within(names ...string) scope {
	return scope{slices.Concat(s.path, names), s.iterators}
}

// expression rewrites one expression. It returns the edits to e.Text, which are none if it stays as it is.
func (r *rewriting) expression(e Expression, at scope) []Edit {
	e.Path = at.path
	renamed, differs := r.withoutHiding(e, at.iterators)
	edits := r.rewrite(renamed)
	if len(edits) > 0 {
		r.changed++
	}
	if !differs || len(edits) == 0 && len(at.iterators) == 0 {
		return edits
	}
	start, end := e.extent()
	newStart, newEnd := renamed.extent()
	return []Edit{{start, end, Splice(renamed.Text, newStart, newEnd, edits)}}
}

// dynamic visits the parts of a dynamic block that see its iterator. rename gives that iterator another name.
func (r *rewriting) dynamic(iterator string, at scope, visit func(scope), rename func(name string)) {
	if !slices.Contains(reserved, iterator) {
		visit(at)
		return
	}
	edits, changed := len(r.edits), r.changed
	visit(scope{at.path, append(slices.Clip(at.iterators), iterator)})
	if r.changed == changed && len(at.iterators) == 0 {
		r.edits = r.edits[:edits] // These only renamed the iterator.
		return
	}
	rename(r.substitute(iterator))
}

// body rewrites the arguments and nested blocks of a body in native syntax, in the order of the file.
func (r *rewriting) body(body *hclsyntax.Body, at scope) {
	var items []hclsyntax.Node
	for attr := range maps.Values(body.Attributes) {
		items = append(items, attr)
	}
	for _, block := range body.Blocks {
		items = append(items, block)
	}
	slices.SortFunc(items, func(a, b hclsyntax.Node) int { return a.Range().Start.Byte - b.Range().Start.Byte })
	for _, item := range items {
		switch item := item.(type) {
		case *hclsyntax.Attribute:
			r.attribute(item, at)
		case *hclsyntax.Block:
			r.block(item, at.within(item.Type).within(item.Labels...))
		}
	}
}

func (r *rewriting) attribute(attr *hclsyntax.Attribute, at scope) {
	if attr != nil {
		r.edits = append(r.edits, r.expression(Expression{Node: attr.Expr, Text: r.text}, at.within(attr.Name))...)
	}
}

func (r *rewriting) block(block *hclsyntax.Block, at scope) {
	if isInherits(at.path) {
		return
	}
	if block.Type != "dynamic" || len(block.Labels) != 1 {
		r.body(block.Body, at)
		return
	}
	iterator, named := block.Labels[0], block.Body.Attributes["iterator"]
	if named != nil {
		iterator = hcl.ExprAsKeyword(named.Expr)
	}
	r.attribute(block.Body.Attributes["for_each"], at)
	r.dynamic(iterator, at, func(inside scope) {
		r.attribute(block.Body.Attributes["labels"], inside)
		r.body(&hclsyntax.Body{Blocks: block.Body.Blocks}, inside)
	}, func(name string) {
		if brace := block.OpenBraceRange.End.Byte; named == nil {
			r.edits = append(r.edits, Edit{brace, brace, "\niterator = " + name})
		} else {
			r.Set(named.Expr, name)
		}
	})
}

func isInherits(path []string) bool {
	return len(path) == 3 && path[0] == "module" && path[2] == "inherits"
}

// value rewrites each string that is a template in a value of a JSON file.
func (r *rewriting) value(expr hcl.Expression, at scope) {
	if isPlainText(at.path) || isInherits(at.path) {
		return
	}
	if text, ok := r.stringAt(expr); ok {
		r.template(expr, text, at)
		return
	}
	items, _ := hcl.ExprList(expr)
	for _, item := range items {
		r.value(item, at)
	}
	members, _ := hcl.ExprMap(expr)
	values := map[string]hcl.Expression{}
	for _, member := range members {
		name, _ := r.stringAt(member.Key)
		values[name] = member.Value
	}
	if n := len(at.path); n > 3 && at.path[n-2] == "dynamic" && slices.Contains(withDynamicBlocks, at.path[0]) &&
		values["for_each"] != nil && values["content"] != nil {
		r.dynamicValue(expr, values, at)
		return
	}
	for _, member := range members {
		name, _ := r.stringAt(member.Key)
		r.value(member.Key, at)
		r.value(member.Value, at.within(name))
	}
}

// withDynamicBlocks are the types of the top-level blocks that can hold a dynamic block.
var withDynamicBlocks = []string{"resource", "data", "ephemeral", "provider", "check"}

// dynamicValue rewrites a dynamic block in JSON syntax, which has the given members.
func (r *rewriting) dynamicValue(block hcl.Expression, members map[string]hcl.Expression, at scope) {
	iterator, named := at.path[len(at.path)-1], members["iterator"]
	if named != nil {
		iterator, _ = r.stringAt(named)
	}
	r.value(members["for_each"], at.within("for_each"))
	r.dynamic(iterator, at, func(inside scope) {
		for _, name := range []string{"labels", "content"} {
			if members[name] != nil {
				r.value(members[name], inside.within(name))
			}
		}
	}, func(name string) {
		if brace := block.Range().Start.Byte + 1; named == nil {
			r.edits = append(r.edits, Edit{brace, brace, `"iterator": ` + jsonString(name) + ","})
		} else {
			r.Set(named, jsonString(name))
		}
	})
}

func (r *rewriting) template(expr hcl.Expression, text string, at scope) {
	if !strings.Contains(text, "${") && !strings.Contains(text, "%{") {
		return
	}
	node, diags := hclsyntax.ParseTemplate([]byte(text), r.Name, hcl.InitialPos)
	if diags.HasErrors() {
		return // OpenTofu reports that if it reads the string as a template.
	}
	if edits := r.expression(Expression{Node: node, Text: []byte(text), origin: expr.Range(), bare: true}, at); len(edits) > 0 {
		r.Set(expr, jsonString(Splice([]byte(text), 0, len(text), edits)))
	}
}

// isPlainText reports whether OpenTofu reads the strings at a path of a JSON file as text, and not as templates.
func isPlainText(path []string) bool {
	switch {
	case len(path) > 0 && len(path) <= 4 && path[len(path)-1] == "//":
		return true
	case len(path) != 3:
		return false
	case path[0] == "variable":
		return path[2] != "validation"
	}
	return path[0] == "output" && (path[2] == "description" || path[2] == "deprecated")
}
