package describe

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/internal/contents"
	"nigari/configs/internal/source"
	"nigari/internal/sorted"
)

// effect is a step as a comparison sees it: without its layer, since a caller
// cannot tell which layer does it.
type effect struct {
	label, text string // for people

	// key is the same for two effects that do the same.
	key string
}

const transformLabel = "transforming argument"

func (s step) effect(label string) effect {
	return effect{label, source.OneLine(s.Source), label + normal(s.Source, s.Name)}
}

// steps compares what happens to a value on its way. withOmitted includes the default
// that an omitted value gets. An optional variable has that compared as its default instead.
func (c *comparer) steps(was, is []step, withOmitted bool) {
	c.effects(valueEffects(was, withOmitted), valueEffects(is, withOmitted))
	c.atAttributes(was, is)
	c.rules(c.rulesIn(was), c.rulesIn(is))
	isBlock := func(s step) bool { return s.Kind == argumentsStep } // It is compared once, with its call.
	c.locals(slices.DeleteFunc(slices.Clone(was), isBlock), is)
	c.secretValues(slices.DeleteFunc(slices.Clone(was), isBlock), slices.DeleteFunc(slices.Clone(is), isBlock))
	if before, after := baseName(was), baseName(is); before != "" && after != "" && before != after {
		c.add(changesPlan, "name in the base", before, after)
	}
}

// locals compares the locals that the steps read, and what they read through the outputs of calls.
func (c *comparer) locals(was, is []step) {
	before, after := localsIn(was), localsIn(is)
	for _, key := range sorted.Keys(after) {
		now := after[key]
		if old, ok := before[key]; ok && !same(old.Source, now.Source) {
			c.add(map[bool]impact{true: breaksCaller, false: changesPlan}[now.byRule], now.label, source.OneLine(old.Source), source.OneLine(now.Source))
			c.weakensIf(now.byRule)
			c.reported.Changed[now.part] = true
		}
	}
}

// secretValues compares what the steps hide, if both sides are folders.
func (c *comparer) secretValues(was, is []step) {
	secrets := func(all []step) []string {
		var found []string
		for _, s := range all {
			if s.secret != "" && s.Role != unused && s.Kind != ruleStep {
				found = append(found, s.Path+s.secret)
			}
		}
		return slices.Compact(slices.Sorted(slices.Values(found)))
	}
	if c.withSecrets && !slices.Equal(secrets(was), secrets(is)) {
		c.add(changesPlan, "a secret value has changed", "", "")
	}
}

// valueEffects returns the steps that can change a value, in order.
func valueEffects(all []step, withOmitted bool) []effect {
	var found []effect
	var first *step
	for _, s := range all {
		if s.Kind == defaultStep && s.Role == "" && first == nil {
			first = &s
		}
		// A hand-written wrapper repeats its base's default, which then counts only for null. That is no step of its own.
		if s.Role == ifNull && first != nil && same(s.Source, first.Source) {
			continue
		}
		label := map[stepKind]string{mergeStep: "merge", elementDefaultStep: "element default", transformStep: transformLabel}[s.Kind]
		if s.Kind == defaultStep && (withOmitted || s.Role != "") {
			label = map[role]string{"": "merged default", merged: "merged default", super: "super", ifNull: "default for null"}[s.Role]
		}
		if s.Kind == atStep {
			label = s.atLabel()
		}
		if label != "" && !s.onlyHandsOn() {
			found = append(found, s.effect(label))
		}
	}
	return found
}

// onlyHandsOn reports whether a step is an argument such as tags = var.tags, which transforms nothing.
func (s step) onlyHandsOn() bool {
	if s.Kind != transformStep {
		return false
	}
	expr, _ := parseText(s.Source)
	reference, ok := expr.(*hclsyntax.ScopeTraversalExpr)
	return ok && len(reference.Traversal) == 2 && reference.Traversal.RootName() == "var"
}

// effects pairs each effect that has gone with a new one of its kind.
func (c *comparer) effects(was, is []effect) {
	gone, added := without(was, is), without(is, was)
	if len(gone)+len(added) == 0 && !slices.EqualFunc(was, is, func(a, b effect) bool { return a.key == b.key }) {
		c.add(changesPlan, "its steps come in another order", "", "")
	}
	for _, e := range added {
		if i := slices.IndexFunc(gone, func(old effect) bool { return old.label == e.label }); i >= 0 {
			c.add(changesPlan, e.label, gone[i].text, e.text)
			gone = slices.Delete(gone, i, i+1)
		} else {
			c.add(changesPlan, e.label+" added", "", e.text)
		}
	}
	for _, e := range gone {
		c.add(changesPlan, e.label+" removed", e.text, "")
		c.weakensIf(e.label == transformLabel)
	}
}

// without takes one equal effect out of all for each of others.
func without(all, others []effect) []effect {
	left := slices.Clone(all)
	for _, other := range others {
		if i := slices.IndexFunc(left, func(e effect) bool { return e.key == other.key }); i >= 0 {
			left = slices.Delete(left, i, i+1)
		}
	}
	return left
}

// rulesIn returns the outermost rule with each condition.
func (c *comparer) rulesIn(all []step) map[string]step {
	rules := map[string]step{}
	for _, s := range slices.Backward(all) {
		if s.Kind == ruleStep && c.withSecrets {
			rules[s.effect("").key+s.secret] = s
		} else if s.Kind == ruleStep {
			rules[s.effect("").key] = s
		}
	}
	return rules
}

func (c *comparer) rules(was, is map[string]step) {
	var gone, added []string
	for _, key := range contents.Union(was, is) {
		old, had := was[key]
		now, has := is[key]
		switch {
		case !had:
			added = append(added, source.OneLine(now.Source))
		case !has:
			gone = append(gone, source.OneLine(old.Source))
		case normal(old.Message, old.Name) != normal(now.Message, now.Name):
			c.add(harmless, "message of a rule", source.OneLine(old.Message), source.OneLine(now.Message))
		}
	}
	if len(gone) == 1 && len(added) == 1 {
		c.add(breaksCaller, "rule", gone[0], added[0])
		c.weakensIf(true)
		return
	}
	for _, text := range added {
		c.add(breaksCaller, "rule added", "", text)
	}
	for _, text := range gone {
		c.add(harmless, "rule removed", text, "")
		c.weakensIf(true)
	}
}

// readLocal is a local, or a value behind an output, with what a comparison needs of the step that reads it.
type readLocal struct {
	local
	label  string
	byRule bool
}

// localsIn keys each local by the step that reads it, since layers may use one name for different things.
func localsIn(all []step) map[string]readLocal {
	found := map[string]readLocal{}
	for _, s := range all {
		if s.Role == unused || len(s.Locals)+len(s.Through) == 0 {
			continue
		}
		reader := s.effect(string(s.Kind) + s.Path)
		for i, l := range slices.Concat(s.Locals, s.Through) {
			label := l.Name
			if i >= len(s.Locals) && s.Kind != ruleStep {
				label = strings.TrimSuffix(s.Name+" = "+reader.text+", through "+l.Name, ", through "+reader.text)
			}
			key := l.Name + " " + reader.key
			for found[key].Name != "" {
				key += "'"
			}
			found[key] = readLocal{l, label, s.Kind == ruleStep}
		}
	}
	return found
}

// baseName is what the innermost base calls a variable, or "" if it reaches none.
func baseName(all []step) string {
	var names []string
	for _, s := range all {
		if s.Kind == declarationStep && s.Module != "" {
			names = append(names, s.Name)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

func (s step) holdsSecret() bool {
	return strings.Contains(s.Source+s.Type, hidden) || slices.ContainsFunc(s.Locals, func(l local) bool { return l.Source == hidden })
}

func holdsSecret(all []step) bool {
	return slices.ContainsFunc(all, func(s step) bool { return s.Role != unused && s.Kind != argumentsStep && s.holdsSecret() })
}

func (v *variable) holdsSecret() bool {
	return holdsSecret(v.Steps) || strings.Contains(v.Type, hidden)
}
