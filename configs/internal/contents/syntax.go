package contents

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"nigari/internal/sorted"
)

// body is a block's content in one form for native and JSON syntax. As in JSON, a nested
// block is an attribute whose value is an object, or a list of objects if there are several.
type body map[string]hclsyntax.Expression

// bodyOf merges a block with those that override it.
func bodyOf(blocks ...*hcl.Block) body {
	merged := body{}
	for _, b := range blocks {
		own := convertBody(b.Body)
		if earlier, later := merged.blocks("lifecycle"), own.blocks("lifecycle"); len(earlier) == 1 && len(later) == 1 {
			maps.Copy(earlier[0], later[0])
			own["lifecycle"] = earlier[0].object(b.DefRange)
		}
		maps.Copy(merged, own)
	}
	return merged
}

func convertBody(raw hcl.Body) body {
	converted := body{}
	native, isNative := raw.(*hclsyntax.Body)
	if !isNative {
		// JSON may repeat a key, and only a schema of blocks gets at each of the values.
		attributes, repeated := raw.JustAttributes()
		for name, attr := range attributes {
			converted[name] = toNative(attr.Expr)
			if repeated.HasErrors() {
				if content, _, diags := raw.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: name}}}); !diags.HasErrors() {
					for i, b := range content.Blocks {
						if i == 0 {
							delete(converted, name)
						}
						converted.addBlock(name, convertBody(b.Body).object(attr.Range))
					}
				}
			}
		}
		return converted
	}
	for name, attr := range native.Attributes {
		converted[name] = attr.Expr
	}
	for _, b := range native.Blocks {
		name, labels, expr := b.Type, b.Labels, convertBody(b.Body).object(b.Range())
		if name == "dynamic" && len(labels) == 1 { // Its place among the plain blocks of its type matters.
			name = labels[0]
		}
		for _, label := range slices.Backward(labels) {
			expr = body{label: expr}.object(b.Range())
		}
		converted.addBlock(name, expr)
	}
	return converted
}

func (b body) addBlock(name string, object hclsyntax.Expression) {
	switch earlier := b[name].(type) {
	case nil:
		b[name] = object
	case *hclsyntax.TupleConsExpr:
		b[name] = &hclsyntax.TupleConsExpr{Exprs: append(slices.Clip(earlier.Exprs), object), SrcRange: earlier.SrcRange}
	default:
		b[name] = &hclsyntax.TupleConsExpr{Exprs: []hclsyntax.Expression{earlier, object}, SrcRange: earlier.Range()}
	}
}

func (b body) object(at hcl.Range) hclsyntax.Expression {
	object := &hclsyntax.ObjectConsExpr{SrcRange: at}
	for _, name := range sorted.Keys(b) {
		object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: &hclsyntax.LiteralValueExpr{Val: cty.StringVal(name)}, ValueExpr: b[name]})
	}
	return object
}

// blocks returns the nested blocks of a type.
func (b body) blocks(name string) []body {
	exprs := []hclsyntax.Expression{b[name]}
	if list, ok := b[name].(*hclsyntax.TupleConsExpr); ok {
		exprs = list.Exprs
	}
	var found []body
	for _, expr := range exprs {
		if object, ok := expr.(*hclsyntax.ObjectConsExpr); ok {
			nested := body{}
			for _, item := range object.Items {
				if key, _ := constantKey(item); key != "//" { // In JSON, that key is a block's comment.
					nested[key] = item.ValueExpr
				}
			}
			found = append(found, nested)
		}
	}
	return found
}

// lifecycle is empty if there is no such block.
func (b body) lifecycle() body {
	return append(b.blocks("lifecycle"), body{})[0]
}

func (b body) without(names ...string) body {
	rest := maps.Clone(b)
	for _, name := range names {
		delete(rest, name)
	}
	return rest
}

// toNative returns an expression of either syntax as a native one with the same range.
func toNative(expr hcl.Expression) hclsyntax.Expression {
	if native, ok := expr.(hclsyntax.Expression); ok {
		return native
	}
	rng := expr.Range()
	if pairs, diags := hcl.ExprMap(expr); !diags.HasErrors() {
		object := &hclsyntax.ObjectConsExpr{SrcRange: rng}
		for _, pair := range pairs {
			// The key "//" is a comment in a nested block and data in a value. Only a provider can tell which this is.
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: toNative(pair.Key), ValueExpr: toNative(pair.Value)})
		}
		return object
	}
	if items, diags := hcl.ExprList(expr); !diags.HasErrors() {
		list := &hclsyntax.TupleConsExpr{SrcRange: rng}
		for _, item := range items {
			list.Exprs = append(list.Exprs, toNative(item))
		}
		return list
	}
	val, _ := expr.Value(nil) // Without a context, JSON gives a string as it is written.
	if val.Type() == cty.String && val.IsKnown() && !val.IsNull() {
		start := hcl.Pos{Line: rng.Start.Line, Column: rng.Start.Column + 1, Byte: rng.Start.Byte + 1}
		if template, diags := hclsyntax.ParseTemplate([]byte(val.AsString()), rng.Filename, start); !diags.HasErrors() {
			return &hclsyntax.ParenthesesExpr{Expression: template, SrcRange: rng}
		}
	}
	return &hclsyntax.LiteralValueExpr{Val: val, SrcRange: rng}
}

// unwrap looks through parentheses and "${…}", which change nothing.
func unwrap(expr hclsyntax.Expression) hclsyntax.Expression {
	switch e := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return unwrap(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return unwrap(e.Wrapped)
	}
	return expr
}

// constantKey returns the key of an item, if that is written out.
func constantKey(item hclsyntax.ObjectConsItem) (string, bool) {
	return constantString(item.KeyExpr)
}

func constantString(expr hclsyntax.Expression) (string, bool) {
	val, diags := expr.Value(nil)
	if diags.HasErrors() || !val.IsKnown() || val.IsNull() || val.Type() != cty.String {
		return "", false
	}
	return val.AsString(), true
}

// referenceIn returns the reference that an expression consists of, or nil.
func referenceIn(expr hclsyntax.Expression) hcl.Traversal {
	if e, ok := unwrap(expr).(*hclsyntax.ScopeTraversalExpr); ok {
		return e.Traversal
	}
	return nil
}

func visit(expr hclsyntax.Expression, each func(hclsyntax.Node)) {
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		each(node)
		return nil
	})
}
