package describe

import (
	"cmp"
	"slices"
	"strings"

	"nigari/configs/internal/source"
)

func (in *Interface) held(name string) *withheld {
	return cmp.Or(in.Fixed[name], in.LeftOut[name])
}

func (w *withheld) state() string {
	if w.Source != "" {
		return "fixed"
	}
	return "left out"
}

func (w *withheld) text() string {
	return cmp.Or(w.Source, w.defaulted.text())
}

func (w *withheld) value() string {
	return source.OneLine(w.text())
}

func (c *comparer) withheld(was, is *withheld) {
	switch {
	case was.state() != is.state() && same(was.text(), is.text()):
		c.add(harmless, "now "+is.state()+", with the same value", "", "")
	case was.state() != is.state():
		c.add(changesPlan, "now "+is.state(), was.value(), is.value())
	case is.Source == "":
		c.defaults("left out, and its default", was.defaulted, is.defaulted, false)
	case !same(was.text(), is.text()):
		c.add(changesPlan, "fixed value", was.value(), is.value())
	}
	if c.hasSteps {
		c.withheldTypes(was, is)
		c.steps(was.Steps, is.Steps, false)
	}
}

// withheldTypes counts each change as one of the plan, since no caller gives the value.
func (c *comparer) withheldTypes(was, is *withheld) {
	first := len(c.Changes)
	if was.Type != "" {
		c.types(was.Type, is.Type, false)
	}
	if was.Default != nil && is.Default != nil && !is.DefaultPartial {
		// The defaults have been compared with their attributes filled in.
		c.Changes = append(c.Changes[:first], slices.DeleteFunc(c.Changes[first:], func(each change) bool { return !strings.HasPrefix(each.Change, "type") })...)
	}
	c.typesBelow(was.Type, is.Type, was.Steps, is.Steps)
	for i := first; i < len(c.Changes); i++ {
		c.Changes[i].Impact, c.Changes[i].Change = changesPlan, is.state()+", "+c.Changes[i].Change
	}
}
