// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"fmt"
	"slices"
	"sync"

	"nigari/configs/block"
	"nigari/configs/steps"

	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/dag"
	"github.com/opentofu/opentofu/internal/lang"
)

// nodeRevealedDefault stands for a computed default that a wrapper above reads
// as super. It does nothing. Being in the default's own module, it waits for
// what the default reads there, and the outer variable waits for it.
type nodeRevealedDefault struct {
	module   addrs.Module
	variable string
	refs     []*addrs.Reference
}

var (
	_ GraphNodeReferencer                            = (*nodeRevealedDefault)(nil)
	_ graphNodeTemporaryValue                        = (*nodeRevealedDefault)(nil)
	_ graphNodeRetainedByPruneUnusedNodesTransformer = (*nodeRevealedDefault)(nil)
)

func (n *nodeRevealedDefault) Name() string {
	return fmt.Sprintf("the default of %s.var.%s", n.module, n.variable)
}

func (n *nodeRevealedDefault) ModulePath() addrs.Module          { return n.module }
func (n *nodeRevealedDefault) References() []*addrs.Reference    { return n.refs }
func (n *nodeRevealedDefault) temporaryValue(walkOperation) bool { return true }
func (n *nodeRevealedDefault) retainDuringUnusedPruning()        {}

// addRevealedDefaults runs once all variables have their nodes, unless that failed with err.
//
// The defaults that one variable needs form a linked list, in which each node waits
// for the next one down. The lists of a chain's layers have the same tail and share
// it, so the graph grows in step with the chain.
func addRevealedDefaults(g *Graph, err error) error {
	type link struct {
		of   *block.Default
		next dag.Vertex
	}
	nodes := map[link]dag.Vertex{}
	for _, v := range g.Vertices() {
		ref, ok := v.(*nodeVariableReference)
		if !ok || ref.Config == nil || ref.Config.Inherited == nil {
			continue
		}
		layer := ref.Config.Inherited.Layer()
		var next dag.Vertex
		for _, step := range slices.Backward(layer.Revealed()) {
			key := link{step.Default, next}
			if nodes[key] == nil {
				nodes[key] = g.Add(newNodeRevealedDefault(ref.Module, layer, step))
				if next != nil {
					g.Connect(dag.BasicEdge(nodes[key], next))
				}
			}
			next = nodes[key]
		}
		if next != nil {
			g.Connect(dag.BasicEdge(ref, next))
		}
	}
	return err
}

// newNodeRevealedDefault returns the node for a step that lies below a layer of the module wrapper.
func newNodeRevealedDefault(wrapper addrs.Module, layer *steps.Layer, step steps.Step) *nodeRevealedDefault {
	n := &nodeRevealedDefault{module: slices.Clone(wrapper), variable: step.Layer.Name}
	for _, call := range layer.CallsTo(step.Layer) {
		n.module = append(n.module, call.Name)
	}
	n.refs, _ = lang.ReferencesInExpr(addrs.ParseRef, step.Default.WithSuper(cty.DynamicVal))
	return n
}

// defaultMemos is the walk's slot for the results of computed defaults.
type defaultMemos struct {
	byInstance sync.Map // of *steps.Memo, by the address of a module instance
}

// Memo implements nigari/configs/steps.MemoScope. A module instance that has a key
// shares one memo with the instances below it that have none.
func (s wrapperScope) Memo() *steps.Memo {
	memos, path := slotOf[defaultMemos](storeOf(s.evalCtx)), s.evalCtx.Path()
	if memos == nil {
		return nil
	}
	for len(path) > 0 && path[len(path)-1].InstanceKey == addrs.NoKey {
		path = path.Parent()
	}
	memo, _ := memos.byInstance.LoadOrStore(path.String(), new(steps.Memo))
	return memo.(*steps.Memo)
}

// Below implements nigari/configs/steps.NestedScope.
func (s wrapperScope) Below(call string) steps.Scope {
	child := s.evalCtx.Path().Child(call, addrs.NoKey)
	if len(s.evalCtx.InstanceExpander().GetDeepestExistingModuleInstance(child)) < len(child) {
		return nil
	}
	return wrapperScope{ctx: s.ctx, evalCtx: s.evalCtx.WithPath(child)}
}
