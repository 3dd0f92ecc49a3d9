package describe

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/internal/contents"
	"nigari/configs/internal/literal"
	"nigari/configs/internal/source"
)

// constraint is a type with its optional() defaults.
type constraint struct {
	cty.Type
	defaults *typeexpr.Defaults
}

// parseType drops the optional() defaults of a secret, since one side may hide them.
func parseType(text string, secret bool) (constraint, bool) {
	expr, ok := parseText(strings.ReplaceAll(text, ", "+hidden+")", ")"))
	if !ok {
		return constraint{}, false
	}
	ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
	if secret {
		defaults = nil
	}
	return constraint{ty, defaults}, !diags.HasErrors()
}

func (t constraint) inner(ty cty.Type, key string) constraint {
	if t.defaults == nil {
		return constraint{Type: ty}
	}
	return constraint{ty, t.defaults.Children[key]}
}

func (t constraint) defaultOf(attribute string) string {
	if t.defaults == nil || t.defaults.DefaultValues[attribute] == cty.NilVal {
		return "null"
	}
	return literal.Line.Value(literal.AsWritten(t.defaults.DefaultValues[attribute], t.AttributeType(attribute)))
}

func (t constraint) String() string {
	return literal.Line.Type(t.Type, t.defaults)
}

// types compares two types, and reports whether they differ.
func (c *comparer) types(was, is string, secret bool) bool {
	if was == is {
		return false
	}
	secret = secret || strings.Contains(was+is, hidden)
	before, wasParsed := parseType(was, secret)
	after, isParsed := parseType(is, secret)
	if wasParsed && isParsed {
		first := len(c.Changes)
		c.constraints("", before, after)
		return len(c.Changes) > first
	}
	c.add(breaksCaller, "type changed", "", source.OneLine(is))
	return true
}

// typesBelow compares the types of the modules that a value is handed to, since their optional()
// defaults fill it in. A step has no type if that is the listed one, so the listed one stands in for it.
func (c *comparer) typesBelow(wasListed, isListed string, was, is []step) {
	before, after, first := declaredTypes(was), declaredTypes(is), len(c.Changes)
	if baseName(was) == "" || baseName(is) == "" {
		return
	}
	for i := range max(len(before), len(after)) {
		c.types(append(before, wasListed)[min(i, len(before))], append(after, isListed)[min(i, len(after))], c.secretNow())
	}
	for i := first; i < len(c.Changes); i++ {
		c.Changes[i].Change = "in the base, " + c.Changes[i].Change
		if c.Changes[i].Impact == offered {
			c.Changes[i].Impact = changesPlan
		}
	}
}

func declaredTypes(all []step) []string {
	var types []string
	for _, s := range all {
		if s.Type != "" && !slices.Contains(types, s.Type) {
			types = append(types, s.Type)
		}
	}
	return types
}

// constraints goes down to the attributes that differ: a real type has hundreds.
func (c *comparer) constraints(path string, was, is constraint) {
	switch {
	case was.IsObjectType() && is.IsObjectType():
		for _, name := range contents.Union(was.AttributeTypes(), is.AttributeTypes()) {
			c.attribute(path+accessor(name), name, was, is)
		}
	case was.IsMapType() && is.IsMapType(), was.IsListType() && is.IsListType(), was.IsSetType() && is.IsSetType():
		c.constraints(path+"[*]", was.inner(was.ElementType(), ""), is.inner(is.ElementType(), ""))
	case was.String() != is.String():
		// A secret's types were parsed without their defaults, so both can be shown.
		c.addAsIs(breaksCaller, strings.TrimSuffix("type of "+path, " of "), was.String(), is.String())
	}
}

func (c *comparer) attribute(path, name string, was, is constraint) {
	what := "attribute " + path
	switch {
	case !is.HasAttribute(name):
		c.add(breaksCaller, what+" removed", "", "")
		return
	case !was.HasAttribute(name) && is.AttributeOptional(name):
		c.add(offered, what+" added, with default", "", is.defaultOf(name))
		return
	case !was.HasAttribute(name):
		c.add(breaksCaller, what+" new and required", "", "")
		return
	case was.AttributeOptional(name) != is.AttributeOptional(name):
		c.flag("requiring "+what, !was.AttributeOptional(name), !is.AttributeOptional(name), breaksCaller, offered)
	case was.defaultOf(name) != is.defaultOf(name):
		c.add(changesPlan, "default of "+path, was.defaultOf(name), is.defaultOf(name))
		if input := c.reported.Inputs[c.name]; input != nil && c.kind == "variable" {
			input.Attributes = append(input.Attributes, name)
		}
	}
	c.constraints(path, was.inner(was.AttributeType(name), name), is.inner(is.AttributeType(name), name))
}
