package inherit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/internal/traverse"
	"nigari/configs/report"
	"nigari/internal/sorted"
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
	if kind != "var" && kind != "local" {
		return reference{}
	}
	return reference{kind, traverse.NameAfter(kind, traversal)}
}

// reads reports whether expr reads a variable, directly or through locals.
func (m *Module) reads(expr hcl.Expression, variable string) bool {
	return slices.ContainsFunc(m.WithLocals(expr), func(expr hcl.Expression) bool {
		return slices.ContainsFunc(expr.Variables(), func(t hcl.Traversal) bool { return referenceOf(t) == reference{"var", variable} })
	})
}

// WithLocals returns exprs, and the expressions of the locals behind them.
func (m *Module) WithLocals(exprs ...hcl.Expression) []hcl.Expression {
	all, seen := slices.Clone(exprs), map[reference]bool{}
	for i := 0; i < len(all); i++ {
		for _, traversal := range all[i].Variables() {
			ref := referenceOf(traversal)
			if local := m.Locals[ref.name]; ref.kind == "local" && local != nil && !seen[ref] {
				seen[ref] = true
				all = append(all, local)
			}
		}
	}
	return all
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
		for _, name := range sorted.Keys(c.RefinedVariables) {
			if ref := (reference{"var", c.VariableName(name)}); m.Variables[ref.name] == nil {
				exprs[ref], starts = c.RefinedVariables[name].Computed(), append(starts, ref)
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
			diags = diags.Append(Cycle(cycle))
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
			fmt.Fprintf(&list, " (%s)", report.Place(link.Range))
		}
	}
	return report.Error(links[0].Range, "Cycle in computed defaults",
		"A default is ordered after all that it reads, even when the caller gives a value, and these need each other:"+list.String()+
			"\n\nRemove one of these references, for example by making a default constant.")
}
