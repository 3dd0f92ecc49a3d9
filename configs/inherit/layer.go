package inherit

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"nigari/configs/block"
	"nigari/configs/steps"
	"nigari/internal/sorted"
)

// Layer returns the variable's steps, from this module down to the base. For a
// declared variable the first call builds them, and must not run beside another.
func (v *Variable) Layer() *steps.Layer {
	if v.layer == nil {
		v.layer = v.newLayer()
		var own []steps.Step
		if !v.Required() {
			own = append(own, steps.Step{Kind: steps.Default, Range: v.DeclRange, Default: &block.Default{Constant: v.Default}})
		}
		v.layer.SetSteps(appendRules(own, v.Rules))
	}
	return v.layer
}

// At returns the variable, this one or one below it, that a step's layer stands for.
func (v *Variable) At(layer *steps.Layer) *Variable {
	for v.Layer() != layer {
		v = v.Base
	}
	return v
}

// Evaluate is [steps.Layer.Evaluate] for an inherited variable.
func (v *Variable) Evaluate(given steps.Input, scope steps.Scope) (cty.Value, steps.Input, hcl.Diagnostics) {
	return v.layer.Evaluate(given, scope)
}

// CheckDefaults is [steps.Layer.CheckDefaults] for an inherited variable.
func (v *Variable) CheckDefaults(scope steps.Scope) hcl.Diagnostics {
	return v.layer.CheckDefaults(scope)
}

func (v *Variable) newLayer() *steps.Layer {
	return &steps.Layer{
		Name: v.Name, Type: v.Type, TypeDefaults: v.TypeDefaults, DeclRange: v.DeclRange,
		Nullable: v.Nullable, Sensitive: v.Sensitive, Ephemeral: v.Ephemeral,
	}
}

// stack puts an inherited variable's layer on its base's, with a step for each
// thing that its nested block and its argument say. This is the one place that
// decides in which order a layer's steps run.
func (v *Variable) stack() {
	v.layer = v.newLayer()
	v.layer.Below = v.Base.Layer()
	v.layer.Call = steps.Call{Name: v.Call.Name, Range: v.Call.DeclRange, Repeated: v.Call.Repeated, Switched: v.Call.Switched}

	r := v.Refinement
	v.layer.ExpectsNull = r.Nullable.Value
	var own []steps.Step
	if r.Merges() {
		own = append(own, steps.Step{Kind: steps.Merge, Range: r.Merge.Range})
	}
	if r.RefusesNull() {
		own = append(own, steps.Step{Kind: steps.NotNull, Range: r.Nullable.Range})
	}
	if r.Required.Value {
		own = append(own, steps.Step{Kind: steps.Required, Range: r.Required.Range})
	}
	if d := r.ElementDefault; d != nil {
		own = append(own, steps.Step{Kind: steps.ElementDefault, Range: d.Expr.Range(), Default: d})
	}
	if d := r.Default; d != nil && !v.acceptsNullFromBelow() {
		own = append(own, steps.Step{Kind: steps.Default, Range: d.Expr.Range(), Default: d})
	}
	for _, at := range r.Ats {
		own = append(own, steps.Step{Kind: steps.At, Range: at.Default.Expr.Range(), Default: at.Default, Path: at.Path})
	}
	if r.Type != nil {
		own = append(own, steps.Step{Kind: steps.Narrow, Range: r.Type.Expr.Range(), Expr: r.Type.Expr})
	}
	own = appendRules(own, r.Rules)
	if argument := v.Call.Arguments[v.Base.Name]; argument != nil {
		own = append(own, steps.Step{Kind: steps.Transform, Range: argument.Expr.Range(), Expr: argument.Expr})
	}
	v.layer.SetSteps(own)
}

// acceptsNullFromBelow reports whether the block says default = null over a
// computed default. That only says that the wrapper knows it will read null: it
// is no step, so that a merge still reaches the default below.
func (v *Variable) acceptsNullFromBelow() bool {
	below := v.Base.Layer().NearestDefault()
	return v.Refinement.Default.IsNull() && below != nil && below.Default.IsComputed()
}

func appendRules(own []steps.Step, rules []block.Rule) []steps.Step {
	for _, rule := range rules {
		own = append(own, steps.Step{Kind: steps.Rule, Range: rule.DeclRange, Rule: rule})
	}
	return own
}

// CheckDefaultsAgainstRules is [steps.Layer.CheckDefaultAgainstRules] for each
// variable that a resolved wrapper inherits.
func (m *Module) CheckDefaultsAgainstRules(functions map[string]function.Function) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, name := range sorted.Keys(m.Variables) {
		if v := m.Variables[name]; v.Base != nil {
			diags = diags.Extend(v.layer.CheckDefaultAgainstRules(functions))
		}
	}
	return diags
}
