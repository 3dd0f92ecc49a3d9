package inherit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/report"
	"nigari/configs/steps"
	"nigari/internal/sorted"
)

// CheckBlindReads warns once for each variable that a resolved wrapper reads, but
// sees as null or only in part, because a layer below computes it. Without the
// warning, tags = merge(var.tags, {…}) would drop the computed tags in silence.
//
// It also gives the warnings of [steps.Layer.CheckReach], about what a layer's at blocks cannot see.
func (m *Module) CheckBlindReads() hcl.Diagnostics {
	var diags hcl.Diagnostics
	var reads map[string][]hcl.Range
	for _, name := range sorted.Keys(m.Variables) {
		v := m.Variables[name]
		if v.Base == nil {
			continue
		}
		diags = diags.Extend(v.layer.CheckReach())
		blind := v.layer.Blind()
		if blind == nil || v.Refinement.Default.IsNull() {
			continue
		}
		if reads == nil {
			reads = m.variableReads()
		}
		if lossy := m.lossyReads(v, blind, reads[name]); len(lossy) > 0 {
			diags = diags.Append(v.blindRead(blind, lossy[0]))
		}
	}
	return diags
}

// lossyReads drops the reads of a transforming argument that loses nothing, and
// adds a narrower type that fills in attributes before the layer below can.
func (m *Module) lossyReads(v *Variable, blind *steps.Blind, reads []hcl.Range) []hcl.Range {
	if transform := v.layer.Find(steps.Transform); transform != nil {
		_, notBare := hcl.AbsTraversalForExpr(transform.Expr)
		passesOn := notBare == nil && len(reads) > 0 && transform.Expr.Variables()[0].RootName() == "var" && !blind.Merged
		if blind.Harmless || passesOn {
			for _, expr := range m.WithLocals(transform.Expr) {
				reads = slices.DeleteFunc(slices.Clone(reads), expr.Range().Overlaps)
			}
		}
	}
	if narrow := v.layer.Find(steps.Narrow); narrow != nil && blind.Merged && !v.Type.Equals(v.Type.WithoutOptionalAttributesDeep()) {
		reads = append(reads, narrow.Range)
	}
	return reads
}

func (v *Variable) blindRead(blind *steps.Blind, read hcl.Range) *hcl.Diagnostic {
	problem := fmt.Sprintf("var.%s lacks what is computed at %s, because a layer below this one adds that later.", v.Name, report.Place(blind.Step.Range))
	if blind.Null {
		problem = fmt.Sprintf("var.%s is null here unless the caller sets it, because its default is computed at %s, in a layer below this one.", v.Name, report.Place(blind.Step.Range))
	}
	where := fmt.Sprintf("a variable %q block in the inherits block at %s", v.Base.Name, report.Place(v.Call.DeclRange))
	var fix string
	switch {
	case !blind.Revealable:
		fix = "This layer cannot see it. Move this expression to the layer that computes the value."
	case v.Refinement.Default != nil:
		fix = fmt.Sprintf("To see it here, build the default at %s on super, as in:\n    default = merge(super, {...})", report.Place(v.Refinement.Default.Expr.Range()))
	default:
		fix = fmt.Sprintf("To see it here, add this line to %s:\n    default = super", where)
	}
	if blind.Null {
		fix += fmt.Sprintf("\nTo keep things as they are, add this line to %s:\n    default = null", where)
	}
	return report.Warning(read, "Variable is computed in a layer below", problem+"\n\n"+fix)
}

// ReadVariables returns the names of the variables that the module's source text reads.
func (m *Module) ReadVariables() []string {
	return sorted.Keys(m.variableReads())
}

// variableReads returns where the module reads each variable, in order of place.
func (m *Module) variableReads() map[string][]hcl.Range {
	reads := map[string][]hcl.Range{}
	for _, b := range m.Blocks {
		for _, traversal := range traversalsIn(b.Body) {
			if ref := referenceOf(traversal); ref.kind == "var" {
				reads[ref.name] = append(reads[ref.name], traversal.SourceRange())
			}
		}
	}
	for _, places := range reads {
		slices.SortFunc(places, func(a, b hcl.Range) int {
			return cmp.Or(cmp.Compare(a.Filename, b.Filename), cmp.Compare(a.Start.Byte, b.Start.Byte))
		})
	}
	return reads
}

// traversalsIn needs no schema: in JSON syntax, a nested block reads as an attribute.
func traversalsIn(body hcl.Body) []hcl.Traversal {
	var found []hcl.Traversal
	attributes, _ := body.JustAttributes()
	for _, attr := range attributes {
		found = append(found, attr.Expr.Variables()...)
	}
	if native, ok := body.(*hclsyntax.Body); ok {
		for _, nested := range native.Blocks {
			found = append(found, traversalsIn(nested.Body)...)
		}
	}
	return found
}
