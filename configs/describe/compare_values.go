package describe

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"nigari/configs/internal/contents"
	"nigari/configs/internal/literal"
	"nigari/configs/internal/source"
)

// constant returns a default that is a value, as its JSON has it.
func (d defaulted) constant() (cty.Value, bool) {
	var decoded ctyjson.SimpleJSONValue
	err := decoded.UnmarshalJSON(d.Default)
	return decoded.Value, err == nil
}

// text is the default as an expression.
func (d defaulted) text() string {
	if val, ok := d.constant(); ok {
		return literal.Line.Value(val)
	}
	return cmp.Or(d.DefaultSource, hidden)
}

// value is the default on one line, for people. Compare text instead.
func (d defaulted) value() string {
	return source.OneLine(d.text())
}

// same reports whether two expressions differ only in how they are written.
func same(a, b string) bool {
	return a == b || normal(a, "") == normal(b, "")
}

// normal is [source.Normal], and also the same for two ways to write one constant.
func normal(text, variable string) string {
	if expr, ok := parseText(text); ok {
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
	} else if !same(was.text(), is.text()) {
		c.add(changesPlan, what, was.value(), is.value())
	}
}

// earlierInputs lists the earlier variables, with those of their constant defaults that have changed.
func earlierInputs(before, after *Interface) map[string]*contents.Input {
	inputs := map[string]*contents.Input{}
	for name, was := range before.Variables {
		inputs[name] = &contents.Input{}
		if is := after.Variables[name]; is != nil {
			old, wasConstant := was.constant()
			if now, isConstant := is.constant(); wasConstant && isConstant && !old.RawEquals(now) {
				inputs[name].Default = &old
			}
			for _, other := range slices.Concat(was.PreviousNames, is.PreviousNames) {
				inputs[other] = inputs[name] // A module may read the variable by any of its names.
			}
		}
	}
	return inputs
}

// values names the keys that differ, so that one changed tag among twenty can be seen.
func (c *comparer) values(what string, was, is cty.Value, retyped bool) {
	if !was.Type().IsObjectType() || !is.Type().IsObjectType() {
		if !was.RawEquals(is) {
			c.add(changesPlan, what, literal.Line.Value(was), literal.Line.Value(is))
		}
		return
	}
	before, after := was.AsValueMap(), is.AsValueMap()
	for _, key := range contents.Union(before, after) {
		old, had := before[key]
		now, has := after[key]
		at := what + accessor(key)
		switch {
		case had && has:
			c.values(at, old, now, retyped)
		case has && (!retyped || !now.IsNull()):
			c.add(changesPlan, at+" added", "", literal.Line.Value(now))
		case had && (!retyped || !old.IsNull()):
			c.add(changesPlan, at+" removed", literal.Line.Value(old), "")
		}
	}
}

func accessor(key string) string {
	if literal.IsName(key) {
		return "." + key
	}
	return "[" + literal.Quote(key) + "]"
}
