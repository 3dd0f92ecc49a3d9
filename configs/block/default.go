package block

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// Default is a default or element_default argument, or the default of an at block.
type Default struct {
	// Expr is nil for the default of a top-level variable block.
	Expr hcl.Expression

	// Constant is the value as written, before any conversion to the variable's
	// type. It is cty.NilVal if the default is computed.
	Constant cty.Value

	// Super is the first place at which Expr reads super, if it does.
	Super hcl.Traversal
}

// IsComputed reports whether the argument is stated, and is no constant.
func (d *Default) IsComputed() bool {
	return d != nil && d.Constant == cty.NilVal
}

// IsNull reports whether the argument is stated as the constant null.
func (d *Default) IsNull() bool {
	return d != nil && !d.IsComputed() && d.Constant.IsNull()
}

// UsesSuper reports whether the argument is stated, and reads super.
func (d *Default) UsesSuper() bool {
	return d != nil && d.Super != nil
}

// IsJustSuper reports whether the argument is super and no more. It evaluates the
// expression, because in JSON syntax that is the template "${super}".
func (d *Default) IsJustSuper() bool {
	if !d.UsesSuper() {
		return false
	}
	probe := cty.StringVal("super")
	val, diags := d.Expr.Value(&hcl.EvalContext{Variables: map[string]cty.Value{"super": probe}})
	return !diags.HasErrors() && val.RawEquals(probe)
}

func decodeDefault(attr *hcl.Attribute) *Default {
	if attr == nil {
		return nil
	}
	d := &Default{Expr: attr.Expr}
	references := attr.Expr.Variables()
	if i := slices.IndexFunc(references, isSuper); i >= 0 {
		d.Super = references[i]
	}
	// The empty context makes JSON syntax read its strings as templates.
	if val, diags := attr.Expr.Value(&hcl.EvalContext{}); !diags.HasErrors() && len(references) == 0 && val.IsWhollyKnown() {
		d.Constant = val
	}
	return d
}

func isSuper(traversal hcl.Traversal) bool {
	return traversal.RootName() == "super"
}

// YieldSuper is for a module that has a resource of the type super. There
// super.name has always meant that resource, and still does.
func (b *Inherits) YieldSuper() {
	namesResource := func(traversal hcl.Traversal) bool {
		if !isSuper(traversal) || len(traversal) < 2 {
			return false
		}
		_, isAttribute := traversal[1].(hcl.TraverseAttr)
		return isAttribute
	}
	for _, r := range b.RefinedVariables {
		for _, d := range r.Defaults() {
			if d.UsesSuper() && slices.ContainsFunc(d.Expr.Variables(), namesResource) {
				d.Super = nil
			}
		}
	}
}

// WithSuper returns the expression with super bound to a value. OpenTofu, which
// would take super for a resource type, does not see the name.
func (d *Default) WithSuper(super cty.Value) hcl.Expression {
	if !d.UsesSuper() {
		return d.Expr
	}
	return boundSuper{Wrapped{d.Expr}, super}
}

type boundSuper struct {
	Wrapped
	super cty.Value
}

func (e boundSuper) Variables() []hcl.Traversal {
	return slices.DeleteFunc(e.Expression.Variables(), isSuper)
}

func (e boundSuper) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	ctx = ctx.NewChild()
	ctx.Variables = map[string]cty.Value{"super": e.super}
	return e.Expression.Value(ctx)
}

// Wrapped is for embedding in an expression that stands in for another.
type Wrapped struct {
	hcl.Expression
}

// Functions lets OpenTofu find the provider functions that the expression calls.
func (e Wrapped) Functions() []hcl.Traversal {
	if inner, ok := e.Expression.(hcl.ExpressionWithFunctions); ok {
		return inner.Functions()
	}
	return nil
}
