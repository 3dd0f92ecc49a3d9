package expand

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"nigari/configs/expand/internal/editor"
	"nigari/configs/expand/term"
	"nigari/configs/internal/traverse"
	"nigari/configs/steps"
	"nigari/lang"
)

// shapeOf returns what the source tells of a default, of this layer or one below.
func (v *variable) shapeOf(step steps.Step) term.Shape {
	if !step.Default.IsComputed() {
		return term.ShapeOf(step.Default.Constant)
	}
	owner := v.down(v.depthOf(step))
	shape := owner.u.shape(owner.u.expression(owner.ownStep(v.keyOf(step)).Default.Expr))
	shape.Constant = cty.NilVal // It stays an expression, even if it only names a constant.
	return shape
}

func (u *unit) expression(expr hcl.Expression) editor.Expression {
	return u.file(expr.Range().Filename).Expression(expr)
}

// resolve looks through parentheses and locals.
func (u *unit) resolve(e editor.Expression) editor.Expression {
	for range len(u.Locals) + 100 { // Locals that need each other are an error at plan.
		switch node := e.Node.(type) {
		case *hclsyntax.ParenthesesExpr:
			e = e.Part(node.Expression)
		case *hclsyntax.TemplateWrapExpr:
			e = e.Part(node.Wrapped)
		case *hclsyntax.ScopeTraversalExpr:
			local := u.Locals[traverse.NameAfter("local", node.Traversal)]
			if local == nil || len(node.Traversal) > 2 {
				return e
			}
			e = u.expression(local)
		default:
			return e
		}
	}
	return e
}

// readsEphemeral reports whether an expression reads an ephemeral variable or resource, or one of the other roots.
func (u *unit) readsEphemeral(expr hcl.Expression, others ...string) bool {
	for _, expr := range u.WithLocals(expr) {
		for _, traversal := range expr.Variables() {
			root := traversal.RootName()
			if v := u.Variables[traverse.NameAfter("var", traversal)]; v != nil && v.Ephemeral || root == "ephemeral" || slices.Contains(others, root) {
				return true
			}
		}
	}
	return false
}

// flatFunctions are common ones that never return a map or null.
var flatFunctions = []string{
	"cidrsubnet", "cidrsubnets", "compact", "concat", "distinct", "file", "flatten", "format", "formatlist", "join", "jsonencode",
	"keys", "length", "lower", "max", "min", "range", "replace", "slice", "sort", "split", "timestamp", "upper", "values",
}

func (u *unit) shape(e editor.Expression) term.Shape {
	return u.shapeWithin(e, maxShapeDepth)
}

// maxShapeDepth ends the search in a local that holds itself.
const maxShapeDepth = 16

func (u *unit) shapeWithin(e editor.Expression, depth int) term.Shape {
	e = u.resolve(e)
	if val, ok := constantOf(e.Node); ok {
		return term.ShapeOf(val)
	}
	flat := term.Shape{NotNull: true, Flat: true}
	switch node := e.Node.(type) {
	case *hclsyntax.TemplateExpr, *hclsyntax.TupleConsExpr, *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr:
		return flat
	case *hclsyntax.ForExpr:
		return term.Shape{NotNull: true, Flat: node.KeyExpr == nil}
	case *hclsyntax.FunctionCallExpr:
		if slices.Contains(flatFunctions, node.Name) {
			return flat
		}
		return term.Shape{NotNull: node.Name == "merge"}
	case *hclsyntax.ScopeTraversalExpr:
		v := u.Variables[traverse.NameAfter("var", node.Traversal)]
		return term.Shape{Flat: v != nil && len(node.Traversal) == 2 && !lang.CanOverlay(v.Type)}
	case *hclsyntax.ObjectConsExpr:
		shape := term.Shape{NotNull: true}
		if items, ok := itemsOf(node); ok && depth > 0 {
			shape.Attributes = map[string]term.Shape{}
			for name, item := range items {
				shape.Attributes[name] = u.shapeWithin(e.Part(item), depth-1)
			}
		}
		return shape
	}
	return term.Shape{}
}

func constantOf(node hclsyntax.Expression) (cty.Value, bool) {
	val, diags := node.Value(nil)
	return val, !diags.HasErrors() && val.IsWhollyKnown() && len(node.Variables()) == 0
}

// itemsOf returns the items of an object constructor whose keys are all constant.
func itemsOf(node hclsyntax.Expression) (map[string]hclsyntax.Expression, bool) {
	object, ok := node.(*hclsyntax.ObjectConsExpr)
	if !ok {
		return nil, false
	}
	items := map[string]hclsyntax.Expression{}
	for _, item := range object.Items {
		key, ok := constantOf(item.KeyExpr)
		if !ok {
			return nil, false
		}
		key, err := convert.Convert(key, cty.String)
		if err != nil || key.IsNull() {
			return nil, false
		}
		items[key.AsString()] = item.ValueExpr
	}
	return items, true
}
