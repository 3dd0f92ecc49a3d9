package describe

import (
	"cmp"
	"strings"

	"nigari/configs/internal/contents"
	"nigari/configs/internal/source"
	"nigari/internal/sorted"
)

// earlierKeys returns the earlier address for each address of either side. A layer that comes or
// goes changes the address of all below it. So a new address is paired with one that is gone, if
// they are the only two with the same last name, as module.a.x.y and module.a.module.b.x.y may be.
func earlierKeys[T *resource | *argumentBlock](before, after map[string]T) map[string]string {
	unmatched := func(all, others map[string]T) map[string][]string {
		byEnd := map[string][]string{}
		for key := range all {
			if words := strings.Split(key, "."); others[key] == nil {
				end := strings.Join(words[max(len(words)-2, 0):], ".")
				byEnd[end] = append(byEnd[end], key)
			}
		}
		return byEnd
	}
	pairs := map[string]string{}
	for _, key := range contents.Union(before, after) {
		pairs[key] = key
	}
	gone := unmatched(before, after)
	for end, keys := range unmatched(after, before) {
		if len(keys) == 1 && len(gone[end]) == 1 {
			pairs[keys[0]] = gone[end][0]
			delete(pairs, gone[end][0])
		}
	}
	return pairs
}

// resources compares what the wrappers add to lifecycles. successors holds the new
// address of each old resource, and is nil if the earlier format has no record of resources.
func (c *comparer) resources(successors map[string]string) {
	c.kind = "resource"
	pairs := earlierKeys(c.before.Resources, c.after.Resources)
	for _, old := range sorted.Keys(c.before.Resources) {
		if next, kept := successors[old]; kept && next != old && c.after.Resources[next] != nil {
			if pairs[next] = old; c.after.Resources[old] == nil {
				delete(pairs, old)
			}
		}
	}
	for _, c.name = range sorted.Keys(pairs) {
		was, is := cmp.Or(c.before.Resources[pairs[c.name]], &resource{}), cmp.Or(c.after.Resources[c.name], &resource{})
		if pairs[c.name] != c.name && successors == nil {
			c.add(harmless, "address", pairs[c.name], c.name)
		}
		if was.ignored() != is.ignored() {
			c.add(changesPlan, "ignore_changes", cmp.Or(was.ignored(), "[]"), cmp.Or(is.ignored(), "[]"))
		}
		c.flag("prevent_destroy", was.PreventDestroy, is.PreventDestroy, breaksCaller, changesPlan)
		c.weakensIf(was.PreventDestroy && !is.PreventDestroy && !c.after.PreventsDestroy(cmp.Or(successors[c.name], c.name)))
		c.flag("create_before_destroy", was.CreateBeforeDestroy, is.CreateBeforeDestroy, changesPlan, changesPlan)
		c.policy(was, is, successors != nil)
	}
}

func (c *comparer) argumentBlocks() {
	c.kind = "arguments"
	pairs := earlierKeys(c.before.ArgumentBlocks, c.after.ArgumentBlocks)
	for _, c.name = range sorted.Keys(pairs) {
		was, is := c.before.ArgumentBlocks[pairs[c.name]], c.after.ArgumentBlocks[c.name]
		if is != nil && is.From.holdsSecret() {
			c.secrets[c.name] = true
		}
		switch {
		case is == nil:
			c.add(changesPlan, "block removed", "", "")
		case was == nil:
			c.add(changesPlan, "block added, with from", "", source.OneLine(is.From.Source))
		default:
			c.argumentBlock(was, is)
		}
	}
}

func (c *comparer) argumentBlock(was, is *argumentBlock) {
	if !same(was.From.Source, is.From.Source) {
		c.add(changesPlan, "from", source.OneLine(was.From.Source), source.OneLine(is.From.Source))
	}
	c.flag("merge", was.Merge, is.Merge, changesPlan, changesPlan)
	c.locals([]step{was.From}, []step{is.From})
	c.secretValues([]step{was.From}, []step{is.From})
	call := c.name
	for _, name := range contents.Union(was.Variables, is.Variables) {
		before, after := was.Variables[name], is.Variables[name]
		if c.name = call + "." + name; after != nil && after.holdsSecret() {
			c.secrets[c.name] = true
		}
		first := len(c.Changes)
		switch {
		case after == nil:
			c.add(breaksCaller, "can no longer be set", "", "")
		case before != nil:
			c.variable(before, after)
		case after.Required:
			c.add(breaksCaller, "new and required", "", source.OneLine(after.Type))
		default:
			c.add(offered, "added, with default", "", after.value())
		}
		if after != nil {
			c.explain(first, after.reached)
		}
	}
}
