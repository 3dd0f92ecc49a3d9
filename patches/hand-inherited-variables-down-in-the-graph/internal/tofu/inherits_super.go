// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"fmt"
	"slices"

	"nigari/configs/steps"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs"
	"github.com/opentofu/opentofu/internal/dag"
)

// nodeRevealedDefault stands for a computed default that a wrapper above reads
// as super. It does nothing. Being in the default's own module, it waits for
// what the default reads there, and the outer variable waits for it.
type nodeRevealedDefault struct {
	configs.RevealedDefault
	module addrs.Module
}

var (
	_ GraphNodeReferencer                            = (*nodeRevealedDefault)(nil)
	_ graphNodeTemporaryValue                        = (*nodeRevealedDefault)(nil)
	_ graphNodeRetainedByPruneUnusedNodesTransformer = (*nodeRevealedDefault)(nil)
)

func (n *nodeRevealedDefault) Name() string {
	return fmt.Sprintf("the default of %s.var.%s", n.module, n.Variable)
}

func (n *nodeRevealedDefault) ModulePath() addrs.Module          { return n.module }
func (n *nodeRevealedDefault) References() []*addrs.Reference    { return n.Refs }
func (n *nodeRevealedDefault) temporaryValue(walkOperation) bool { return true }
func (n *nodeRevealedDefault) retainDuringUnusedPruning()        {}

// addRevealedDefaults runs once all variables have their nodes, unless that failed with err.
func addRevealedDefaults(g *Graph, err error) error {
	for _, v := range g.Vertices() {
		if ref, ok := v.(*nodeVariableReference); ok {
			for _, revealed := range ref.Config.RevealedDefaults() {
				node := &nodeRevealedDefault{revealed, slices.Concat(ref.Module, revealed.Calls)}
				g.Connect(dag.BasicEdge(ref, g.Add(node)))
			}
		}
	}
	return err
}

// Below implements nigari/configs/steps.NestedScope.
func (s wrapperScope) Below(call string) steps.Scope {
	child := s.evalCtx.Path().Child(call, addrs.NoKey)
	if len(s.evalCtx.InstanceExpander().GetDeepestExistingModuleInstance(child)) < len(child) {
		return nil
	}
	return wrapperScope{ctx: s.ctx, evalCtx: s.evalCtx.WithPath(child)}
}
