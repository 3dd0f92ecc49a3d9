// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"maps"
	"slices"
	"sync"

	"nigari/configs/block"
	"nigari/configs/inherit"
	"nigari/experiments"

	"github.com/hashicorp/hcl/v2"
)

// Lean says which variables and outputs of wrappers need no node in a graph.
type Lean struct {
	// Variables and Outputs are copies of the configuration, for making the nodes of variables and of
	// outputs, and for nothing else. Variables lacks those in Unset, and the layers that one of
	// Bypasses goes past. Outputs lacks the inherited outputs that nothing reads, which cannot fail.
	Variables, Outputs *Config

	// Unset are the variables of wrappers and their bases that no caller sets, and
	// no layer refines or checks. Each has its default in every instance.
	Unset map[*Variable]bool

	// Bypasses holds an argument for each base's variable that can take its value
	// straight from the outermost wrapper.
	Bypasses map[*Variable]*inherit.Forward
}

// leanNotes is what a module keeps for working out the Lean.
type leanNotes struct {
	blocks hcl.Blocks // the module's own, to see which outputs it reads

	// The root module works out the Lean of the whole configuration, once.
	once sync.Once
	lean Lean
}

func newLeanNotes(primary, override []*File) *leanNotes {
	notes := &leanNotes{}
	for _, file := range slices.Concat(primary, override) {
		notes.blocks = append(notes.blocks, file.Nigari.blocks...)
	}
	return notes
}

// Lean returns nil for a configuration without wrappers.
func (c *Config) Lean() *Lean {
	if c == nil || c.Module == nil || c.Module.lean == nil || !c.HasWrapper() {
		return nil
	}
	notes := c.Module.lean
	notes.once.Do(func() {
		notes.lean.Unset = map[*Variable]bool{}
		c.findUnset(notes.lean.Unset)
		nodeless := maps.Clone(notes.lean.Unset)
		notes.lean.Bypasses = map[*Variable]*inherit.Forward{}
		c.findBypasses(nodeless, notes.lean.Bypasses)
		notes.lean.Variables = c.withoutVariables(nil, nodeless)
		notes.lean.Outputs = c.withOutputs(nil)
	})
	return &notes.lean
}

// findUnset adds the variables that no caller sets and no layer has any work for. It follows each chain
// down from its outermost wrapper.
func (c *Config) findUnset(unset map[*Variable]bool) {
	for name, child := range c.Children {
		call := c.Module.ModuleCalls[name]
		if (call.Inherits != nil || len(child.Module.InheritingCalls()) > 0) && !child.needsAllVariables() {
			arguments := sync.OnceValues(call.Config.JustAttributes)
			for _, v := range child.Module.Variables {
				var forwarder *inherit.Variable
				if call.Inherits != nil {
					forwarder = call.Inherits.Forwarder(v.Name)
				}
				if forwarder != nil {
					if unset[c.Module.Variables[forwarder.Name]] {
						unset[v] = true
					}
				} else if given, _ := arguments(); given[v.Name] == nil && v.isIdle() && (v.Inherited != nil || call.Inherits != nil) {
					unset[v] = true
				}
			}
		}
		child.findUnset(unset)
	}
}

// findBypasses follows each variable that no layer refines down from its outermost
// wrapper. That one has converted it, so the layers between have nothing left to do,
// unless one of them reads it.
func (c *Config) findBypasses(nodeless map[*Variable]bool, bypasses map[*Variable]*inherit.Forward) {
	read := map[*Config][]string{}
	c.DeepEach(func(top *Config) {
		if len(top.Module.InheritingCalls()) == 0 || top.needsAllVariables() {
			return
		}
		for _, v := range top.Module.Variables {
			if v.Inherited == nil || nodeless[v] || !v.Inherited.IsPassedThrough() || !top.isOutermost(v) {
				continue
			}
			var between []*Variable
			at, layer := top.Children[v.Inherited.Call.Name], v.Inherited.Base
			for ; layer.Base != nil && layer.IsPassedThrough(); at, layer = at.Children[layer.Call.Name], layer.Base {
				if _, known := read[at]; !known {
					read[at] = at.Module.Interface().ReadVariables()
				}
				if _, isRead := slices.BinarySearch(read[at], layer.Name); isRead {
					break
				}
				between = append(between, at.Module.Variables[layer.Name])
			}
			if layer.Base != nil || len(between) == 0 {
				continue
			}
			bypasses[at.Module.Variables[layer.Name]] = &inherit.Forward{Variable: v.Inherited, Past: len(between)}
			for _, skipped := range between {
				nodeless[skipped] = true
			}
		}
	})
}

// isOutermost reports whether no wrapper hands a variable down to this one.
func (c *Config) isOutermost(v *Variable) bool {
	if c.Parent == nil {
		return true
	}
	call := c.Parent.Module.ModuleCalls[c.Path[len(c.Path)-1]]
	return call == nil || call.Inherits == nil || call.Inherits.Inherited(v.Name) == nil
}

// isIdle reports whether an unset variable leaves no layer anything to do.
func (v *Variable) isIdle() bool {
	return !v.Required() && len(v.Validations) == 0 && v.HandsDownNothing()
}

// HandsDownNothing reports whether no layer below needs to know more of an unset
// variable than that it is unset: none refines it, transforms it or has a rule.
func (v *Variable) HandsDownNothing() bool {
	layer := v.Inherited
	for ; layer != nil && layer.Base != nil; layer = layer.Base {
		if !layer.IsPassedThrough() {
			return false
		}
	}
	return layer == nil || len(layer.Rules) == 0
}

// needsAllVariables reports whether the module, or a base below it, relies on the
// nodes of variables for more than their values. Rule nodes are placed by them, and
// they are all that makes the destruction of an object wait for its module's instances.
func (c *Config) needsAllVariables() bool {
	if c.Module.Enables(experiments.VariableValidationCrossref) {
		return true
	}
	for _, r := range c.Module.ManagedResources {
		if r.Managed != nil && r.Managed.PreventDestroy != nil && len(r.Managed.PreventDestroy.Variables()) > 0 {
			return true
		}
	}
	return slices.ContainsFunc(c.Module.InheritingCalls(), func(call *inherit.Call) bool {
		return slices.ContainsFunc(call.Resources, func(r *block.Resource) bool { return r.PreventDestroyIf != nil }) ||
			c.Children[call.Name] == nil || c.Children[call.Name].needsAllVariables()
	})
}

func (c *Config) withoutVariables(parent *Config, nodeless map[*Variable]bool) *Config {
	lean, module := *c, *c.Module
	lean.Parent, lean.Module, lean.Children = parent, &module, map[string]*Config{}
	module.Variables = map[string]*Variable{}
	for name, v := range c.Module.Variables {
		if !nodeless[v] {
			module.Variables[name] = v
		}
	}
	for name, child := range c.Children {
		lean.Children[name] = child.withoutVariables(&lean, nodeless)
	}
	return &lean
}

// withOutputs keeps the declared outputs, and the inherited ones that are read. A nil set keeps all.
func (c *Config) withOutputs(read map[string]bool) *Config {
	lean, module := *c, *c.Module
	lean.Module, lean.Children = &module, map[string]*Config{}
	for name := range read {
		if c.Module.Outputs[name] == nil {
			read = nil // The error about that name should see all the others.
			break
		}
	}
	forwarded := map[string][]string{} // the base's names, by call
	if len(c.Module.InheritingCalls()) > 0 {
		module.Outputs = map[string]*Output{}
		for name, o := range c.Module.Outputs {
			switch inherited := c.Module.Interface().Outputs[name]; {
			case inherited == nil || inherited.Call == nil:
				module.Outputs[name] = o
			case read == nil || read[name]:
				module.Outputs[name] = o
				forwarded[inherited.Call.Name] = append(forwarded[inherited.Call.Name], inherited.Base.Name)
			}
		}
	}
	reads := sync.OnceValue(func() inherit.OutputReads { return inherit.FindOutputReads(c.Module.lean.blocks) })
	for name, child := range c.Children {
		var names map[string]bool
		if call := c.Module.ModuleCalls[name]; len(child.Module.InheritingCalls()) > 0 && c.Module.lean != nil {
			names = reads().Of(name, call.Count != nil || call.ForEach != nil)
		}
		for _, output := range forwarded[name] {
			if names != nil {
				names[output] = true
			}
		}
		lean.Children[name] = child.withOutputs(names)
	}
	return &lean
}
