package inherit

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// OutputReads says which outputs of its calls a module's source text may read.
// It errs towards yes: module.m[each.key].id, for one, counts as reading all of module.m.
type OutputReads struct {
	everything bool
	byCall     map[string][]hcl.Traversal // what follows module.NAME
}

// FindOutputReads looks through all the top-level blocks of a module.
func FindOutputReads(blocks hcl.Blocks) OutputReads {
	reads := OutputReads{byCall: map[string][]hcl.Traversal{}}
	for _, b := range blocks {
		// In JSON syntax, the references in depends_on are plain strings.
		if _, native := b.Body.(*hclsyntax.Body); !native {
			return OutputReads{everything: true}
		}
		for _, traversal := range traversalsIn(b.Body) {
			if traversal.RootName() != "module" {
				continue
			}
			call, ok := attributeAt(traversal, 1)
			if !ok {
				return OutputReads{everything: true}
			}
			reads.byCall[call] = append(reads.byCall[call], traversal[2:])
		}
	}
	return reads
}

// Of returns the names that are read through a call, or nil if any may be.
// repeated says that the call has count or for_each.
func (r OutputReads) Of(call string, repeated bool) map[string]bool {
	if r.everything {
		return nil
	}
	names := map[string]bool{}
	for _, rest := range r.byCall[call] {
		if _, isName := attributeAt(rest, 0); repeated && !isName && len(rest) > 0 {
			rest = rest[1:] // the instance's key
		} else if repeated {
			return nil
		}
		name, ok := attributeAt(rest, 0)
		if !ok {
			return nil
		}
		names[name] = true
	}
	return names
}

func attributeAt(traversal hcl.Traversal, i int) (string, bool) {
	if i >= len(traversal) {
		return "", false
	}
	attr, ok := traversal[i].(hcl.TraverseAttr)
	return attr.Name, ok
}
