package contents

import (
	"iter"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/inherit"
	"nigari/configs/internal/source"
	"nigari/configs/internal/traverse"
	"nigari/configs/steps"
	"nigari/internal/sorted"
)

// site is a module at one address of the tree.
type site struct {
	*source.Module
	address string

	// caller and call are nil in the top module.
	caller *site
	call   *source.Call

	children map[string]*site // by the name of the call

	// bodies holds the blocks that have a part in a plan, by their names as parts.
	bodies map[string]body
}

func newSite(m *source.Module, caller *site, call *source.Call, all map[string]*site) *site {
	s := &site{Module: m, caller: caller, call: call, children: map[string]*site{}, bodies: map[string]body{}}
	if caller != nil {
		s.address = join(caller.address, call.String())
	}
	all[s.address] = s
	named := map[string][]*hcl.Block{}
	for _, b := range m.Blocks {
		if name := partName(b); name != "" {
			named[name] = append(named[name], b)
		}
	}
	for name, blocks := range named {
		s.bodies[name] = bodyOf(blocks...)
	}
	for name, c := range m.Called {
		s.children[name] = newSite(c.Callee, s, c, all)
	}
	return s
}

// partName is empty for a block that is no part, or not a single one.
func partName(b *hcl.Block) string {
	name := strings.Join(b.Labels, ".")
	switch b.Type {
	case "resource":
		return name
	case "data", "ephemeral", "output", "check", "module":
		return b.Type + "." + name
	case "provider":
		if alias := convertBody(b.Body)["alias"]; alias != nil {
			val, _ := alias.Value(nil)
			name += "." + traverse.Name(hcl.TraverseIndex{Key: val})
		}
		return "provider." + name
	}
	return ""
}

func (s *site) hasResource(name string) bool {
	return s.Declarations("resource", name) != nil
}

// definition is a named expression that a value comes from.
type definition struct {
	at   *site
	name string // as a part
	expr hclsyntax.Expression
}

// definitions returns the locals, or the outputs of calls, that a reference reads.
func (s *site) definitions(reference hcl.Traversal) []definition {
	if name := traverse.NameAfter("local", reference); s.Locals[name] != nil {
		return []definition{{s, "local." + name, toNative(s.Locals[name])}}
	}
	child := s.children[traverse.NameAfter("module", reference)]
	if child == nil {
		return nil
	}
	rest := reference[2:]
	if len(rest) > 0 && (child.call.Count != nil || child.call.ForEach != nil) {
		rest = rest[1:]
	}
	names := sorted.Keys(child.Outputs)
	if len(rest) > 0 {
		names = []string{traverse.Name(rest[0])}
	}
	var found []definition
	for _, name := range names {
		at, o := child, child.Outputs[name]
		for ; o != nil && o.Base != nil; o = o.Base {
			at = at.children[o.Call.Name]
		}
		if o != nil && at.bodies["output."+o.Name]["value"] != nil {
			found = append(found, definition{at, "output." + o.Name, at.bodies["output."+o.Name]["value"]})
		}
	}
	return found
}

// references is [hclsyntax.Variables], except that module.a[*].id and
// module.a[each.key].id read that one output, as module.a[0].id does.
func references(expr hclsyntax.Expression) []hcl.Traversal {
	narrowed := map[hcl.Range]hcl.Traverser{}
	visit(expr, func(node hclsyntax.Node) {
		switch e := node.(type) {
		case *hclsyntax.SplatExpr:
			if each, ok := e.Each.(*hclsyntax.RelativeTraversalExpr); ok && each.Source == hclsyntax.Expression(e.Item) {
				narrowed[e.Source.Range()] = each.Traversal[0]
			}
		case *hclsyntax.RelativeTraversalExpr:
			if index, ok := e.Source.(*hclsyntax.IndexExpr); ok {
				narrowed[index.Collection.Range()] = e.Traversal[0]
			}
		}
	})
	all := hclsyntax.Variables(expr)
	for i, reference := range all {
		if step, ok := narrowed[reference.SourceRange()]; ok && len(reference) == 2 && reference.RootName() == "module" {
			all[i] = append(slices.Clip(reference), hcl.TraverseIndex{Key: cty.DynamicVal}, step)
		}
	}
	return all
}

// feed is where a variable's value comes from. It is the zero value in the top
// module, and for a variable that its call leaves unset.
type feed struct {
	// argument is the call's argument, or the from of its arguments block.
	argument hclsyntax.Expression

	// inherited is the caller's variable that stands for this one. Any argument transforms it.
	inherited *inherit.Variable
}

func (s *site) feedOf(name string) feed {
	var f feed
	if s.call == nil {
		return f
	}
	if s.call.Inherits != nil {
		f.inherited = s.call.Inherits.Inherited(name)
	}
	if attr := s.call.Arguments[name]; attr != nil {
		f.argument = toNative(attr.Expr)
	} else if s.call.From != nil {
		f.argument = toNative(s.call.From)
	}
	return f
}

// layers yields each step of a variable, with the module that it is written in.
func (s *site) layers(v *inherit.Variable) iter.Seq2[*site, steps.Step] {
	return func(yield func(*site, steps.Step) bool) {
		for at := s; ; at, v = at.children[v.Call.Name], v.Base {
			for _, step := range v.Layer().Own() {
				if !yield(at, step) {
					return
				}
			}
			if v.Base == nil {
				return
			}
		}
	}
}
