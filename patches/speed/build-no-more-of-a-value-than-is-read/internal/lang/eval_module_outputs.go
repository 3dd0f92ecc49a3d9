// SPDX-License-Identifier: MPL-2.0

package lang

import (
	"context"

	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// ModuleReader is a Data that can save work on references to modules.
type ModuleReader interface {
	// ReadModule is GetModule. If complete is set, nothing but refs will read the
	// result, and it may lack what none of them can reach.
	ReadModule(ctx context.Context, call addrs.ModuleCall, refs []*addrs.Reference, complete bool) (cty.Value, tfdiags.Diagnostics)
}

// allReferences is the key of a context's value: the first of a list of
// references that is known to be all that an evaluation reads.
type allReferences struct{}

// withAllReferences is for the references of one expression, which its syntax
// tree lists in full. Those of a block are found through its schema, and that
// misses some, as in a dynamic block inside an attribute written as blocks.
func withAllReferences(ctx context.Context, refs []*addrs.Reference) context.Context {
	if len(refs) == 0 {
		return ctx
	}
	return context.WithValue(ctx, allReferences{}, refs[0])
}

// putModules reads each module that refs name once, and returns the other refs.
func (b *evalVarBuilder) putModules(ctx context.Context, refs []*addrs.Reference) []*addrs.Reference {
	reader, ok := b.s.Data.(ModuleReader)
	if !ok {
		return refs
	}
	var others []*addrs.Reference
	byCall := map[addrs.ModuleCall][]*addrs.Reference{}
	for _, ref := range refs {
		switch subject := ref.Subject.(type) {
		case addrs.ModuleCall:
			byCall[subject] = append(byCall[subject], ref)
		case addrs.ModuleCallInstance:
			byCall[subject.Call] = append(byCall[subject.Call], ref)
		case addrs.ModuleCallInstanceOutput:
			byCall[subject.Call.Call] = append(byCall[subject.Call.Call], ref)
		default:
			others = append(others, ref)
		}
	}
	complete := len(byCall) > 0 && ctx.Value(allReferences{}) == refs[0]
	for call, refs := range byCall {
		val, diags := reader.ReadModule(ctx, call, refs, complete)
		if len(diags) > 0 {
			others = append(others, refs...) // for the usual way to report them
		}
		b.wholeModules[call.Name] = val
	}
	return others
}
