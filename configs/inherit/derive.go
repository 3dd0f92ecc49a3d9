package inherit

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/block"
	"nigari/configs/report"
	"nigari/configs/steps"
	"nigari/lang"
)

// unrefined is the nested block of every variable that has none.
var unrefined = &block.Refinement{}

// derive returns the wrapper's variable for one of the base's. What is wrong
// with its nested block is kept for Resolve to report.
func (c *Call) derive(base *Variable) *Variable {
	if v := c.derived[base]; v != nil {
		return v
	}
	v := new(Variable)
	*v = *base
	v.Name, v.Call, v.Base, v.Rules = c.VariableName(base.Name), c, base, nil
	if v.Refinement = c.RefinedVariables[base.Name]; v.Refinement != nil {
		c.derivedDiags[v] = v.refine()
	} else {
		v.Refinement = unrefined
		v.stack()
	}
	c.derived[base] = v
	return v
}

// refine applies the nested block. Each check relies on those before it, so
// that one mistake gets one error.
func (v *Variable) refine() hcl.Diagnostics {
	r := v.Refinement
	diags := slices.Concat(r.Apply(&v.Description, &v.Deprecated, &v.Sensitive, v.DeclRange), v.narrow(), v.tighten(), v.checkShape())
	v.stack()
	for _, check := range []func() hcl.Diagnostics{v.layer.CheckConstants, v.layer.CheckSuper, v.chooseDefault} {
		if diags.HasErrors() {
			v.Default = v.layer.Null() // Otherwise callers would also be told that it is required.
			break
		}
		diags = diags.Extend(check())
	}
	return diags
}

func (v *Variable) narrow() hcl.Diagnostics {
	t := v.Refinement.Type
	switch {
	case t == nil:
		return nil
	case !v.Type.HasDynamicTypes():
		return hcl.Diagnostics{report.Error(t.Expr.Range(), "Type cannot be refined", fmt.Sprintf(
			"type narrows a type that is absent or contains any, and that of %q, declared at %s, is %s. Remove this argument. To accept fewer values, add a validation block.",
			v.Base.Name, report.Place(v.DeclRange), v.Type.FriendlyNameForConstraint()))}
	case !lang.Narrows(t.Constraint, v.Type):
		return hcl.Diagnostics{report.Error(t.Expr.Range(), "Type is not narrower", fmt.Sprintf(
			"The type of %q, declared at %s, is %s. A wrapper can only fill in its any: keep all else as it is there.",
			v.Base.Name, report.Place(v.DeclRange), typeexpr.TypeString(v.Type)))}
	}
	v.Type, v.TypeDefaults = t.Constraint, lang.JoinDefaults(t.Constraint, t.Defaults, v.TypeDefaults)
	return nil
}

// tighten applies nullable, and refuses the settings that would loosen the base.
func (v *Variable) tighten() hcl.Diagnostics {
	r := v.Refinement
	var diags hcl.Diagnostics
	if r.Nullable.Value && !v.Nullable {
		diags = diags.Append(report.Error(r.Nullable.Range, "Cannot make a variable nullable", fmt.Sprintf(
			"The variable %q, declared at %s, has nullable = false below this wrapper, so null never reaches the base. Remove this argument.",
			v.Base.Name, report.Place(v.DeclRange))))
	}
	if r.Required.IsSet() && !r.Required.Value && r.Default == nil && v.Required() {
		diags = diags.Append(report.Error(r.Required.Range, "Variable has no default", fmt.Sprintf(
			"The variable %q, declared at %s, is required below this wrapper. To make it optional, replace this argument with a default.",
			v.Base.Name, report.Place(v.DeclRange))))
	}
	v.Nullable = v.Nullable && !r.RefusesNull()
	return diags
}

// checkShape refuses merge, element_default and at on a type that has no use for them.
func (v *Variable) checkShape() hcl.Diagnostics {
	r := v.Refinement
	var diags hcl.Diagnostics
	if r.Merges() && !lang.CanOverlay(v.Type) {
		fix := "Remove merge: the caller's value then replaces the default."
		if v.Type.IsListType() || v.Type.IsSetType() || v.Type.IsTupleType() {
			fix += fmt.Sprintf(" To add items to whatever the caller gives, set the variable in the module block:\n    %s = concat(%s, [...])", v.Base.Name, v.asList())
		}
		diags = diags.Append(report.Error(r.Merge.Range, "Variable cannot be merged", fmt.Sprintf(
			"Only maps and objects merge, and the type of %q, declared at %s, is %s. %s",
			v.Base.Name, report.Place(v.DeclRange), v.Type.FriendlyNameForConstraint(), fix)))
	}
	if _, ok := lang.HasElements(v.Type); r.ElementDefault != nil && !ok {
		diags = diags.Append(report.Error(r.ElementDefault.Expr.Range(), "Variable has no elements", fmt.Sprintf(
			"element_default is for maps, lists and sets, and the type of %q, declared at %s, is %s. Use default instead.",
			v.Base.Name, report.Place(v.DeclRange), v.Type.FriendlyNameForConstraint())))
	}
	for _, at := range r.Ats {
		if _, err := at.Path.TypesIn(v.Type); err != nil {
			diags = diags.Append(report.Error(at.PathRange, "Type has no such path", fmt.Sprintf(
				"The path %q leads nowhere in the type of %q, declared at %s.\n\n%s", at.Path, v.Base.Name, report.Place(v.DeclRange), err)))
		}
	}
	return diags
}

// asList returns the source text of the variable as an argument of concat.
func (v *Variable) asList() string {
	if v.Type.IsSetType() {
		return "tolist(var." + v.Name + ")"
	}
	return "var." + v.Name
}

// chooseDefault sets Default to what a caller gets who gives nothing.
func (v *Variable) chooseDefault() hcl.Diagnostics {
	r, nearest := v.Refinement, v.layer.NearestDefault()
	own := nearest != nil && nearest.Layer == v.layer
	switch {
	case nearest == nil:
		v.Default = cty.NilVal
		return nil
	case !own && v.Required():
		return nil
	case nearest.Default.IsComputed():
		v.Default = v.layer.Null()
		return nil
	}

	p := v.layer.Preview(steps.Input{})
	v.Default = p.Effective
	switch {
	case own && r.Default.IsNull() && !v.Nullable:
		v.Default = v.layer.Null()
		return hcl.Diagnostics{nearest.Invalid("It is null, and the variable has nullable = false.")}
	case p.Err == nil:
		return nil
	case nearest.Default.IsNull() && r.RefusesNull():
		return hcl.Diagnostics{report.Error(r.Nullable.Range, "Variable's default is null", fmt.Sprintf(
			"This makes null mean \"not given\", but then the default of %q, at %s, applies, and that is null too. Add a default to this block, or required = true.",
			v.Base.Name, report.Place(nearest.Range)))}
	case r.Merges():
		return nil // The default lacks a required attribute, so the caller must give that.
	case own:
		return hcl.Diagnostics{nearest.Unfit(p.Err)}
	case r.Type != nil:
		return hcl.Diagnostics{report.Error(r.Type.Expr.Range(), "Default does not fit the narrower type", fmt.Sprintf(
			"The default of %q, at %s, does not fit this type: %s. Add a default to this block, or required = true.",
			v.Base.Name, report.Place(nearest.Range), p.Err))}
	}
	return nil
}
