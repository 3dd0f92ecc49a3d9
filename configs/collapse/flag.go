package collapse

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/experiments"
)

func (r *rewriter) hasFlag() bool {
	return slices.Contains(r.Flags, experiments.ModuleInherits)
}

// flagList returns a list of experiments on one line, to which one more can be added, or nil.
func (r *rewriter) flagList() *hclsyntax.TupleConsExpr {
	for _, b := range r.Blocks {
		if (b.Type != "terraform" && b.Type != "language") || r.uneditable(hcl.Blocks{b}) != "" {
			continue
		}
		if attr := b.Body.(*hclsyntax.Body).Attributes["experiments"]; attr != nil {
			if list, ok := attr.Expr.(*hclsyntax.TupleConsExpr); ok && len(list.Exprs) > 0 && list.SrcRange.Start.Line == list.SrcRange.End.Line {
				return list
			}
		}
	}
	return nil
}

// addFlag extends a list of experiments. Without one, rewriteCall has added a block.
func (r *rewriter) addFlag() {
	list := r.flagList()
	if r.hasFlag() || list == nil {
		return
	}
	d, last := r.document(list.SrcRange.Filename), list.Exprs[len(list.Exprs)-1].Range()
	l := &r.results[d.name][r.indexOf(d.name, last.End.Line)]
	rest, _, _ := strings.Cut(d.source[last.End.Byte:], "\n")
	rest = strings.TrimSuffix(rest, "\r")
	l.text = strings.TrimSuffix(l.text, rest) + ", " + string(experiments.ModuleInherits) + rest
}
