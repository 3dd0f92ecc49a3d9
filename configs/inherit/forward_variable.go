package inherit

import (
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/block"
	"nigari/configs/steps"
)

// Body returns the arguments of the call: those written and, once the wrapper
// is resolved, a [Forward] or [Transform] for each variable that it inherits.
func (c *Call) Body() hcl.Body {
	inherited := c.inherited
	if len(inherited) == 0 {
		inherited = nil // A body made before Resolve must not change when Resolve fills the map.
	}
	return block.WithAttributesOf(c.body, maps.Keys(inherited), func(name string) *hcl.Attribute {
		v := inherited[name]
		if v == nil {
			return nil
		}
		if written := c.Arguments[name]; written != nil {
			attr := *written
			attr.Expr = &Transform{written.Expr, v}
			return &attr
		}
		return &hcl.Attribute{Name: name, Expr: &Forward{Variable: v}, Range: c.DeclRange, NameRange: c.DeclRange}
	})
}

// Forward is the argument that hands an inherited variable to the base. It
// reads as var.name, which orders the graph and shows in "tofu show -json".
// The base receives the input that [Variable.Evaluate] hands down, because
// no expression can say "unset".
type Forward struct {
	Variable *Variable

	// Past counts the layers between Variable's and the base, where a graph has no nodes for them.
	Past int
}

func (e *Forward) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	return e.Variables()[0].TraverseAbs(ctx)
}

func (e *Forward) Variables() []hcl.Traversal {
	if e.Past > 0 {
		return nil // The variable is not the calling module's.
	}
	return []hcl.Traversal{{
		hcl.TraverseRoot{Name: "var", SrcRange: e.Range()},
		hcl.TraverseAttr{Name: e.Variable.Name, SrcRange: e.Range()},
	}}
}

func (e *Forward) Range() hcl.Range      { return e.Variable.Call.DeclRange }
func (e *Forward) StartRange() hcl.Range { return e.Range() }

// Transform is an argument that reads the inherited variable of its own name.
type Transform struct {
	hcl.Expression
	Variable *Variable
}

// Functions lets OpenTofu find the provider functions that the argument calls.
func (e *Transform) Functions() []hcl.Traversal {
	return block.Wrapped{Expression: e.Expression}.Functions()
}

func (e *Transform) UnwrapExpression() hcl.Expression { return e.Expression }

// Input returns what the base receives from the argument. It is [steps.Layer.Transformed].
func (e *Transform) Input(result cty.Value, handed steps.Input) steps.Input {
	return e.Variable.Layer().Transformed(result, handed)
}
