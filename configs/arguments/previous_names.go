package arguments

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/inherit"
	"nigari/configs/report"
)

// joinNames puts what is given for each variable with previous names under the variable's own name.
// The objects have been merged name by name, so a null under one name does not undo a value under another.
func (v *Values) joinNames(callee *inherit.Module) {
	for _, variable := range callee.WithPreviousNames() {
		var chosen attribute
		var set []string
		for _, name := range variable.Names() {
			attr, named := v.given[name]
			if !named {
				continue
			}
			delete(v.given, name)
			if attr.name = name; certainty(attr.val) == surelySet {
				set = append(set, name)
			}
			switch {
			case chosen.name == "" || certainty(attr.val) > certainty(chosen.val):
				chosen = attr
			case certainty(attr.val) == maybeSet && certainty(chosen.val) == maybeSet:
				chosen.val = cty.DynamicVal.WithSameMarks(chosen.val, attr.val) // Either may turn out null.
			}
		}
		if chosen.name != "" {
			chosen.setAs = set
			v.given[variable.Name] = chosen
		}
	}
}

// These are the results of certainty.
const (
	notSet = iota
	maybeSet
	surelySet
)

func certainty(val cty.Value) int {
	switch {
	case val.IsNull():
		return notSet
	case !val.IsKnown():
		return maybeSet
	}
	return surelySet
}

// checkNames warns of the previous names in from, and refuses a variable that is set under two.
// With early set, an unknown value does not count: it is often a variable's, and the plan will tell if that is null.
func (c *Call) checkNames(values Values, instance string, early bool) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, v := range c.callee.WithPreviousNames() {
		attr, named := values.given[v.Name]
		if !named || attr.val.IsNull() || early && !attr.val.IsKnown() {
			continue
		}
		at := func(name string) hcl.Range { return c.writtenAt([]step{{key: name}}) }
		switch warning := v.PreviousNameWarning(attr.name, at(attr.name)); {
		case len(attr.setAs) > 1:
			diags = diags.Append(v.SetTwice(attr.setAs[1], at(attr.setAs[1]), attr.setAs[0], "among the arguments of "+instance))
		case c.written[v.Name] != nil && len(attr.setAs) > 0 && attr.name != cmp.Or(v.GivenAs, v.Name):
			diags = diags.Append(v.SetTwice(attr.name, at(attr.name), v.GivenAs, "at "+report.Place(c.written[v.Name].Range)))
		case warning != nil && c.firstWarning("previous name "+attr.name):
			diags = diags.Append(c.callee.AsDeprecation(warning))
		}
	}
	return diags
}
