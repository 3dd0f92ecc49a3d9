package inherit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/internal/traverse"
)

// pick is a place that takes one output of a call by its name. Each of these has one, of the output id:
//
//	module.a.id
//	module.b[each.key].id
//	[for b in values(module.b) : b.id]
//	local.a.id                          # with a = module.a
type pick struct {
	call, output string
	at           hcl.Range
}

// instances says that a value is an instance of a call, inside depth collections. It is the zero value for any other.
type instances struct {
	call  string
	depth int
}

func (i instances) element() instances {
	if i.depth == 0 {
		return instances{}
	}
	return instances{i.call, i.depth - 1}
}

func (i instances) collected() instances {
	if i.call == "" {
		return i
	}
	return instances{i.call, i.depth + 1}
}

// pickFinder follows the instances of calls through a module's expressions, without any value.
type pickFinder struct {
	Caller
	locals   hcl.Attributes
	inLocals map[string]instances
	inSplats map[*hclsyntax.AnonSymbolExpr]instances
	found    map[pick]bool
}

// bound holds what the names of enclosing loops stand for, such as "b" or "each.value".
type bound map[string]instances

func (b bound) with(name string, value instances) bound {
	inner := bound{}
	maps.Copy(inner, b)
	inner[name] = value
	return inner
}

// findPicks returns the picks from the calls of wrappers, in order of place.
func (c Caller) findPicks() []pick {
	f := &pickFinder{c, hcl.Attributes{}, map[string]instances{}, map[*hclsyntax.AnonSymbolExpr]instances{}, map[pick]bool{}}
	for _, b := range c.Blocks.OfType("locals") {
		attributes, _ := b.Body.JustAttributes()
		maps.Copy(f.locals, attributes)
	}
	for _, b := range c.Blocks {
		f.body(b.Body, "each", nil)
	}
	return slices.SortedFunc(maps.Keys(f.found), func(a, b pick) int {
		return cmp.Or(cmp.Compare(a.at.Filename, b.at.Filename), cmp.Compare(a.at.Start.Byte, b.at.Start.Byte))
	})
}

// body needs no schema: in JSON syntax, a nested block reads as an attribute. iterator is the name that its for_each declares.
func (f *pickFinder) body(body hcl.Body, iterator string, names bound) {
	attributes, _ := body.JustAttributes()
	if each := attributes["for_each"]; each != nil {
		if named := attributes["iterator"]; named != nil && iterator != "each" {
			iterator = hcl.ExprAsKeyword(named.Expr)
		}
		names = names.with(iterator+".value", f.written(each.Expr, names).element())
	}
	for _, attr := range attributes {
		f.written(attr.Expr, names)
	}
	if native, ok := body.(*hclsyntax.Body); ok {
		for _, nested := range native.Blocks {
			f.body(nested.Body, strings.Join(nested.Labels, "."), names)
		}
	}
}

// written takes an expression in either syntax.
func (f *pickFinder) written(expr hcl.Expression, names bound) instances {
	if native, ok := expr.(hclsyntax.Expression); ok {
		return f.expression(native, names)
	}
	items, _ := hcl.ExprList(expr)
	for _, item := range items {
		f.written(item, names)
	}
	pairs, _ := hcl.ExprMap(expr)
	for _, pair := range pairs {
		f.written(pair.Key, names)
		f.written(pair.Value, names)
	}
	if len(items)+len(pairs) > 0 {
		return instances{}
	}
	text, _ := expr.Value(nil)
	if text.Type() != cty.String || !text.IsKnown() || text.IsNull() {
		return instances{}
	}
	start := expr.Range().Start // The text starts after the quote.
	start.Byte, start.Column = start.Byte+1, start.Column+1
	template, diags := hclsyntax.ParseTemplate([]byte(text.AsString()), expr.Range().Filename, start)
	if diags.HasErrors() {
		return instances{}
	}
	return f.expression(template, names)
}

// first visits all the expressions, and returns the first result that holds instances.
func (f *pickFinder) first(names bound, exprs ...hclsyntax.Expression) instances {
	var result instances
	for _, expr := range exprs {
		result = cmp.Or(result, f.expression(expr, names))
	}
	return result
}

func (f *pickFinder) expression(expr hclsyntax.Expression, names bound) instances {
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return f.reference(e.Traversal, names)
	case *hclsyntax.RelativeTraversalExpr:
		return f.steps(f.expression(e.Source, names), e.Traversal)
	case *hclsyntax.IndexExpr:
		f.expression(e.Key, names)
		return f.expression(e.Collection, names).element()
	case *hclsyntax.SplatExpr:
		source := f.expression(e.Source, names)
		f.inSplats[e.Item] = cmp.Or(source.element(), source) // A splat takes one object as a list of one.
		return f.expression(e.Each, names).collected()
	case *hclsyntax.AnonSymbolExpr:
		return f.inSplats[e]
	case *hclsyntax.ForExpr:
		inner := names.with(e.KeyVar, instances{}).with(e.ValVar, f.expression(e.CollExpr, names).element())
		f.first(inner, e.KeyExpr, e.CondExpr)
		if e.Group {
			return f.expression(e.ValExpr, inner).collected().collected()
		}
		return f.expression(e.ValExpr, inner).collected()
	case *hclsyntax.FunctionCallExpr:
		return f.function(e, names)
	case *hclsyntax.ConditionalExpr:
		f.expression(e.Condition, names)
		return f.first(names, e.TrueResult, e.FalseResult)
	case *hclsyntax.TupleConsExpr:
		return f.first(names, e.Exprs...).collected()
	case *hclsyntax.ParenthesesExpr:
		return f.expression(e.Expression, names)
	case *hclsyntax.TemplateWrapExpr:
		return f.expression(e.Wrapped, names)
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			f.first(names, item.KeyExpr, item.ValueExpr)
		}
	case *hclsyntax.ObjectConsKeyExpr:
		f.expression(e.Wrapped, names)
	case *hclsyntax.BinaryOpExpr:
		f.first(names, e.LHS, e.RHS)
	case *hclsyntax.UnaryOpExpr:
		f.expression(e.Val, names)
	case *hclsyntax.TemplateExpr:
		f.first(names, e.Parts...)
	case *hclsyntax.TemplateJoinExpr:
		f.expression(e.Tuple, names)
	}
	return instances{}
}

func (f *pickFinder) function(call *hclsyntax.FunctionCallExpr, names bound) instances {
	given := f.first(names, call.Args...)
	if call.ExpandFinal {
		given = given.element()
	}
	switch strings.TrimPrefix(call.Name, "core::") {
	case "try", "coalesce", "coalescelist", "concat", "merge", "reverse", "slice", "tolist", "tomap", "toset", "sensitive", "nonsensitive":
		return given
	case "values":
		return given.element().collected()
	case "flatten":
		return instances{given.call, min(given.depth, 1)}
	case "one", "element":
		return given.element()
	case "lookup":
		if len(call.Args) > 1 {
			key, _ := call.Args[1].Value(nil)
			return f.steps(given, hcl.Traversal{hcl.TraverseIndex{Key: key, SrcRange: call.Args[1].Range()}})
		}
	}
	return instances{}
}

func (f *pickFinder) reference(traversal hcl.Traversal, names bound) instances {
	root := traversal.RootName()
	if value, ok := names[root]; ok {
		return f.steps(value, traversal[1:])
	}
	name := traverse.NameAfter(root, traversal)
	if name == "" {
		return instances{}
	}
	value := names[root+"."+name]
	if wrapper, ok := f.Wrappers[name]; ok && root == "module" {
		if value = (instances{call: name}); wrapper.Repeated {
			value = value.collected()
		}
	} else if local := f.locals[name]; local != nil && root == "local" {
		if _, started := f.inLocals[name]; !started {
			f.inLocals[name] = instances{} // for a local that reads itself
			f.inLocals[name] = f.written(local.Expr, nil)
		}
		value = f.inLocals[name]
	}
	return f.steps(value, traversal[2:])
}

func (f *pickFinder) steps(value instances, steps hcl.Traversal) instances {
	for _, step := range steps {
		if name := traverse.Name(step); value.call != "" && value.depth == 0 && name != "" {
			f.found[pick{value.call, name, step.SourceRange()}] = true
		}
		value = value.element()
	}
	return value
}
