// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"nigari/configs/inherit"

	"github.com/opentofu/opentofu/internal/addrs"
)

// copyInherited reports whether it has set an inherited output, by copying the
// base's value and its encoded change. A value with marks is left to the usual
// evaluation, which checks some and drops others.
func (n *NodeApplyableOutput) copyInherited(evalCtx EvalContext) bool {
	call, name, ok := inherit.CopiedOutput(n.Config.Expr)
	if !ok || n.Config.IsOverridden {
		return false
	}
	base := n.Addr.Module.Child(call, addrs.NoKey).OutputValue(name)
	changes, source := evalCtx.Changes(), evalCtx.State().OutputValue(base)
	if changes == nil || source == nil || source.Value.IsNull() || source.Value.ContainsMarked() {
		return false
	}
	switch change := changes.GetOutputChange(base); {
	case n.Planning != (change != nil):
		return false
	case n.Planning:
		own := *change
		own.Addr = n.Addr
		changes.AppendOutputChange(&own)
	default:
		changes.RemoveOutputChange(n.Addr)
	}
	evalCtx.State().SetOutputValue(n.Addr, source.Value, false, "")
	if refreshed := evalCtx.RefreshState(); refreshed != nil && source.Value.IsWhollyKnown() {
		refreshed.SetOutputValue(n.Addr, source.Value, false, "")
	}
	return true
}
