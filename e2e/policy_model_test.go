package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// This file predicts a plan from docs/lifecycle.md, and shares no code with the product.

// matches returns the resources that a block of a layer names. It tries each label that a resource has there.
func (c *policyChain) matches(layer int, b policyBlock) []policyResource {
	pattern := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(b.label), `\*`, ".*") + "$")
	return slices.DeleteFunc(slices.Clone(c.resources), func(r policyResource) bool {
		for written := range len(c.layers) - layer {
			if pattern.MatchString(strings.Repeat("module.base.", written) + r.address()) {
				return false
			}
		}
		return true
	})
}

func (c *policyChain) names(layer int, b policyBlock, r policyResource) bool {
	return slices.ContainsFunc(c.matches(layer, b), func(other policyResource) bool { return other.name == r.name })
}

// ignored returns the attributes that a resource ignores, with a layer and those below it.
func (c *policyChain) ignored(layer int, r policyResource) map[string]bool {
	ignored := map[string]bool{}
	for _, name := range r.ignore {
		ignored[name] = true
	}
	for i := len(c.layers) - 1; i >= layer; i-- {
		for _, b := range c.layers[i].blocks {
			for _, name := range slices.Concat(b.track, b.ignore) {
				if c.names(i, b, r) {
					ignored[name] = slices.Contains(b.ignore, name)
				}
			}
		}
	}
	return ignored
}

func (c *policyChain) isProduction(layer int, v policyValues) bool {
	production := v.env == "prod"
	for _, above := range c.layers[:layer] {
		production = production != above.flipsEnv
	}
	return production
}

func (c *policyChain) basePath() string { return strings.Repeat("module.base.", len(c.layers)+1) }

// instances returns the addresses of a resource's instances.
func (c *policyChain) instances(r policyResource, v policyValues) []string {
	if r.repetition != "" && slices.Contains(v.off, r.name) {
		return nil
	}
	address := c.basePath() + r.address() + map[string]string{"count": "[0]", "for_each": `["k"]`}[r.repetition]
	if r.call != "many" {
		return []string{address}
	}
	var all []string
	for i := range v.many {
		all = append(all, strings.Replace(address, "module.many", fmt.Sprintf("module.many[%d]", i), 1))
	}
	return all
}

// policyPlan is a plan on the state that appliedValues give.
type policyPlan struct {
	policyValues
	destroy bool
	planned func(policyResource) bool // whether -target and -exclude leave it in the plan
	options []string
}

// appliedValues break no policy, and give each resource an instance.
var appliedValues = policyValues{env: "dev", size: 1, many: 2}

// policyOutcome is what a plan does.
type policyOutcome struct {
	refusals []string // sorted, as are the changes
	changes  []string

	// differsInPlainHCL is true in the two cases that "tofu expand" warns of.
	differsInPlainHCL bool
}

func (c *policyChain) predict(p policyPlan) policyOutcome {
	var o policyOutcome
	for _, r := range c.resources {
		for _, address := range c.instances(r, appliedValues) {
			if p.planned(r) {
				c.predictInstance(&o, p, r, address)
			}
		}
	}
	for i, l := range c.layers {
		for _, b := range l.blocks {
			matches := c.matches(i, b)
			hasInstance := func(r policyResource) bool { return len(c.instances(r, p.policyValues)) > 0 }
			if b.required && !p.destroy && slices.ContainsFunc(matches, p.planned) && !slices.ContainsFunc(matches, hasInstance) {
				o.refusals = append(o.refusals, "required "+b.label)
				spread := slices.ContainsFunc(matches, func(r policyResource) bool { return r.call == "many" || r.call != matches[0].call })
				o.differsInPlainHCL = o.differsInPlainHCL || spread && len(p.options) > 0
			}
		}
	}
	o.refusals = slices.Compact(slices.Sorted(slices.Values(o.refusals)))
	slices.Sort(o.changes)
	return o
}

func (c *policyChain) predictInstance(o *policyOutcome, p policyPlan, r policyResource, address string) {
	ignored, size := c.ignored(0, r), p.size
	if ignored["size"] {
		size = appliedValues.size
	}
	var keep, protected, computed, constant bool
	var failed []string
	for i, l := range c.layers {
		for j, b := range l.blocks {
			if !c.names(i, b, r) {
				continue
			}
			keep, computed, constant = keep || b.keep, computed || b.protect == "prod", constant || b.protect == "true"
			protected = protected || constant || b.protect == "prod" && c.isProduction(i, p.policyValues)
			if b.postcondition && size > l.limit && c.isProduction(i, p.policyValues) {
				failed = append(failed, fmt.Sprintf("Policy %d.%d. %s", i, j, address))
			}
		}
	}
	moduleIsGone := r.call == "many" && (p.many == 0 || p.many == 1 && strings.Contains(address, "many[1]"))
	o.differsInPlainHCL = o.differsInPlainHCL || moduleIsGone && computed && !constant && !keep
	switch stays := !p.destroy && slices.Contains(c.instances(r, p.policyValues), address); {
	case stays:
		o.refusals = append(o.refusals, failed...)
		if size != appliedValues.size || p.tag != appliedValues.tag && !ignored["tag"] {
			o.changes = append(o.changes, "update "+address)
		}
	case keep:
		o.changes = append(o.changes, "remove "+address)
	case protected:
		o.refusals = append(o.refusals, "protected "+address)
	default:
		o.changes = append(o.changes, "delete "+address)
	}
}
