package contents

import (
	"cmp"
	"slices"
	"strings"

	"nigari/internal/sorted"
)

// edit is what has happened to a part.
type edit string

const (
	edited  edit = "edited"
	added   edit = "added"
	removed edit = "removed"
	reended edit = "changed between LF and CRLF in the text of"
)

// edits holds the names of the changed parts of one module.
type edits map[edit][]string

func (e edits) String() string {
	var lists []string
	for _, kind := range []edit{edited, added, removed, reended} {
		if names := slices.Compact(slices.Sorted(slices.Values(e[kind]))); len(names) > 0 {
			lists = append(lists, string(kind)+" "+strings.Join(names, ", "))
		}
	}
	return strings.Join(lists, "; ")
}

// note records an edit, unless another finding explains it.
func (c *comparer) note(p Part, kind edit) {
	if c.Changed[p] || c.explained[p] {
		return
	}
	if c.edits[p.Module] == nil {
		c.edits[p.Module] = edits{}
	}
	c.edits[p.Module][kind] = append(c.edits[p.Module][kind], spelledOut(p.Name))
}

// spelledOut returns a part's name for a list of edits.
func spelledOut(part string) string {
	kind, address, _ := strings.Cut(part, " ")
	switch kind {
	case "moved":
		return "the moved block from " + address
	case "removed", "import":
		return "the " + kind + " block for " + address
	}
	return strings.TrimSuffix(part, defaultsSuffix)
}

// modules compares all parts, and lists their edits in one finding for each module.
func (c *comparer) modules() {
	matched := map[Part]bool{} // the new parts that an old one has been compared with
	isNew := map[string]bool{}
	for address := range c.after.Modules {
		isNew[address] = true
	}
	for _, old := range sorted.Keys(c.before.Modules) {
		was := c.before.Modules[old]
		next, kept := c.counterparts[old]
		if kept {
			isNew[next] = false
			c.noLongerFixed(old, next)
		}
		r, isRefitted := c.refits[old]
		if isRefitted {
			isNew[r.called] = false
			c.source(was, r.called)
		} else if kept && !c.oldLayers[old] {
			c.source(was, next)
		}
		for name, f := range was.Fingerprints {
			part, found := c.successorOf(Part{old, name})
			from, to := old, part.Module // the modules whose resources and calls the part reads
			if isRefitted && isVariable(name) {
				from, to = r.oldCore, r.core
			}
			switch is := c.after.fingerprintOf(part); {
			case c.oldLayers[old] && !isVariable(name):
			case found && is != "":
				if matched[part] = true; !c.same(from, to, f, is) {
					c.note(part, edited)
				} else if was.CRLF[name] != c.after.Modules[part.Module].CRLF[part.Name] {
					c.note(part, reended)
				}
			case !kept && standsAlone(name) && !was.hasResource(name):
				c.note(Part{old, name}, removed)
			case !found || was.hasResource(name):
			case standsAlone(name) || c.isUnlistedOutput(part):
				c.note(part, removed)
			case c.isArgument(part): // It now hands on the variable of its own name.
				c.note(part, edited)
			}
		}
		c.guards(old)
	}
	for address, m := range c.after.Modules {
		for name := range m.Fingerprints {
			switch part := (Part{address, name}); {
			case matched[part], c.newLayers[address]:
			case standsAlone(name) || !isNew[address] && c.isUnlistedOutput(part):
				c.note(part, added)
			case c.isArgument(part) && !isNew[address] && !isNew[join(address, callTowards("", name))]:
				c.note(part, edited)
			}
		}
	}
	for _, address := range sorted.Keys(c.edits) {
		c.add(Finding{Impact: Plan, Kind: "module", Name: cmp.Or(address, TopModule), Change: c.edits[address].String()})
	}
}

func (m *Module) hasResource(name string) bool {
	_, declared := m.Resources[name]
	return declared
}

func (r *Record) fingerprintOf(p Part) fingerprint {
	if m := r.Modules[p.Module]; m != nil {
		return m.Fingerprints[p.Name]
	}
	return ""
}

// successorOf returns where an old part would be now. It reports false if its resource or module is gone.
func (c *comparer) successorOf(old Part) (Part, bool) {
	if c.before.Modules[old.Module].hasResource(old.Name) {
		successor, found := c.Successors[old.String()]
		module, name := splitCall(successor)
		return Part{module, name}, found
	}
	if r, isRefitted := c.refits[old.Module]; isRefitted && isVariable(old.Name) {
		return Part{r.called, old.Name}, true
	}
	next, found := c.counterparts[old.Module]
	return Part{next, c.renamed(old.Module, next, old.Name)}, found
}

// standsAlone reports whether a part acts by itself. Any other matters only to the
// parts that read it, so it is no change that it comes or goes.
func standsAlone(name string) bool {
	kind, _, _ := strings.Cut(name, ".")
	return !slices.Contains([]string{"local", "var", "output", "module"}, kind)
}

// isArgument reports whether a new part is that of a variable which the called module has.
func (c *comparer) isArgument(p Part) bool {
	words := strings.Split(p.Name, ".")
	if len(words) != 3 || words[0] != "module" {
		return false
	}
	callee := c.reader.sites[p.Module].children[words[1]]
	return callee != nil && callee.Variables[words[2]] != nil
}

// isUnlistedOutput reports whether a part is an output that the interface says nothing of. An
// expression may read all of a call's outputs at once, so it matters if one comes or goes.
func (c *comparer) isUnlistedOutput(p Part) bool {
	s := c.reader.sites[p.Module]
	for s.caller != nil && s.call.Inherits != nil {
		s = s.caller
	}
	return s.caller != nil && isOutput(p.Name)
}

// source lists a remote module that comes from another place or has another version.
func (c *comparer) source(was *Module, next string) {
	is := c.after.Modules[next]
	before, after := strings.TrimSpace(was.Source+" "+was.Version), strings.TrimSpace(is.Source+" "+is.Version)
	switch {
	case before == after || next == "" || strings.HasPrefix(before, ".") && strings.HasPrefix(after, "."):
	case was.Source == is.Source:
		c.add(Finding{Impact: Other, Kind: "module", Name: next, Change: "version", Before: was.Version, After: is.Version})
	default:
		c.add(Finding{Impact: Other, Kind: "module", Name: next, Change: "source", Before: before, After: after})
	}
}
