package describe

import (
	"slices"
	"strings"

	"nigari/configs/internal/source"
)

// input compares a name that is a variable, fixed or left out, and may have gone from one to another.
func (c *comparer) input() {
	was, is := c.before.Variables[c.name], c.after.Variables[c.name]
	wasHeld, isHeld := c.held.before[c.name], c.held.after[c.name]
	if is != nil && is.holdsSecret() || isHeld != nil && (holdsSecret(isHeld.Steps) || strings.Contains(isHeld.Type, hidden)) {
		c.secrets[c.name] = true
	}
	switch {
	case was != nil && is != nil:
		c.variable(was, is)
		// If the argument hands the variable on, its steps have said all there is.
		if wasHeld != nil && isHeld != nil && source.Normal(isHeld.Source, c.name) == source.Normal(isHeld.Source, "") {
			c.withheld(wasHeld, isHeld)
		}
	case was != nil && isHeld != nil:
		c.add(breaksCaller, "now "+isHeld.state(), "", isHeld.value())
	case was != nil:
		c.add(breaksCaller, removal(c.name, c.before.Variables, c.after.Variables), "", "")
	case is != nil && is.Required:
		c.add(breaksCaller, "new and required", "", source.OneLine(is.Type))
		c.weakensIf(wasHeld.isFixed())
	case is != nil && wasHeld != nil && (wasHeld.isFixed() || !same(wasHeld.text(), is.text())):
		c.add(changesPlan, "no longer "+wasHeld.state(), wasHeld.value(), is.value())
		c.weakensIf(wasHeld.isFixed())
	case is != nil:
		c.add(offered, "added, with default", "", is.value())
	case wasHeld != nil && isHeld != nil:
		c.withheld(wasHeld, isHeld)
	case isHeld != nil && isHeld.Source != "" && c.bothSidesList(isHeld):
		c.add(changesPlan, "newly fixed", "", isHeld.value())
	case isHeld != nil && c.before.ArgumentBlocks[isHeld.Module] != nil, wasHeld != nil && wasHeld.Source == "" && c.after.ArgumentBlocks[wasHeld.Module] != nil:
		// The block that came or went is a change of its own.
	case isHeld != nil && c.hasSteps && c.bothSidesList(isHeld):
		c.add(changesPlan, "new in the base, and left out, with default", "", isHeld.value())
	case wasHeld != nil && wasHeld.Source != "" && c.bothSidesList(wasHeld):
		c.add(changesPlan, "no longer fixed", "", "")
		c.weakensIf(c.after.canSetByBlock(wasHeld))
	case wasHeld != nil && c.bothSidesList(wasHeld):
		c.add(harmless, "left out, and now gone from the base", "", "")
	}
}

func (c *comparer) variable(was, is *variable) {
	if !c.hasSteps && !was.Required && is.RefusedBy != nil && same(was.text(), is.refusedDefault.text()) && was.validations() == is.validations() {
		// Format 1.0 called a variable with a failing default optional, so this is no change.
		is.Required, is.defaulted = false, is.refusedDefault
	}
	retyped := c.types(was.Type, is.Type, was.secret() || is.secret())
	switch {
	case is.Required && !was.Required:
		c.add(breaksCaller, "now required", "", "")
	case was.Required && !is.Required:
		c.add(offered, "now optional, with default", "", is.value())
		c.weakensIf(slices.ContainsFunc(was.Steps, func(s step) bool { return s.Kind == requiredStep }))
	case !is.Required && !was.secret() && !is.secret():
		c.defaults("default", was.defaulted, is.defaulted, retyped)
	}
	withoutNull := breaksCaller
	if !is.Required && replacesNullBelow(was.Steps) {
		withoutNull = changesPlan // A null became a default before too. Only the module's own expressions saw it.
	}
	c.flag("nullable", was.Nullable, is.Nullable, changesPlan, withoutNull)
	c.weakensIf(is.Nullable && !was.Nullable)
	if c.hasSteps {
		c.flag("const", was.Const, is.Const, breaksCaller, harmless)
	}
	c.entry(was.entry, is.entry, breaksCaller)
	switch {
	case was.secret() != is.secret(): // One side has no text to compare.
	case c.hasSteps:
		c.typesBelow(was.Type, is.Type, was.Steps, is.Steps)
		c.steps(was.Steps, is.Steps, was.Required && is.Required)
	default:
		c.refinements(was, is)
	}
}

// replacesNullBelow reports whether a caller's null arrives, as it is, at a variable that does not take null.
func replacesNullBelow(all []step) bool {
	i := slices.IndexFunc(all, func(s step) bool { return s.Kind == notNullStep || s.Kind == transformStep })
	return i >= 0 && all[i].Kind == notNullStep
}

// flag records a setting that was switched on or off, with the impact on or off.
func (c *comparer) flag(name string, was, is bool, on, off impact) {
	if is && !was {
		c.add(on, "now "+name, "", "")
	} else if was && !is {
		c.add(off, "no longer "+name, "", "")
	}
}

// entry compares what variables and outputs have in common. notEphemeral is the impact of losing
// ephemeral, which breaks the callers of a variable who give it an ephemeral value.
func (c *comparer) entry(was, is entry, notEphemeral impact) {
	c.flag("sensitive", was.Sensitive, is.Sensitive, breaksCaller, changesPlan)
	c.weakensIf(was.Sensitive && !is.Sensitive)
	c.flag("ephemeral", was.Ephemeral, is.Ephemeral, breaksCaller, notEphemeral)
	c.weakensIf(was.Ephemeral && !is.Ephemeral)
	prose := func(what, before, after string) {
		if before != after {
			c.addAsIs(harmless, what, strings.TrimSpace(before), strings.TrimSpace(after))
		}
	}
	if is.Deprecated == "" {
		c.flag("deprecated", was.Deprecated != "", false, harmless, harmless)
	} else {
		prose("deprecated", was.Deprecated, is.Deprecated)
	}
	if is.Description == "" {
		c.flag("described", was.Description != "", false, harmless, harmless)
	} else {
		prose("description", strings.ReplaceAll(was.Description, "\r\n", "\n"), strings.ReplaceAll(is.Description, "\r\n", "\n"))
	}
}
