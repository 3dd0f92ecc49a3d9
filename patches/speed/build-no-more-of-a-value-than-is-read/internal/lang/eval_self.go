// SPDX-License-Identifier: MPL-2.0

package lang

import (
	"context"

	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// InstanceReader is a Data that can give one instance of a resource without the others.
type InstanceReader interface {
	// ReadInstance returns the instance's element of what GetResource would return, or else false.
	ReadInstance(ctx context.Context, addr addrs.ResourceInstance, rng tfdiags.SourceRange) (cty.Value, bool)
}

// putOwnInstance reports whether it has set self without reading the whole resource.
func (b *evalVarBuilder) putOwnInstance(ctx context.Context, addr addrs.ResourceInstance, rng tfdiags.SourceRange) bool {
	reader, ok := b.s.Data.(InstanceReader)
	if ok {
		b.self, ok = reader.ReadInstance(ctx, addr, rng)
	}
	return ok
}
