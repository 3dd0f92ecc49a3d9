package collapse

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/block"
	"nigari/configs/inherit"
	"nigari/configs/internal/source"
	"nigari/configs/internal/traverse"
	"nigari/configs/steps"
)

// compareRules drops a rule only if the base is sure to check the same thing on the same value.
func (w *wrapper) compareRules(c *copied, own, base *inherit.Variable) {
	inBase := w.rulesOnTheSameValue(base)
	for _, rule := range own.Rules {
		note := ""
		switch {
		case !inBase[w.ruleKey(rule, own.Name)]:
		case !alwaysThere(w.call):
			note = ", as the base's does not run without an instance"
		case c.transformed || slices.Contains(c.settings, "type") || !w.seesTheSame(rule, own.Name):
			note = ", as the base's may see other values"
		default:
			continue
		}
		c.rules = append(c.rules, rule.DeclRange)
		text := source.OneLine(w.text(rule.Condition.Range()))
		if w.IsSecret(own) || inherit.CallsSensitive(rule.Condition) {
			text = source.Hidden
		}
		c.drifts = append(c.drifts, drift{what: "own rule" + note, own: text})
	}
}

// rulesOnTheSameValue returns the keys of the base's rules that are sure to check the
// value that the wrapper hands down.
func (w *wrapper) rulesOnTheSameValue(base *inherit.Variable) map[string]bool {
	keys := map[string]bool{}
	for _, step := range base.Layer().Steps {
		switch step.Kind {
		case steps.Transform:
			return keys
		case steps.Rule:
			if (step.Layer == base.Layer() || readsOnlyItself(step)) && alwaysReached(w.call.Callee, base, step.Layer) {
				keys[w.ruleKey(step.Rule, step.Layer.Name)] = true
			}
		case steps.Merge, steps.NotNull, steps.Required, steps.ElementDefault, steps.Default, steps.At, steps.Narrow:
		}
	}
	return keys
}

// ruleKey is the same for two rules that differ only in layout, and in the name of their variable.
func (w *wrapper) ruleKey(rule block.Rule, variable string) string {
	return source.Normal(w.text(rule.Condition.Range()), variable) + "\n" + source.Normal(w.text(rule.ErrorMessage.Range()), variable)
}

func readsOnlyItself(step steps.Step) bool {
	return !slices.ContainsFunc(references(step.Rule), func(t hcl.Traversal) bool { return traverse.NameAfter("var", t) != step.Layer.Name })
}

func references(rule block.Rule) []hcl.Traversal {
	return slices.Concat(rule.Condition.Variables(), rule.ErrorMessage.Variables())
}

// seesTheSame reports whether all else that a rule reads has the same value in the base.
func (w *wrapper) seesTheSame(rule block.Rule, variable string) bool {
	return !slices.ContainsFunc(references(rule), func(t hcl.Traversal) bool {
		name := traverse.NameAfter("var", t)
		if name == variable {
			return false
		}
		argument, own, base := w.call.Arguments[name], w.Variables[name], w.call.Callee.Variables[name]
		if argument == nil || own == nil {
			return true
		}
		carried, transformed := w.Carried(argument)
		return carried != name || transformed || !sameType(own, base) || (own.Nullable && !base.Nullable) || base.Layer().IsRefined()
	})
}

// alwaysThere reports whether a call has exactly one instance, whatever its caller gives.
func alwaysThere(c *source.Call) bool {
	return c.Repetition() == nil
}

// alwaysReached reports whether each call from a variable down to one of its layers has one instance.
func alwaysReached(m *source.Module, v *inherit.Variable, layer *steps.Layer) bool {
	for _, call := range v.Layer().CallsTo(layer) {
		if !alwaysThere(m.Called[call.Name]) {
			return false
		}
		m = m.Called[call.Name].Callee
	}
	return true
}
