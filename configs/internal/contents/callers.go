package contents

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"nigari/configs/inherit"
	"nigari/configs/steps"
)

// A block whose keys depend on the caller can lose instances though its expression is the same, and
// though a caller who sets only the required variables keeps them all. This file finds those losses.

// Input is a variable of the earlier interface.
type Input struct {
	// Default is the earlier default, if both sides have a constant one and the two differ.
	Default *cty.Value

	// Attributes names the optional attributes whose defaults have changed.
	Attributes []string
}

// uses is what an expression reads, if it is followed through variables.
type uses struct {
	inputs     map[string]bool // the top module's variables
	whole      map[string]bool // those of them of which it reads more than the keys
	attributes map[string]bool // the names of attributes, of whichever object

	// variables holds those of any module on the way, unless their values are the same for all callers.
	variables map[*inherit.Variable]*site
}

func newUses() uses {
	return uses{map[string]bool{}, map[string]bool{}, map[string]bool{}, map[*inherit.Variable]*site{}}
}

func (u uses) add(other uses) {
	maps.Copy(u.inputs, other.inputs)
	maps.Copy(u.whole, other.whole)
	maps.Copy(u.attributes, other.attributes)
	maps.Copy(u.variables, other.variables)
}

func (p *printer) useAttribute(name string) {
	if p.depth == throughVariables {
		p.uses.attributes[name] = true
	}
}

// decider is the expression of a count, for_each or enabled.
type decider struct {
	at   *site
	expr hclsyntax.Expression
	uses
}

// callers evaluates the new module for those who called the earlier one.
type callers struct {
	reader *Reader
	inputs map[string]*Input

	// all leaves the new variables unset, and has the others unknown.
	all *evaluator

	// relying holds two evaluators for each changed default: with the earlier one, and with the later one.
	relying map[string][2]*evaluator
}

func newCallers(reader *Reader, inputs map[string]*Input) *callers {
	c := &callers{reader: reader, inputs: inputs, relying: map[string][2]*evaluator{}}
	c.all = c.assuming(map[string]steps.Input{})
	for name, input := range inputs {
		if input.Default != nil {
			c.relying[name] = [2]*evaluator{
				c.assuming(map[string]steps.Input{name: {Value: *input.Default}}), c.assuming(map[string]steps.Input{name: {}}),
			}
		}
	}
	return c
}

func (c *callers) assuming(given map[string]steps.Input) *evaluator {
	for name, v := range c.reader.top.Variables {
		if c.inputs[name] == nil && !v.Required() {
			given[name] = steps.Input{}
		}
	}
	e := c.reader.evaluator(c.reader.top, nil, false, new(steps.Memo))
	e.assumed = given
	return e
}

// keysFor returns nil if the keys depend on what the evaluator does not know.
func (in Instances) keysFor(e *evaluator) []string {
	return keysOf(in.By, e.in(in.decider.at).value(in.decider.expr))
}

// mayLose reports whether some caller may lose an instance that a hop stands for.
func (c *callers) mayLose(h hop, now Instances) bool {
	isOld := func(name string) bool { return c.inputs[name] != nil }
	isShared := func(name string) bool { return isOld(name) && c.reader.top.Accepting(name) != nil }
	switch {
	case now.decider == nil:
		return false
	case h.isAlways():
		return slices.ContainsFunc(now.Inputs, isOld) && !slices.Contains(now.keysFor(c.all), h.key)
	case h.origin == nil || h.origin.By != now.By:
		return false
	case now.AtMostOne && len(now.keysFor(c.all)) > 0:
		return false
	}
	// To offer a variable, or to take one away, changes the way that its value comes, and not the keys.
	sameInterface := !slices.ContainsFunc(slices.Concat(h.origin.Inputs, now.Inputs), func(name string) bool { return !isShared(name) })
	if sameInterface && len(now.Inputs) > 0 && h.origin.Arguments != now.Arguments {
		return true
	}
	return slices.ContainsFunc(now.Inputs, func(name string) bool { return isOld(name) && c.defaultMayLose(name, h, now) })
}

// defaultMayLose is mayLose for the callers who rely on the defaults of one variable.
func (c *callers) defaultMayLose(name string, h hop, now Instances) bool {
	if slices.ContainsFunc(c.inputs[name].Attributes, func(attribute string) bool { return now.decider.attributes[attribute] }) {
		return true
	}
	pair, changed := c.relying[name]
	if !changed || !now.decider.whole[name] && keepsKeys(*c.inputs[name].Default, pair[1].variable(c.reader.top.Variables[name])) {
		return false
	}
	had, has := now.keysFor(pair[0]), now.keysFor(pair[1])
	if had == nil {
		return h.isOther() || !slices.Contains(has, h.key)
	}
	return slices.ContainsFunc(h.among(had), func(key string) bool { return !slices.Contains(has, key) })
}

// keepsKeys reports whether a map has all keys of an earlier one, or a set all elements.
func keepsKeys(was, is cty.Value) bool {
	keys := func(val cty.Value) []string {
		if set, err := convert.Convert(val, cty.Set(cty.String)); err == nil {
			val = set
		}
		return keysOf(byForEach, val)
	}
	had, has := keys(was), keys(is)
	return had != nil && !slices.ContainsFunc(had, func(key string) bool { return !slices.Contains(has, key) })
}
