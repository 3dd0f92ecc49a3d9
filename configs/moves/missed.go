package moves

import (
	"fmt"
	"slices"
)

// missed is an adopted object that the plan destroys, though a wrapper has a moved block
// for it. That block names an earlier call of the base, and is one of those that are [Withheld].
type missed struct {
	old *Change

	// fresh is the address that the block leads to.
	fresh string

	// wrapper is the depth, in the object's module path, of the module that has the block.
	wrapper int

	// restated is the block, with the call as it is now.
	restated Block
}

// findMissed matches each adopted object that is destroyed with the new one that a withheld block leads to.
func findMissed(root *Module, changes []*Change) []missed {
	var found []missed
	for _, c := range changes {
		if c.Action != Destroy || len(c.Module) <= len(c.Before) {
			continue
		}
		for depth := range c.Module {
			wrapper := root.at(c.Module[:depth])
			if wrapper == nil {
				break
			}
			for _, block := range wrapper.Withheld {
				r := route{parseEndpoint(block.From), parseEndpoint(block.To)}
				if to, acts := r.move(parseEndpoint(c.Module[depth:].with(c.Resource + c.Key))); acts {
					found = append(found, missed{c, c.Module[:depth].with(to.String()), depth, block})
				}
			}
		}
	}
	if len(found) == 0 {
		return nil
	}
	created := map[string]bool{}
	for _, c := range changes {
		if c.Action == Create {
			created[c.String()] = true
		}
	}
	return slices.DeleteFunc(found, func(m missed) bool { return !created[m.fresh] })
}

// block returns the moved block that keeps the object. It goes in the wrapper, or
// in the nearest caller that the user can edit if the wrapper is installed from elsewhere.
func (m missed) block(root *Module) movedBlock {
	path := m.old.Module[:m.wrapper]
	home := root.editableDepth(path)
	return movedBlock{root.at(path[:home]), path[home:].with(m.restated.From), path[home:].with(m.restated.To)}
}

func (m missed) describe() string {
	return fmt.Sprintf("This plan destroys %s and creates %s. A wrapper has a moved block from the one to the other, "+
		"but it names an earlier call of the base, so it does not apply to an object that is adopted now.", m.old, m.fresh)
}
