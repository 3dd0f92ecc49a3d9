// SPDX-License-Identifier: MPL-2.0

package refactoring

import (
	"strings"

	"nigari/configs/inherit"
	"nigari/configs/moves"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
)

// carriedMoves returns a statement for each block that moves.Carried restates, in any wrapper.
func carriedMoves(cfg *configs.Config) []MoveStatement {
	// The addresses are made of steps that OpenTofu has parsed before.
	parse := func(address string) *addrs.MoveEndpoint {
		traversal, _ := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
		endpoint, _ := addrs.ParseMoveEndpoint(traversal)
		return endpoint
	}
	var statements []MoveStatement
	cfg.DeepEach(func(c *configs.Config) {
		for _, block := range moves.Carried(layer{c}) {
			from, to := addrs.UnifyMoveEndpoints(c.Path, parse(block.From), parse(block.To))
			statements = append(statements, MoveStatement{From: from, To: to})
		}
	})
	return statements
}

// layer implements nigari/configs/moves.Layer.
type layer struct {
	cfg *configs.Config
}

func (l layer) Child(call string) moves.Layer {
	if child := l.cfg.Children[call]; child != nil {
		return layer{child}
	}
	return nil
}

func (l layer) Calls() []*inherit.Call {
	return l.cfg.Module.InheritingCalls()
}

func (l layer) Moved() []moves.Block {
	var blocks []moves.Block
	for _, block := range l.cfg.Module.Moved {
		blocks = append(blocks, moves.Block{From: block.From.String(), To: block.To.String()})
	}
	return blocks
}

func (l layer) Keys(object string) (moves.KeyKind, bool) {
	if name, isCall := strings.CutPrefix(object, "module."); isCall && l.cfg.Module.ModuleCalls[name] != nil {
		return keyKind(l.cfg.Module.ModuleCalls[name].Count, l.cfg.Module.ModuleCalls[name].ForEach), true
	}
	for _, resources := range []map[string]*configs.Resource{l.cfg.Module.ManagedResources, l.cfg.Module.DataResources} {
		if r := resources[object]; r != nil {
			return keyKind(r.Count, r.ForEach), true
		}
	}
	return moves.NoKeys, false
}

func keyKind(count, forEach hcl.Expression) moves.KeyKind {
	switch {
	case count != nil:
		return moves.IntKeys
	case forEach != nil:
		return moves.StringKeys
	}
	return moves.NoKeys
}
