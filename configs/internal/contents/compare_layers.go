package contents

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/inherit"
	"nigari/internal/sorted"
)

// A pass-through layer is a module that does nothing but call another, with all its variables and outputs.
// If one comes or goes, the module below it has a new address, but is still to be compared with what it was.

// refit is a call that leads to its module through more or fewer pass-through layers than it did.
type refit struct {
	// called is the new module that the call leads to. It has the variables among its parts, as the old one had.
	called string

	// oldCore and core are the first modules below the call that are no pass-through layers.
	oldCore, core string
}

// refitLayers pairs the modules below an old call and its counterpart, if their pass-through layers differ. It does so
// only if resources have moved from the one module to the other, which shows that the two are the same.
func (c *comparer) refitLayers(old, next string) bool {
	olds, news := c.throughLayers(c.before, old), c.throughLayers(c.after, next)
	r := refit{next, olds[len(olds)-1], news[len(news)-1]}
	if len(olds) == len(news) || !c.hasFollowed(r) {
		return false
	}
	for _, layer := range olds[:len(olds)-1] {
		c.counterparts[layer], c.oldLayers[layer] = next, true
	}
	for _, layer := range news[:len(news)-1] {
		c.newLayers[layer] = true
	}
	c.counterparts[r.oldCore], c.refits[old] = r.core, r
	return true
}

func (c *comparer) hasFollowed(r refit) bool {
	for old, successor := range c.Successors {
		if rest, isBelow := strings.CutPrefix(old, r.oldCore+"."); isBelow && successor == join(r.core, rest) {
			return true
		}
	}
	return false
}

// throughLayers returns the pass-through layers from a module down, and then the module below them.
func (c *comparer) throughLayers(r *Record, module string) []string {
	var all []string
	for ; module != ""; module = c.passesTo(r, module) {
		all = append(all, module)
	}
	return all
}

// passesTo returns the module that a pass-through layer calls, and "" for any other module.
func (c *comparer) passesTo(r *Record, module string) string {
	m := r.Modules[module]
	own := slices.DeleteFunc(sorted.Keys(m.Fingerprints), func(name string) bool { return isVariable(name) || isOutput(name) })
	if len(own) != 1 || r.Modules[join(module, own[0])] == nil {
		return ""
	}
	call, callee := own[0], r.Modules[join(module, own[0])]

	// The earlier record may come from a file, so this works out the fingerprints that such a layer has.
	layer := &site{Module: c.reader.top.Module, children: map[string]*site{strings.TrimPrefix(call, "module."): c.reader.top}}
	has := func(name string, b body) bool {
		p := c.reader.printer(layer, shallow)
		p.expr(b.object(hcl.Range{}))
		return m.Fingerprints[name] == p.fingerprint()
	}
	if !has(call, body{}) {
		return ""
	}
	for _, name := range Union(m.Fingerprints, callee.Fingerprints) {
		// A called module has a variable among its parts only if its caller does not inherit that.
		if isVariable(name) && callee.Fingerprints[name] != "" {
			return ""
		}
		if output, ok := strings.CutPrefix(name, "output."); ok {
			o := &inherit.Output{Name: output, Base: &inherit.Output{Name: output}, Call: &inherit.Call{Name: strings.TrimPrefix(call, "module.")}}
			if !has(name, body{"value": layer.outputValue(o)}) {
				return ""
			}
		}
	}
	return join(module, call)
}

func isVariable(part string) bool { return strings.HasPrefix(part, "var.") }
func isOutput(part string) bool   { return strings.HasPrefix(part, "output.") }
