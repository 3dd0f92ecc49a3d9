package describe

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/lang"
)

// atAttributes notes the attributes that a new, changed or removed at block fills in, as is done for a
// changed optional() default. A count or for_each that reads one of them may lose instances.
func (c *comparer) atAttributes(was, is []step) {
	input := c.reported.Inputs[c.name]
	if input == nil || c.kind != "variable" {
		return
	}
	before, after := atsIn(was), atsIn(is)
	for key, s := range after {
		if _, same := before[key]; !same {
			input.Attributes = append(input.Attributes, s.filledNames(1)...)
		}
	}
	for key, s := range before {
		if _, same := after[key]; !same {
			// A key that is no longer supplied is lost to whatever reads the map around it.
			input.Attributes = append(input.Attributes, s.filledNames(2)...)
		}
	}
}

// atsIn returns the steps of at blocks, under a key that is the same for two that do the same.
func atsIn(all []step) map[string]step {
	found := map[string]step{}
	for _, s := range all {
		if s.Kind == atStep {
			key := s.effect(s.atLabel()).key
			for _, l := range slices.Concat(s.Locals, s.Through) {
				key += "\n" + normal(l.Source, "")
			}
			found[key] = s
		}
	}
	return found
}

// filledNames returns the keys in an at block's default and, unless its path ends in *, that many of the path's last steps.
func (s step) filledNames(steps int) []string {
	var names []string
	if path := strings.Split(s.Path, "."); path[len(path)-1] != lang.Every {
		names = path[max(0, len(path)-steps):]
	}
	addKeys := func(node hclsyntax.Node) hcl.Diagnostics {
		if key, ok := node.(*hclsyntax.ObjectConsKeyExpr); ok {
			names = append(names, strings.Trim(string(key.Range().SliceBytes([]byte(s.Source))), `"`))
		}
		return nil
	}
	if expr, _ := parseText(s.Source); expr != nil {
		_ = hclsyntax.VisitAll(expr, addKeys)
	}
	return names
}
