package describe

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"nigari/configs/internal/source"
)

// constant returns a default that is a value, as its JSON has it.
func (d defaulted) constant() (cty.Value, bool) {
	var decoded ctyjson.SimpleJSONValue
	err := decoded.UnmarshalJSON(d.Default)
	return decoded.Value, err == nil
}

// value is the default on one line.
func (d defaulted) value() string {
	if val, ok := d.constant(); ok {
		return source.Value(val)
	}
	if d.DefaultSource == "" {
		return hidden
	}
	return source.OneLine(d.DefaultSource)
}

// same reports whether two expressions differ only in how they are written.
func same(a, b string) bool {
	return a == b || normal(a, "") == normal(b, "")
}

// normal is [source.Normal], and also the same for two ways to write one constant.
func normal(text, variable string) string {
	if expr, diags := hclsyntax.ParseExpression([]byte(text+"\n"), "", hcl.InitialPos); !diags.HasErrors() {
		if val, diags := expr.Value(nil); !diags.HasErrors() && val.IsWhollyKnown() {
			return val.GoString()
		}
	}
	return source.Normal(text, variable)
}

// defaults compares two defaults. If the type has changed, so have the attributes
// that it fills in, which is reported with the type.
func (c *comparer) defaults(what string, was, is defaulted, retyped bool) {
	before, wasConstant := was.constant()
	after, isConstant := is.constant()
	if wasConstant && isConstant {
		c.values(what, before, after, retyped)
	} else if !same(was.value(), is.value()) {
		c.add(changesPlan, what, was.value(), is.value())
	}
}

// values names the keys that differ, so that one changed tag among twenty can be seen.
func (c *comparer) values(what string, was, is cty.Value, retyped bool) {
	if !was.Type().IsObjectType() || !is.Type().IsObjectType() {
		if !was.RawEquals(is) {
			c.add(changesPlan, what, source.Value(was), source.Value(is))
		}
		return
	}
	before, after := was.AsValueMap(), is.AsValueMap()
	for _, key := range union(before, after) {
		old, had := before[key]
		now, has := after[key]
		at := what + accessor(key)
		switch {
		case had && has:
			c.values(at, old, now, retyped)
		case has && (!retyped || !now.IsNull()):
			c.add(changesPlan, at+" added", "", source.Value(now))
		case had && (!retyped || !old.IsNull()):
			c.add(changesPlan, at+" removed", source.Value(old), "")
		}
	}
}

func accessor(key string) string {
	if hclsyntax.ValidIdentifier(key) {
		return "." + key
	}
	return fmt.Sprintf("[%q]", key)
}

// constraint is a type with its optional() defaults.
type constraint struct {
	cty.Type
	defaults *typeexpr.Defaults
}

func parseType(text string, secret bool) (constraint, bool) {
	expr, diags := hclsyntax.ParseExpression([]byte(strings.ReplaceAll(text, ", "+hidden+")", ")")), "", hcl.InitialPos)
	if diags.HasErrors() {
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
	return source.Value(withoutNulls(t.defaults.DefaultValues[attribute], t.AttributeType(attribute)))
}

func (t constraint) String() string {
	return source.OneLine(typeText(t.Type, t.defaults, false))
}

// types compares two variables' types, and reports whether they differ.
func (c *comparer) types(was, is *variable) bool {
	if was.Type == is.Type {
		return false
	}
	secret := was.secret() || is.secret()
	before, wasParsed := parseType(was.Type, secret)
	after, isParsed := parseType(is.Type, secret)
	if wasParsed && isParsed {
		c.constraints("", before, after)
	} else {
		c.add(breaksCaller, "type changed", "", source.OneLine(is.Type))
	}
	return true
}

// constraints goes down to the attributes that differ: a real type has hundreds.
func (c *comparer) constraints(path string, was, is constraint) {
	switch {
	case was.IsObjectType() && is.IsObjectType():
		for _, name := range union(was.AttributeTypes(), is.AttributeTypes()) {
			c.attribute(path+accessor(name), name, was, is)
		}
	case was.IsMapType() && is.IsMapType(), was.IsListType() && is.IsListType(), was.IsSetType() && is.IsSetType():
		c.constraints(path+"[*]", was.inner(was.ElementType(), ""), is.inner(is.ElementType(), ""))
	case was.String() != is.String():
		// Unlike add, this shows the earlier side of a secret, whose defaults are gone from it.
		c.Changes = append(c.Changes, change{breaksCaller, c.kind, c.name, strings.TrimSuffix("type of "+path, " of "), was.String(), is.String()})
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
	}
	c.constraints(path, was.inner(was.AttributeType(name), name), is.inner(is.AttributeType(name), name))
}
