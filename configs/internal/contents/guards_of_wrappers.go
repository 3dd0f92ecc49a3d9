package contents

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/block"
	"nigari/configs/inherit"
)

// requiredGuard is the kind of the guard for required = true in a wrapper's resource block.
const requiredGuard = "required"

// policies records the resource blocks of a call as guards of the resources that they name. It then makes no
// difference which layer has a guard, or by which label, and a pattern that covers less leaves a resource without it.
// The modules below the call must have been recorded.
func (m recorder) policies(callee *site) {
	if callee.call.Inherits == nil {
		return
	}
	for _, b := range callee.call.Inherits.Resources {
		for _, match := range b.Matches {
			at := callee.moduleOf(match)
			target := recorder{m.Reader, at, m.record.Modules[at.address]}
			calls := slices.Concat([]string{callee.call.Name}, match.Calls)
			for _, rule := range b.Postconditions {
				target.wrapperGuard(match.Name, "postcondition", m.at, calls, rule.Condition)
			}
			if b.PreventDestroyIf != nil {
				target.wrapperGuard(match.Name, "prevent_destroy", m.at, calls, b.PreventDestroyIf)
			}
			target.flags(match.Name, map[string]bool{"destroy = false": b.Keep.Value})
			if b.Required.Value {
				target.Guards = append(target.Guards, requirement(callee, b, match))
			}
		}
	}
}

// moduleOf returns the module of a resource in this base, or below it.
func (s *site) moduleOf(match block.Match) *site {
	for _, call := range match.Calls {
		s = s.children[call]
	}
	return s
}

// wrapperGuard records a condition that a wrapper has for a resource of this module, to which calls lead from that wrapper.
func (m recorder) wrapperGuard(of, kind string, wrapper *site, calls []string, condition hcl.Expression) {
	m.guard(of, kind, wrapper, toNative(condition))

	// Two layers may give one name different values. So the fingerprint says how far above the resource each variable gets its value.
	g := &m.Guards[len(m.Guards)-1]
	for _, name := range wrapper.Reads(condition) {
		if height := heightOfValue(wrapper.Variables[name], calls); height > 0 {
			g.Fingerprint = hashOf(fmt.Append(nil, g.Fingerprint, name, height))
		}
	}
}

// heightOfValue returns how many of the calls are left once they stop handing a variable down unchanged. v may be nil.
func heightOfValue(v *inherit.Variable, calls []string) int {
	for v != nil && v.Base != nil && len(calls) > 0 && v.Call.Name == calls[0] && v.Name == v.Base.Name && v.IsPassedThrough() {
		v, calls = v.Base, calls[1:]
	}
	return len(calls)
}

// requirement returns a resource's guard for required = true. Any of a pattern's resources meets it, in any instance
// of the calls between, so the fingerprint covers how many there are of both.
func requirement(base *site, b *block.Resource, match block.Match) Guard {
	repeated := 0
	for _, call := range match.Calls {
		if base = base.children[call]; base.call.Repetition() != nil {
			repeated++
		}
	}
	g := Guard{Of: match.Name, Kind: requiredGuard, Source: "true"}
	if len(b.Matches) > 1 {
		g.Source = fmt.Sprintf("one of the %d that match %s", len(b.Matches), b.Label())
	}
	if repeated > 0 {
		g.Source += ", in any instance of its module"
	}
	g.Fingerprint = hashOf(fmt.Append(nil, g.Source, repeated))
	return g
}
