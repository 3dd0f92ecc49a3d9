// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"slices"
	"strings"

	"nigari/configs/inherit"
	"nigari/graph"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/dag"
	"github.com/opentofu/opentofu/internal/lang/marks"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// attribute reports a base's failed rule as a failure of the outermost wrapper's variable, since that is
// the one that a test's expect_failures can name. It also says where the value came from.
func (in chainInput) attribute(diag *hcl.Diagnostic) *hcl.Diagnostic {
	if rule, ok := addrs.DiagnosticOriginatesFromCheckRule(tfdiags.Diagnostics{}.Append(diag)[0]); ok {
		diag.Detail += in.Origin.Note() + in.start.note()
		diag.Extra = &addrs.CheckRuleDiagnosticExtra{CheckRule: in.start.addr.CheckRule(rule.Type, rule.Index)}
	}
	if diag.Expression != nil && comparesSecret(diag.Expression, diag.EvalContext) {
		// Only a bare == gets a difference, which holds both sides in full.
		diag.Expression = struct{ hcl.Expression }{diag.Expression}
	}
	return diag
}

// comparesSecret reports whether expr is an operation on a sensitive value.
func comparesSecret(expr hcl.Expression, hclCtx *hcl.EvalContext) bool {
	op, ok := expr.(*hclsyntax.BinaryOpExpr)
	if !ok {
		return false
	}
	lhs, _ := op.LHS.Value(hclCtx)
	rhs, _ := op.RHS.Value(hclCtx)
	return marks.Contains(lhs, marks.Sensitive) || marks.Contains(rhs, marks.Sensitive)
}

// toHCL is diags.ToHCL with each Extra, which that drops.
func toHCL(diags tfdiags.Diagnostics) hcl.Diagnostics {
	converted := diags.ToHCL()
	for i, diag := range diags {
		converted[i].Extra = diag.ExtraInfo()
	}
	return converted
}

type reportKey struct {
	tfdiags.Description
	subject tfdiags.SourceRange
}

// once drops the diagnostics that another instance of a repeated base has reported about the same value.
// Both instances belong to one node of the graph, so that node still fails.
func (s *chainStart) once(diags tfdiags.Diagnostics) tfdiags.Diagnostics {
	return slices.DeleteFunc(diags, func(diag tfdiags.Diagnostic) bool {
		key := reportKey{Description: diag.Description()}
		if subject := diag.Source().Subject; subject != nil {
			key.subject = *subject
		}
		_, seen := s.reported.LoadOrStore(key, true)
		return seen
	})
}

// explainCycle replaces the error of an invalid graph if a computed default is
// on a cycle. Those among defaults and locals alone were refused on loading.
func explainCycle(g *Graph, invalid error) tfdiags.Diagnostics {
	var diags tfdiags.Diagnostics
	cyclic := slices.Concat(g.Cycles()...)
	refMap := NewReferenceMap(cyclic)
	waitsFor := func(v dag.Vertex) []dag.Vertex {
		return slices.SortedFunc(slices.Values(vertices(g.DownEdges(v))), byName)
	}
	for _, v := range slices.SortedFunc(slices.Values(cyclic), byName) {
		n, ok := v.(*nodeVariableReference)
		if !ok {
			continue
		}
		for _, need := range defaultNeeds(g, refMap, n) {
			if path := graph.Path([]dag.Vertex{need.vertex}, waitsFor, func(w dag.Vertex) bool { return w == v }); path != nil {
				first := inherit.Link{Name: objectName(n), Range: need.read}
				return diags.Append(inherit.Cycle(append([]inherit.Link{first}, links(refMap, path)...)))
			}
		}
	}
	return diags.Append(invalid)
}

// defaultNeed is something that a variable waits for because its default reads it.
type defaultNeed struct {
	vertex dag.Vertex
	read   hcl.Range
}

func defaultNeeds(g *Graph, refMap ReferenceMap, n *nodeVariableReference) []defaultNeed {
	var needs []defaultNeed
	for _, v := range slices.SortedFunc(slices.Values(vertices(g.DownEdges(n))), byName) {
		if _, ok := v.(*nodeRevealedDefault); ok {
			needs = append(needs, defaultNeed{v, n.Config.Inherited.Refinement.Default.Super.SourceRange()})
		}
	}
	for _, ref := range n.Config.ComputedDefaultReferences() {
		for _, v := range refMap.addReference(n.Module, n, ref) {
			needs = append(needs, defaultNeed{v, ref.SourceRange.ToHCL()})
		}
	}
	return needs
}

// links describes each step along a path, with the reference behind it.
func links(refMap ReferenceMap, path []dag.Vertex) []inherit.Link {
	var result []inherit.Link
	for i, v := range path[:len(path)-1] {
		if name := objectName(v); name != objectName(path[i+1]) {
			result = append(result, inherit.Link{Name: name, Range: referenceRange(refMap, v, path[i+1])})
		}
	}
	return result
}

func referenceRange(refMap ReferenceMap, from, to dag.Vertex) hcl.Range {
	if referencer, ok := from.(GraphNodeReferencer); ok {
		for _, ref := range referencer.References() {
			if slices.Contains(refMap.addReference(vertexReferencePath(from), from, ref), to) {
				return ref.SourceRange.ToHCL()
			}
		}
	}
	return hcl.Range{}
}

// objectName is a vertex's name without the part that tells an object's nodes apart.
func objectName(v dag.Vertex) string {
	name, _, _ := strings.Cut(dag.VertexName(v), " (")
	return name
}

func byName(a, b dag.Vertex) int {
	return strings.Compare(dag.VertexName(a), dag.VertexName(b))
}

func vertices(set dag.Set) []dag.Vertex {
	result := make([]dag.Vertex, 0, len(set))
	for _, v := range set {
		result = append(result, v)
	}
	return result
}
