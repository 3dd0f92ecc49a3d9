package contents

import (
	"slices"
	"strings"

	"nigari/configs/internal/source"
	"nigari/internal/sorted"
)

// noLongerFixed finds the arguments that read no variable, and that callers can now set.
func (c *comparer) noLongerFixed(old, next string) {
	for _, name := range c.before.Modules[old].Fixed {
		argument := Part{next, c.renamed(old, next, name)}
		call := callTowards("", argument.Name)
		if c.isArgument(argument) && !c.Weakened[argument] && c.reader.traced[Part{join(next, call), "var" + argument.Name[len(call):]}] {
			c.explained[argument] = true
			c.add(Finding{Impact: Plan, Risk: Weaken, Kind: "arguments", Name: argument.String(), Change: "no longer fixed, so callers can set it"})
		}
	}
}

// guards compares those of an old module with those of its parts' successors.
func (c *comparer) guards(old string) {
	was := c.before.Modules[old]
	byPart := map[string][]Guard{}
	for name := range was.Fingerprints {
		byPart[name] = nil
	}
	for _, g := range was.Guards {
		byPart[g.Of] = append(byPart[g.Of], g)
	}
	for _, name := range sorted.Keys(byPart) {
		part, found := c.successorOf(Part{old, name})
		switch {
		case found && c.after.fingerprintOf(part) != "":
			c.guardsOf(part, byPart[name], c.newGuards[part])
		case strings.HasPrefix(name, "check.") || strings.HasPrefix(name, "data."):
			c.guardsOf(Part{old, name}, byPart[name], nil)
		case !found && !c.before.hasResourcesAt(old): // The call may have been there for its conditions alone.
			c.guardsOf(Part{old, name}, slices.DeleteFunc(byPart[name], func(g Guard) bool { return g.Fingerprint == "" }), nil)
		}
	}
}

// hasResourcesAt reports whether a module, or one below it, has a resource.
func (r *Record) hasResourcesAt(module string) bool {
	for address, m := range r.Modules {
		if len(m.Resources) > 0 && strings.HasPrefix(address+".", module+".") {
			return true
		}
	}
	return false
}

func (c *comparer) guardsOf(part Part, was, is []Guard) {
	if len(was)+len(is) == 0 {
		return
	}
	without := func(all, others []Guard, matches func(g, other Guard) bool) []Guard {
		return slices.DeleteFunc(slices.Clone(all), func(g Guard) bool {
			return g.Kind == "rule" && c.reader.traced[part] || g.Kind == "prevent_destroy" && c.Protected(part.String()) ||
				slices.ContainsFunc(others, func(other Guard) bool { return g.Kind == other.Kind && matches(g, other) })
		})
	}
	finding := Finding{Kind: "module", Name: part.String()}
	if m := c.after.Modules[part.Module]; m != nil && m.hasResource(part.Name) {
		finding.Kind = "resource"
	}
	add := func(impact Impact, risk Risk, change, before, after string) {
		if after == source.Hidden && before != "" {
			before = after
		}
		finding.Impact, finding.Risk, finding.Change, finding.Before, finding.After = impact, risk, change, before, after
		c.add(finding)
	}
	gone := without(was, is, Guard.isKeptBy)
	fresh := without(is, was, func(now, earlier Guard) bool { return now.Fingerprint == earlier.Fingerprint && earlier.isKeptBy(now) })
	if c.Weakened[part] {
		gone = nil
	}
	for _, g := range gone {
		if i := slices.IndexFunc(fresh, func(other Guard) bool { return other.Kind == g.Kind }); i < 0 {
			add(map[bool]Impact{true: Other, false: Plan}[g.Fingerprint != "" && g.Kind != "prevent_destroy"], Weaken, g.Kind+" removed", g.Source, "")
		} else if now := fresh[i]; now.Source == g.Source {
			what := "a value"
			if now.Fingerprint == g.Fingerprint && now.Arguments == g.Arguments {
				what = "a default"
			}
			add(Breaking, Weaken, what+" has changed behind its "+g.Kind, "", now.Source)
			fresh = slices.Delete(fresh, i, i+1)
		} else {
			add(Breaking, Weaken, g.Kind, g.Source, now.Source)
			fresh = slices.Delete(fresh, i, i+1)
		}
	}
	for _, g := range fresh {
		switch {
		case c.Changed[part] || c.Weakened[part]:
		case g.Fingerprint == "":
			c.note(part, edited)
		default:
			add(Breaking, "", g.Kind+" added", "", g.Source)
		}
	}
}

// PreventsDestroy reports whether a resource's own block has prevent_destroy = true.
func (r *Record) PreventsDestroy(resource string) bool {
	module, name := splitCall(resource)
	return r.Modules[module] != nil && slices.ContainsFunc(r.Modules[module].Guards, func(g Guard) bool {
		return g.Of == name && g.Kind == "prevent_destroy" && g.Source == "true"
	})
}
