package contents

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/inherit"
	"nigari/configs/moves"
	"nigari/internal/sorted"
)

// carried returns a statement for each block that [moves.Carried] restates, in any wrapper.
func carried(r *Reader, statements []*statement) []*statement {
	blocks := map[*site][]moves.Block{}
	for _, s := range statements {
		if s.to != nil {
			blocks[s.in] = append(blocks[s.in], moves.Block{From: s.from.String(), To: s.to.String()})
		}
	}
	parse := func(text string) address {
		traversal, _ := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
		return addressOf(traversal)
	}
	var all []*statement
	for _, module := range sorted.Keys(r.sites) {
		for _, b := range moves.Carried(layer{r.record, r.sites[module], blocks}) {
			all = append(all, &statement{in: r.sites[module], module: calls(module), from: parse(b.From), to: parse(b.To)})
		}
	}
	return all
}

// layer is a [moves.Layer].
type layer struct {
	record *Record
	at     *site
	blocks map[*site][]moves.Block
}

func (l layer) Child(call string) moves.Layer {
	if l.at = l.at.children[call]; l.at != nil {
		return l
	}
	return nil
}

func (l layer) Calls() []*inherit.Call { return l.at.Calls }
func (l layer) Moved() []moves.Block   { return l.blocks[l.at] }

func (l layer) Keys(object string) (moves.KeyKind, bool) {
	in, declared := l.record.instancesAt(append(calls(l.at.address), hop{name: object}))
	return map[string]moves.KeyKind{byCount: moves.IntKeys, byForEach: moves.StringKeys}[in.By], declared
}
