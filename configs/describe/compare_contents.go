package describe

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"nigari/configs/internal/contents"
	"nigari/internal/sorted"
)

// explainInput is explain for the current variable, fixed name or left-out name.
func (c *comparer) explainInput(first int) {
	if len(c.Changes) == first {
		return
	}
	is := c.after.Variables[c.name]
	if held := c.held.after[c.name]; held != nil {
		c.explain(first, held.reached)
	}
	if is == nil {
		return
	}
	// A new variable may take the place of a written argument, which is a change of its own.
	_, oneSided := c.oneSided[firstCall(is.InheritedFrom)]
	isOnlyNew := c.before.Variables[c.name] == nil && c.Changes[first].Impact == offered
	if !isOnlyNew || is.InheritedFrom != "" && !oneSided {
		c.explain(first, is.reached)
	}
}

// explain keeps the changes from the index first on from being listed again, as
// edits of the variables that they lead through.
func (c *comparer) explain(first int, reached []contents.Part) {
	for _, each := range c.Changes[first:] {
		if each.Impact == harmless && each.Risk == "" && !strings.HasSuffix(each.Change, sameValue) {
			continue
		}
		for _, variable := range reached {
			for _, part := range contents.VariableParts(variable.Module, variable.Name) {
				c.reported.Changed[part] = true
				c.reported.Weakened[part] = c.reported.Weakened[part] || each.Risk != ""
			}
		}
	}
}

// contents compares what lies behind the interfaces. It returns the new address of
// each old resource, or nil if the earlier format has no record of those.
func (c *comparer) contents(before *contents.Record, names patterns) map[string]string {
	if before.Modules == nil {
		c.NotCompared = append(c.NotCompared, fmt.Sprintf("Resources and their addresses, the code behind the interface, "+
			"and version constraints, since the file has none of those in format %s. So a destroy would go unseen.", c.before.FormatVersion))
		return nil
	}
	c.reported.Protected = func(resource string) bool {
		return c.after.Resources[resource] != nil && c.after.Resources[resource].PreventDestroy
	}
	result := contents.Compare(before, c.after.reader, c.reported)
	if len(names) > 0 {
		matcher := names.matcher()
		for _, each := range result.Findings {
			if each.Kind == "resource" && (matcher.MatchString(each.Name) || holdsMatch(before, each.Name, matcher)) {
				c.Changes = append(c.Changes, each)
			}
		}
		return result.Successors
	}
	c.Changes = append(c.Changes, result.Findings...)
	c.noteParts("The secrets, or what may be secrets, that are written in %s. A comparison of two folders covers those.", c.unlisted(result.Secret))
	c.noteParts("The files that %s may read by a computed path, or from a folder.", result.Files)
	return result.Successors
}

// holdsMatch reports whether a call holds a resource that -name picks.
func holdsMatch(r *contents.Record, call string, matcher *regexp.Regexp) bool {
	return slices.ContainsFunc(r.ResourceAddresses(), func(resource string) bool {
		return strings.HasPrefix(resource, call+".") && matcher.MatchString(resource)
	})
}

// unlisted drops the parts of the variables whose secret values are listed already.
func (c *comparer) unlisted(parts []contents.Part) []contents.Part {
	listed := map[contents.Part]bool{}
	for name := range c.secrets {
		var reached []contents.Part
		if v := c.after.Variables[name]; v != nil {
			reached = v.reached
		} else if held := c.held.after[name]; held != nil {
			reached = held.reached
		}
		for _, variable := range reached {
			for _, part := range contents.VariableParts(variable.Module, variable.Name) {
				listed[part] = true
			}
		}
	}
	return slices.DeleteFunc(parts, func(part contents.Part) bool { return listed[part] })
}

func (c *comparer) noteParts(format string, parts []contents.Part) {
	names := map[string]bool{}
	for _, part := range parts {
		names[part.String()] = true
	}
	if len(names) > 0 {
		c.NotCompared = append(c.NotCompared, fmt.Sprintf(format, strings.Join(sorted.Keys(names), ", ")))
	}
}
