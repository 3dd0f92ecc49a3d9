package configs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// reference is a variable or local that an expression reads.
type reference struct {
	kind string // "var" or "local"
	name string
}

func (r reference) String() string {
	return r.kind + "." + r.name
}

// referenceOf returns the zero reference for any other kind of object.
func referenceOf(traversal hcl.Traversal) reference {
	kind := traversal.RootName()
	if len(traversal) < 2 || (kind != "var" && kind != "local") {
		return reference{}
	}
	step, _ := traversal[1].(hcl.TraverseAttr)
	return reference{kind, step.Name}
}

// reads reports whether expr reads a variable, directly or through locals.
func (m *Module) reads(expr hcl.Expression, variable string) bool {
	seen := map[reference]bool{}
	for queue := []hcl.Expression{expr}; len(queue) > 0; queue = queue[1:] {
		for _, traversal := range queue[0].Variables() {
			ref := referenceOf(traversal)
			if ref == (reference{"var", variable}) {
				return true
			}
			if local := m.Locals[ref.name]; ref.kind == "local" && local != nil && !seen[ref] {
				seen[ref] = true
				queue = append(queue, local)
			}
		}
	}
	return false
}

// Link is one step of a cycle: an object, and where it reads the next.
type Link struct {
	Name  string
	Range hcl.Range // without a file name if it has no source
}

// CheckCycles reports computed defaults that need themselves, through other
// defaults or locals. It needs no base, so it can run before any is evaluated.
func (m *Module) CheckCycles() hcl.Diagnostics {
	exprs := map[reference][]hcl.Expression{}
	var starts []reference
	for _, c := range m.Calls {
		for _, name := range sortedKeys(c.refinedVariables) {
			if ref := (reference{"var", c.prefix.value + name}); m.Variables[ref.name] == nil {
				exprs[ref], starts = c.refinedVariables[name].Computed(), append(starts, ref)
			}
		}
	}
	for name, expr := range m.Locals {
		exprs[reference{"local", name}] = []hcl.Expression{expr}
	}

	var diags hcl.Diagnostics
	var path []Link
	depth := map[reference]int{} // one more than the place in path, or -1 when done
	var visit func(reference)
	visit = func(ref reference) {
		if depth[ref] > 0 {
			cycle := slices.Clone(path[depth[ref]-1:])
			// No base is loaded yet to say what is secret.
			diags = diags.Append(hideIf(true, Cycle(cycle)))
			depth[ref] = -1 // One report for each object is enough.
		}
		if depth[ref] != 0 {
			return
		}
		depth[ref] = len(path) + 1
		for _, expr := range exprs[ref] {
			for _, traversal := range expr.Variables() {
				path = append(path, Link{ref.String(), traversal.SourceRange()})
				visit(referenceOf(traversal))
				path = path[:len(path)-1]
			}
		}
		depth[ref] = -1
	}
	for _, ref := range starts {
		visit(ref)
	}
	return diags
}

// Cycle is the error for links that each need the next, and the last the first.
func Cycle(links []Link) *hcl.Diagnostic {
	var list strings.Builder
	for i, link := range links {
		fmt.Fprintf(&list, "\n  %s needs %s", link.Name, links[(i+1)%len(links)].Name)
		if link.Range.Filename != "" {
			fmt.Fprintf(&list, " (%s)", Place(link.Range))
		}
	}
	return failure(links[0].Range, "Cycle in computed defaults",
		"A default is ordered after all that it reads, even when the caller gives a value, and these need each other:"+list.String()+
			"\n\nRemove one of these references, for example by making a default constant.")
}
