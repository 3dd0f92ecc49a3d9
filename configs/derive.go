package configs

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/lang"
)

// derive returns the wrapper's variable for one of the base's. What is wrong
// with its nested block is kept for Resolve to report.
func (c *Call) derive(base *Variable) *Variable {
	if v := c.derived[base]; v != nil {
		return v
	}
	v := new(Variable)
	*v = *base
	v.Name, v.Call, v.Base = c.prefix.value+base.Name, c, base
	v.Refinement = c.refinedVariables[base.Name]
	switch {
	case base.Base == nil:
		v.viewType = v.Type
	case len(base.Refinement.Computed()) > 0:
		v.viewType = lang.Partial(v.Type)
	}
	if v.Refinement == nil {
		v.Refinement = &Refinement{}
	} else {
		c.derivedDiags[v] = v.refine()
	}
	c.derived[base] = v
	return v
}

func (v *Variable) refine() hcl.Diagnostics {
	r := v.Refinement
	diags := r.apply(&v.Description, &v.Deprecated, &v.Sensitive, v.DeclRange)

	if r.Merges() && !lang.CanOverlay(v.Type) {
		diags = diags.Append(failure(r.merge.rng, "Variable cannot be merged", fmt.Sprintf(
			"Only maps and objects merge, and the type of %q, declared at %s, is %s. Remove merge: the caller's value then replaces the default.",
			v.Base.Name, Place(v.DeclRange), v.Type.FriendlyNameForConstraint())))
	}
	if _, ok := lang.HasElements(v.Type); r.ElementDefault != nil && !ok {
		return diags.Append(failure(r.ElementDefault.Expr.Range(), "Variable has no elements", fmt.Sprintf(
			"element_default is for maps, lists and sets, and the type of %q, declared at %s, is %s. Use default instead.",
			v.Base.Name, Place(v.DeclRange), v.Type.FriendlyNameForConstraint())))
	}
	for _, d := range []*Default{r.Default, r.ElementDefault} {
		if d != nil && !d.IsComputed() {
			diags = diags.Extend(v.checkDefault(d, d.Constant))
		}
	}
	if r.Default == nil {
		return diags
	}
	v.Default = v.null()
	if diags.HasErrors() || r.Default.IsComputed() {
		return diags
	}
	if r.Default.Constant.IsNull() && !v.Nullable {
		return diags.Append(v.invalidDefault(r.Default, "It is null, and the variable has nullable = false."))
	}
	val, err := v.view(Input{Value: r.Default.Constant})
	switch {
	case err == nil:
		v.Default = val
	case r.Merges():
		v.Default = cty.NilVal // It lacks a required attribute, so the caller must give that.
	default:
		diags = diags.Append(v.incompleteDefault(err, r.Default.Constant))
	}
	return diags
}

// checkDefault accepts a value that lacks attributes, since another layer may give them.
func (v *Variable) checkDefault(d *Default, val cty.Value) hcl.Diagnostics {
	ty := v.Type
	if d == v.Refinement.ElementDefault {
		ty, _ = lang.HasElements(ty)
	}
	if problems := lang.CheckPartial(ty, v.withheldFromErrors(val)); len(problems) > 0 {
		return hcl.Diagnostics{hideIf(val.ContainsMarked(), v.invalidDefault(d, strings.Join(problems, "\n")))}
	}
	return nil
}

// secretMark stands in for the mark that a secret variable's value gets when it is read.
type secretMark struct{}

// withheldFromErrors keeps the keys of a secret variable's value out of messages.
func (v *Variable) withheldFromErrors(val cty.Value) cty.Value {
	if v.Secret() {
		return val.Mark(secretMark{})
	}
	return val
}

func (v *Variable) incompleteDefault(err error, val cty.Value) *hcl.Diagnostic {
	return hideIf(val.ContainsMarked(), v.invalidDefault(v.Refinement.Default, fmt.Sprintf("It does not fit the type: %s.", err)))
}

func (v *Variable) invalidDefault(d *Default, problem string) *hcl.Diagnostic {
	return hideIf(v.Secret(), failure(d.Expr.Range(), "Invalid default value for variable", fmt.Sprintf(
		"This %s does not suit the variable %q, declared at %s. Change it to match that declaration.\n\n%s", d.name, v.Base.Name, Place(v.DeclRange), problem)))
}

func (v *Variable) unknown() cty.Value {
	return cty.UnknownVal(v.null().Type())
}

func (v *Variable) null() cty.Value {
	return cty.NullVal(v.Type.WithoutOptionalAttributesDeep())
}
