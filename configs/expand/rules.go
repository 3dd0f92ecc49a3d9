package expand

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	nested "nigari/configs/block"
	"nigari/configs/expand/internal/editor"
	"nigari/configs/expand/term"
	"nigari/configs/steps"
	"nigari/experiments"
	"nigari/internal/sorted"
)

// rule is a validation block, with its expressions as plain HCL.
type rule struct {
	nested.Rule
	variable           string
	inherited          *variable // nil if the module declares the variable
	condition, message string
}

func (r rule) block(kind string) string {
	return block(kind, "condition = "+r.condition, "error_message = "+r.message)
}

// others returns what the rule reads besides its variable.
func (r rule) others() []string {
	return slices.DeleteFunc(slices.Concat(readBy(r.condition), readBy(r.message)), func(name string) bool { return name == "var."+r.variable })
}

func (u *unit) rules() []rule {
	var rules []rule
	for _, name := range sorted.Keys(u.Variables) {
		own, inherited := u.Variables[name].Rules, u.byName[name]
		if inherited != nil {
			own = inherited.Refinement.Rules
		}
		for _, r := range own {
			rules = append(rules, rule{r, name, inherited, u.text(r.Condition), u.text(r.ErrorMessage)})
		}
		if inherited != nil && inherited.mayComputeNull() {
			rules = append(rules, rule{
				nested.Rule{DeclRange: inherited.layer.Find(steps.NotNull).Range}, name, inherited,
				term.Holds(inherited.read() + " != null"), term.Quote("The variable " + name + " is required, and its default came out null."),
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

// placeRules keeps each rule that stock accepts, and makes preconditions of the rest.
// Stock wants a rule to name its variable, and to read nothing that is made from it.
func (u *unit) placeRules() {
	rules := u.rules()
	if len(rules) == 0 {
		return
	}
	u.checkEarlyRules(rules)
	all := u.allNeeds()
	cyclic := all
	if !u.enables(experiments.VariableValidationCrossref) {
		cyclic = u.valueNeeds() // Any other cycle would be one here too.
	}
	withEveryRule := maps.Clone(cyclic)
	for _, r := range rules {
		withEveryRule["var."+r.variable] = append(withEveryRule["var."+r.variable], r.others()...)
	}
	var moved []rule
	suspect := map[string]bool{} // so that rules far from any cycle cost no search
	for _, r := range rules {
		self, others := "var."+r.variable, r.others()
		if !slices.Contains(readBy(r.condition), self) || withEveryRule.leadsToCycle(self, suspect) && cyclic.closure(others)[self] {
			moved = append(moved, r)
			continue
		}
		cyclic[self] = append(cyclic[self], others...)
		all[self] = cyclic[self]
		if r.inherited != nil {
			r.inherited.rules = append(r.inherited.rules, "\n"+r.block("validation"))
		}
	}

	hosts, candidates := map[*hcl.Block][]string{}, u.possibleHosts()
	for _, r := range moved {
		if r.inherited == nil {
			for _, declared := range u.declarations("variable", r.variable) {
				u.fileOf(declared).RemoveNested(declared, "validation", func(rng hcl.Range) bool {
					return rng.Filename == r.Condition.Range().Filename && rng.ContainsOffset(r.Condition.Range().Start.Byte)
				})
			}
		}
		u.movedRules = append(u.movedRules, r.variable)
		var place string
		if host := u.hostOf(r, candidates, all); host != nil {
			hosts[host], place = append(hosts[host], r.block("precondition")), addressOfBlock(host)
		} else {
			o := u.checkingOutput()
			o.lines, place = append(o.lines, "\n"+r.block("precondition")), "output."+o.name
		}
		u.e.warn(r.DeclRange, "Rule becomes a precondition",
			"Stock refuses a rule that reads something made from its own variable, or does not name that variable, as this one would in plain HCL. It is now a precondition of %s.\n\n"+
				"That refuses the same values, but later: not at validate, not under a -target that leaves it out, and, for a value known only at apply, perhaps after other objects have used it.", place)
	}
	for _, host := range candidates {
		if len(hosts[host]) == 0 {
			continue
		}
		into, text := host, strings.Join(hosts[host], "\n\n")
		if lifecycle := editor.Nested(host.Body, "lifecycle"); len(lifecycle) > 0 {
			into = lifecycle[0]
		} else if host.Type == "resource" {
			text = block("lifecycle", text)
		}
		u.fileOf(host).Append(into, text)
	}
}

// possibleHosts returns the resources and outputs that are in native syntax, and not overridden, by a file or a wrapper.
func (u *unit) possibleHosts() hcl.Blocks {
	blocks, declared := u.e.blocks(u.Module), map[string]int{}
	for _, block := range blocks {
		declared[addressOfBlock(block)]++
	}
	for address := range u.ownAdditions() {
		declared[address]++
	}
	return slices.DeleteFunc(blocks, func(b *hcl.Block) bool {
		return b.Type != "resource" && b.Type != "output" || declared[addressOfBlock(b)] > 1 || u.fileOf(b).IsJSON()
	})
}

// hostOf returns one of the blocks to hold a precondition, or nil.
//
// The best is a resource that always exists and needs all that the rule needs,
// since the rule then protects it and adds no dependency that could close a cycle.
func (u *unit) hostOf(r rule, blocks hcl.Blocks, all needs) *hcl.Block {
	read := all.closure(slices.Concat(readBy(r.condition), readBy(r.message)))
	for _, block := range blocks.OfType("resource") {
		own := hcl.Blocks{block}
		if read[addressOfBlock(block)] || argument(own, "count") != nil || argument(own, "for_each") != nil || argument(editor.Nested(block.Body, "lifecycle"), "enabled") != nil {
			continue
		}
		has := all.closure(all[addressOfBlock(block)])
		if !slices.ContainsFunc(slices.Collect(maps.Keys(read)), func(name string) bool { return !has[name] && !strings.HasPrefix(name, "local.") }) {
			return block
		}
	}
	if outputs := blocks.OfType("output"); len(outputs) > 0 && u.showsAllOutputs() {
		return outputs[0]
	}
	return nil
}

// checkingOutput returns the generated output that holds preconditions. One of
// its own delays no other, but is visible to whoever sees all the outputs.
func (u *unit) checkingOutput() *output {
	if u.checks == nil && len(u.outputs) > 0 && u.showsAllOutputs() {
		u.checks = u.outputs[0]
	}
	if u.checks == nil {
		u.checks = &output{name: u.claim("output", "checks"), extra: true, lines: settings{`description = "Always null. It holds the rules that a variable block cannot."`, "value = null"}}
		u.outputs = append(u.outputs, u.checks)
	}
	return u.checks
}
