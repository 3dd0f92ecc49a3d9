// SPDX-License-Identifier: MPL-2.0

package configschema

import "github.com/zclconf/go-cty/cty"

// isPlainlyStatic reports, without deriving the block's type, that it has no
// dynamic part. It is false for whatever needs a closer look.
func (b *Block) isPlainlyStatic() bool {
	for _, attr := range b.Attributes {
		if attr == nil || attr.NestedType != nil || attr.Type == cty.NilType || attr.Type.HasDynamicTypes() {
			return false
		}
	}
	for _, nested := range b.BlockTypes {
		if nested == nil || !nested.isPlainlyStatic() {
			return false
		}
	}
	return true
}
