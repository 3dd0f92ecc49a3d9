package contents

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nigari/configs/inherit"
	"nigari/internal/sorted"
)

// group is the objects that one finding is about.
type group struct {
	Finding
	resources map[string]bool
	keys      []string
}

// objects lists what happens to the old objects. All that share a cause make one finding.
func (c *comparer) objects(r *replay) {
	c.Successors = map[string]string{}
	groups := map[string]*group{}
	add := func(o *object, f Finding, keys []string) {
		id := fmt.Sprint(f.Risk, f.Name, " ", f.Change, " ", f.After, " ", f.Moved)
		if groups[id] == nil {
			f.Kind = "resource"
			groups[id] = &group{Finding: f, resources: map[string]bool{}}
		}
		groups[id].resources[o.old.block()], groups[id].keys = true, append(groups[id].keys, keys...)
	}
	partlyKept := map[string]bool{} // the old resources that have a place for some of their instances
	for _, o := range r.objects {
		partlyKept[o.old.block()] = partlyKept[o.old.block()] || !o.isMisplaced()
	}
	for _, o := range r.objects {
		if _, declared := r.after.record.instancesAt(o.at); declared {
			c.Successors[o.old.block()] = o.at.block()
		}
		suggested := false
		for _, s := range o.used {
			if c.explained[s.part()] = true; s.suggested && !o.isMisplaced() {
				suggested = true
				add(o, c.suggestion(s), nil)
			}
		}
		switch {
		case o.loss != nil:
			add(o, c.lost(r, o, partlyKept[o.old.block()]), o.loss.keys)
		case o.removed != nil:
			c.explained[o.removed.part()] = true
			what := map[bool]string{true: "destroyed", false: "forgotten, and not destroyed,"}[o.removed.destroys]
			add(o, Finding{Impact: Plan, Name: join(o.removed.in.address, o.removed.from.String()), Change: what + " by a removed block"}, nil)
		case !suggested && o.old.String() != o.at.String():
			from, to := differingStarts(o.old, o.at)
			add(o, Finding{Impact: Plan, Name: from, Change: "moves, and is kept", After: to}, nil)
		}
	}
	unsure := map[string][]Finding{} // by module
	for _, id := range sorted.Keys(groups) {
		g := groups[id]
		isUnsure := g.Change == mayLose && len(g.keys) == 0
		if len(g.keys) > 0 {
			g.Change = "loses " + keyList(slices.Compact(slices.Sorted(slices.Values(g.keys))))
		} else if isUnsure && g.Before == "" {
			g.Change += ", since what it reads has changed"
		}
		if calls(g.Name).last().isCall() {
			g.Change += fmt.Sprintf(" (%d %s)", len(g.resources), map[bool]string{true: "resource", false: "resources"}[len(g.resources) == 1])
		}
		if module, _ := splitCall(g.Name); isUnsure {
			unsure[module] = append(unsure[module], g.Finding)
		} else {
			c.add(g.Finding)
		}
	}
	for _, module := range sorted.Keys(unsure) {
		c.addUnsure(module, unsure[module])
	}
	c.alreadyEmpty(r)
}

const mayLose = "may lose instances"

// mostUnsure is how many blocks of one module that may lose instances get a finding each.
// A release that rewrites every count would otherwise bury the losses that are sure.
const mostUnsure = 5

func (c *comparer) addUnsure(module string, all []Finding) {
	if len(all) <= mostUnsure {
		c.Findings = append(c.Findings, all...)
		return
	}
	var names []string
	for _, f := range all {
		_, name := splitCall(f.Name)
		names = append(names, name)
	}
	c.add(Finding{Impact: Breaking, Risk: Destroy, Kind: "resource", Name: cmp.Or(module, TopModule), Change: fmt.Sprintf(
		"%s of %d blocks, whose count, for_each or enabled is affected: %s", mayLose, len(names), strings.Join(names, ", "))})
}

// alreadyEmpty gives a resource that could have no instance, and so has no object, the successor of its own name.
func (c *comparer) alreadyEmpty(r *replay) {
	taken := map[string]bool{}
	for _, o := range r.objects {
		taken[o.old.block()], taken[o.at.block()] = true, true
	}
	moved := map[string]string{} // where the objects of each old module have gone
	for _, old := range sorted.Keys(c.Successors) {
		from, _ := splitCall(old)
		moved[from], _ = splitCall(c.Successors[old])
	}
	for module, m := range c.before.Modules {
		for name := range m.Resources {
			for _, next := range []string{module, moved[module]} {
				if _, declared := r.after.record.instancesAt(calls(join(next, name))); declared && !taken[join(module, name)] && !taken[join(next, name)] {
					c.Successors[join(module, name)] = join(next, name)
				}
			}
		}
	}
}

func keyList(keys []string) string {
	const shown = 5
	switch {
	case keys[0] == "":
		return "its instance"
	case len(keys) > shown:
		return fmt.Sprintf("the instances %s and %d more", strings.Join(keys[:shown], ", "), len(keys)-shown)
	}
	return map[bool]string{true: "the instance ", false: "the instances "}[len(keys) == 1] + strings.Join(keys, ", ")
}

// differingStarts returns two addresses without the hops that both end in, and without the keys that stay.
func differingStarts(from, to address) (string, string) {
	for len(from) > 1 && len(to) > 1 && from[len(from)-1:].String() == to[len(to)-1:].String() {
		from, to = from.module(), to.module()
	}
	if from.block() != to.block() {
		return from.block(), to.block()
	}
	return join(from.module().block(), from[len(from)-1:].String()), join(to.module().block(), to[len(to)-1:].String())
}

func (c *comparer) suggestion(s *statement) Finding {
	from, to := slices.Concat(s.module, s.from), slices.Concat(s.module, s.to)
	f := Finding{Impact: Breaking, Risk: Destroy, Name: from.block(), Change: "has a new address", After: to.String()}
	if from.block() == to.block() {
		c.explain(to)
	}
	f.Moved = &Moved{s.from.String(), s.to.String(), s.file()}
	return f
}

// explain notes that a block's change has a finding, so that it is not listed as edited too.
func (c *comparer) explain(a address) {
	c.explained[Part{a.module().block(), a.last().name}] = true
}

func (c *comparer) lost(r *replay, o *object, partlyKept bool) Finding {
	at := o.at[:o.loss.hop+1]
	// The name is the old one, if that has a hop in the same place from the end.
	old := o.old[:max(len(o.old)-(len(o.at)-len(at)), 0)]
	if len(old) == 0 {
		old = at
	}
	f := Finding{Impact: Breaking, Risk: Destroy, Name: old.block(), Change: "is gone"}
	if o.loss.cause == blockGone {
		if partlyKept {
			f.Change += ", but for the instances that move"
		}
		return f
	}
	c.explain(at)
	now, _ := r.after.record.instancesAt(at)
	was := cmp.Or(old.last().origin, &Instances{})
	if f.After = cmp.Or(now.String(), "one instance"); was.String() != now.String() {
		f.Before = cmp.Or(was.String(), "one instance")
	}
	switch h := at.last(); {
	case o.loss.cause == fewerKeys:
		f.Change = mayLose
	case partlyKept && h.isOther() && len(h.named) > 0:
		f.Change = "has no place for the instances but " + strings.Join(h.named, ", ")
	default:
		f.Change = "needs a moved block for each instance"
	}
	return f
}

// checkStatements lists the moved and removed blocks for which OpenTofu would refuse every plan, unless the old module had them too.
func (c *comparer) checkStatements(all []*statement) {
	next, previous := map[string]string{}, map[string]string{}
	for _, s := range all {
		from, to := join(s.in.address, s.from.String()), join(s.in.address, s.to.String())
		if _, known := next[from]; !known && s.to != nil {
			next[from] = to
		}
		if _, known := previous[to]; !known && s.to != nil {
			previous[to] = from
		}
	}
	for _, s := range all {
		from, to := join(s.in.address, s.from.String()), join(s.in.address, s.to.String())
		var problem string
		switch {
		case s.to != nil && next[from] != to:
			problem = "another moved block has the same from"
		case s.to != nil && previous[to] != from:
			problem = "another moved block has the same to"
		case s.to != nil && leadsBack(next, from):
			problem = "the moved blocks form a cycle"
		case s.isWhole() && !s.isHandover() && c.after.declaresFrom(s):
			problem = "the configuration still declares it"
		default:
			continue
		}
		part := s.part()
		old := c.before.Modules[part.Module]
		if old != nil && old.Fingerprints[part.Name] != "" && c.before.declaresFrom(s) == c.after.declaresFrom(s) &&
			old.Fingerprints[part.Name] == c.after.Modules[part.Module].Fingerprints[part.Name] {
			continue
		}
		kind, _, _ := strings.Cut(part.Name, " ")
		c.explained[part] = true
		c.add(Finding{Impact: Breaking, Kind: "resource", Name: from, Change: "has a " + kind + " block that fails every plan", After: problem})
	}
}

// declaresFrom reports whether the record has the block that a statement starts from, with the keys on its way.
func (r *Record) declaresFrom(s *statement) bool {
	for i, h := range s.from {
		in, declared := r.instancesAt(slices.Concat(s.module, s.from[:i+1]))
		if !declared || s.to != nil && i < len(s.from)-1 && !in.takes(h.key) {
			return false
		}
	}
	return true
}

func leadsBack(next map[string]string, start string) bool {
	at := start
	for range len(next) {
		if at = next[at]; at == start || at == "" {
			break
		}
	}
	return at == start
}

// isHandover reports whether a wrapper's block gives an object of its own name to its base, which Nigari allows.
func (s *statement) isHandover() bool {
	return len(s.from) == 1 && slices.ContainsFunc(s.in.Calls, func(c *inherit.Call) bool { return c.Holds(s.to.String(), s.from.String()) })
}
