package arguments

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"nigari/configs/inherit"
	"nigari/configs/report"
	"nigari/lang"
)

// warnOfCovered reports a value that a variable cannot take, if a later object of a merge has covered it.
// Only the merged value is converted to the variable's type, so nothing else would find that one.
func (c *Call) warnOfCovered(v *inherit.Variable, attr attribute, instance string) hcl.Diagnostics {
	for _, layer := range attr.layers {
		path, wanted, found := findMisfit(v.Type, layer)
		if !found {
			continue
		}
		if _, _, stillThere := findMisfit(v.Type, attr.val); stillThere || !c.firstWarning("covered "+v.Name) {
			return nil // A value that is still there gets an error.
		}
		if v.Secret() || layer.ContainsMarked() {
			path = "" // A key may be part of the secret.
		}
		return hcl.Diagnostics{report.Warning(c.From.Range(), "Value of the wrong type is covered", fmt.Sprintf(
			"In the arguments of %s, one object has a value in %s%s that is not a valid %s. A later object covers it, so it is unused, "+
				"and it may have replaced what the objects before it set there. Correct it or remove it.",
			instance, v.CurrentName(), path, wanted.FriendlyName()))}
	}
	return nil
}

// findMisfit returns the path to a part of a value that does not suit its type, and that type.
// An object may lack attributes, since another one can supply them.
func findMisfit(ty cty.Type, val cty.Value) (path string, wanted cty.Type, found bool) {
	val, _ = val.Unmark()
	switch {
	case val.IsNull() || ty == cty.DynamicPseudoType:
	case !lang.CanOverlay(ty) || !lang.CanOverlay(val.Type()):
		bare, _ := val.UnmarkDeep()
		_, err := convert.Convert(bare, ty)
		return "", ty, err != nil
	case val.IsKnown():
		for key, part := range val.Elements() {
			name, partType := key.AsString(), cty.DynamicPseudoType
			next := "." + name
			if ty.IsMapType() {
				next, partType = fmt.Sprintf("[%q]", name), ty.ElementType()
			} else if ty.HasAttribute(name) {
				partType = ty.AttributeType(name)
			}
			if path, wanted, found := findMisfit(partType, part); found {
				return next + path, wanted, true
			}
		}
	}
	return "", cty.NilType, false
}
