// SPDX-License-Identifier: MPL-2.0

package lang

import (
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/dynblock"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/opentofu/opentofu/internal/configs/configschema"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// staticBody is the expansion of a body that has no dynamic block at any depth. It has the
// references of that body, which are cached. It is still read through the expansion, because
// the messages about a wrong name mention "dynamic".
type staticBody struct {
	hcl.Body
	unexpanded *hclsyntax.Body
}

// ExpandBlockIfDynamic is ExpandBlock, but searches a body only if there is something to expand.
func (s *Scope) ExpandBlockIfDynamic(ctx context.Context, body hcl.Body, schema *configschema.Block) (hcl.Body, tfdiags.Diagnostics) {
	if native, ok := body.(*hclsyntax.Body); ok && !hasDynamicBlock(native) {
		return staticBody{dynblock.Expand(body, nil), native}, nil
	}
	return s.ExpandBlock(ctx, body, schema)
}

func hasDynamicBlock(body *hclsyntax.Body) bool {
	return slices.ContainsFunc(body.Blocks, func(block *hclsyntax.Block) bool {
		return block.Type == "dynamic" || hasDynamicBlock(block.Body)
	})
}
