package expand

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	nested "nigari/configs/block"
	"nigari/configs/expand/term"
	"nigari/configs/steps"
	"nigari/experiments"
	"nigari/internal/sorted"
)

// Stock wants a rule to name its variable, and to read nothing that is made from that variable. A rule on a
// merged value does, since the merge is a local. Such a rule takes the first of two forms that it can:
//
//   - It stays in the variable's block, and repeats the locals that it reads (inline.go).
//   - It becomes the call of a small module, whose own variable has the rule. Whatever reads the value then waits
//     for that call (gates.go).

// rule is a validation block, with its expressions as plain HCL.
type rule struct {
	nested.Rule
	variable           string
	inherited          *variable // nil if the module declares the variable
	condition, message string

	// repeated is true for a rule of a lower layer that a test needs in this one too. See [unit.repeatLowerRules].
	repeated bool
}

// reads returns the objects that the rule reads, which may include its variable.
func (r rule) reads() []string { return slices.Concat(readBy(r.condition), readBy(r.message)) }

// others returns what the rule reads besides its variable.
func (r rule) others() []string {
	return slices.DeleteFunc(r.reads(), func(object string) bool { return object == "var."+r.variable })
}

func (u *unit) rules() []rule {
	var rules []rule
	for _, name := range sorted.Keys(u.Variables) {
		own, inherited := u.Variables[name].Rules, u.byName[name]
		if inherited != nil {
			own = inherited.Refinement.Rules
		}
		for _, r := range own {
			rules = append(rules, rule{Rule: r, variable: name, inherited: inherited, condition: u.text(r.Condition), message: u.text(r.ErrorMessage)})
		}
		if inherited != nil && inherited.mayComputeNull() {
			rules = append(rules, rule{
				Rule: nested.Rule{DeclRange: inherited.layer.Find(steps.NotNull).Range}, variable: name, inherited: inherited,
				condition: term.Holds(inherited.read() + " != null"),
				message:   term.Quote("The variable " + name + " is required, and its default came out null."),
			})
		}
	}
	slices.SortStableFunc(rules, func(a, b rule) int { return inSourceOrder(a.DeclRange, b.DeclRange) })
	return rules
}

// mayComputeNull reports whether nullable = false has to refuse a computed default, as no variable block will.
func (v *variable) mayComputeNull() bool {
	own, below := v.layer.Find(steps.Default), v.layer.Below.NearestDefault()
	return v.layer.Find(steps.NotNull) != nil && v.Base.Nullable && own != nil && own.Default.IsComputed() && !v.shapeOf(*own).NotNull &&
		(below == nil || below.Default.IsNull())
}

// placeRules gives each rule a form that stock accepts, and makes the module's objects wait for it as they do in Nigari.
func (u *unit) placeRules(tests []*testRun) {
	rules, expected := u.rules(), expectedToFail(tests)
	if len(rules)+len(expected) == 0 {
		return
	}
	u.checkEarlyRules(rules)
	for _, name := range sorted.Keys(expected) {
		rules = append(rules, u.repeatLowerRules(name)...)
	}

	// Without the flag Nigari has stock's graph, so only the generated values can close a cycle.
	values, crossref := u.valueNeeds(), u.enables(experiments.VariableValidationCrossref)
	graph := u.valueNeeds()
	if crossref {
		for _, r := range rules {
			u.waits[ruleReads] = append(u.waits[ruleReads], r.reads()...) // so that the outputs among them are looked up
		}
		graph = u.allNeeds()
		delete(u.waits, ruleReads)
		delete(graph, ruleReads)
	}
	var gates []gate
	for _, r := range rules {
		self := "var." + r.variable
		var protected []string
		if crossref && !r.repeated {
			protected = graph.variablesBehind(r.others())
		}
		plain, ok := u.inTermsOfVariables(r, values, expected[r.variable])
		switch {
		case ok && !graph.closure(plain.others())[self]:
			u.keepRule(r, plain)
			graph[self] = append(graph[self], plain.others()...)
			u.waits[self] = append(u.waits[self], plain.others()...)
			if protected = slices.DeleteFunc(protected, func(object string) bool { return object == self }); len(protected) > 0 {
				gates = append(gates, gate{r.DeclRange, self, protected})
			}
		case r.repeated:
			u.beyondTests[r.variable] = lowerRuleReason
		default:
			passed := u.moveRuleToModule(r, values)
			graph[passed], u.waits[passed] = r.reads(), r.reads()
			gates = append(gates, gate{r.DeclRange, passed, append(protected, self)})
		}
	}
	u.closeGates(gates, graph, crossref)
}

// ruleReads is the address of no object. It stands for all the rules while they have no place yet.
const ruleReads = "rules"

// variablesBehind returns the variables that objects are made from, other than by way of a managed resource or a rule.
func (n needs) variablesBehind(objects []string) []string {
	var variables []string
	seen := map[string]bool{}
	for queue := slices.Clone(objects); len(queue) > 0; queue = queue[1:] {
		object := queue[0]
		if seen[object] {
			continue
		}
		seen[object] = true
		switch root, _, _ := strings.Cut(object, "."); root {
		case "var":
			variables = append(variables, object)
		case "local", "data", "ephemeral", "module":
			queue = append(queue, n[object]...)
		}
	}
	return variables
}

// keepRule leaves a rule with its variable, in the form plain.
func (u *unit) keepRule(r, plain rule) {
	if r.inherited != nil {
		var notes []string
		if r.repeated {
			notes = append(notes, comment("A module below has this rule too. It is repeated so that a test can expect it to fail."))
		}
		if plain.condition != r.condition {
			notes = append(notes, comment("A rule cannot read a local that is made from its variable, so it works the value out again."))
		}
		validation := block("validation", "condition = "+plain.condition, "error_message = "+plain.message)
		r.inherited.rules = append(r.inherited.rules, "\n"+commented(notes, validation))
		return
	}
	f := u.file(r.Condition.Range().Filename)
	if plain.condition != r.condition {
		f.SetExpression(r.Condition, plain.condition)
	}
	if plain.message != r.message {
		f.SetExpression(r.ErrorMessage, plain.message)
	}
}

// ruleCall is the call of a generated module that checks one rule.
type ruleCall struct {
	rule
	name      string
	ephemeral bool // its condition may be
}

// moveRuleToModule returns the output that has a value once the rule has passed.
func (u *unit) moveRuleToModule(r rule, values needs) string {
	if r.inherited == nil {
		for _, declared := range u.declarations("variable", r.variable) {
			u.fileOf(declared).RemoveNested(declared, "validation", func(rng hcl.Range) bool {
				return rng.Filename == r.Condition.Range().Filename && rng.ContainsOffset(r.Condition.Range().Start.Byte)
			})
		}
	}
	if u.mayBeEphemeral(readBy(r.message), values) {
		r.message = "coalesce(ephemeralasnull(" + r.message + "), " + term.Quote("The value of "+r.variable+" is not valid.") + ")"
	}
	call := &ruleCall{r, u.claim("module", r.variable+"_rule"), u.mayBeEphemeral(readBy(r.condition), values)}
	u.ruleCalls = append(u.ruleCalls, call)
	u.beyondTests[r.variable] = "one of its rules is checked in module." + call.name + ", where expect_failures cannot name it"
	return "module." + call.name + ".passed"
}

// mayBeEphemeral reports whether one of the objects is ephemeral, or is a value made from one that is.
func (u *unit) mayBeEphemeral(objects []string, values needs) bool {
	for object := range values.closure(objects) {
		parts := strings.Split(object, ".")
		switch {
		case parts[0] == "ephemeral", parts[0] == "var" && u.Variables[parts[1]] != nil && u.Variables[parts[1]].Ephemeral:
			return true
		case parts[0] == "module" && u.Children[parts[1]] != nil:
			for _, o := range u.Children[parts[1]].Outputs {
				if o.Ephemeral {
					return true
				}
			}
		}
	}
	return false
}

// ruleBlocks returns the calls that check rules, and writes the modules that they call.
func (u *unit) ruleBlocks() []string {
	var blocks []string
	for _, call := range u.ruleCalls {
		name, passed := "rule", "var.condition"
		condition := settings{"description = " + term.Quote("Whether the rule holds."), "type = bool"}
		if call.ephemeral {
			name, passed = "ephemeral_rule", "ephemeralasnull(var.condition)"
			condition.flags(false, true, "")
		}
		source := u.writeModule("inherited_rules", name, []string{
			block(`variable "condition"`, append(condition, "\n"+block("validation", "condition = var.condition", "error_message = var.error_message"))...),
			block(`variable "error_message"`, "description = "+term.Quote("What to say if it does not."), "type = string"),
			block(`output "passed"`, "description = "+term.Quote("Whatever reads this waits for the rule."), "value = "+passed),
		})
		note := comment("A rule of var." + call.variable + ". Its variable's block cannot hold it, so whatever uses the value waits for this call.")
		blocks = append(blocks, commented([]string{note}, block("module "+term.Quote(call.name),
			"source = "+term.Quote(source), "condition = "+call.condition, "error_message = "+call.message)))
	}
	return blocks
}
