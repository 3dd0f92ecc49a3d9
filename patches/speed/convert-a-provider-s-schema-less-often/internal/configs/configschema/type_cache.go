// SPDX-License-Identifier: MPL-2.0

package configschema

import (
	"encoding/json"
	"sync"
	"unsafe"

	"github.com/zclconf/go-cty/cty"
)

// impliedTypes holds a cty.Type for each block in decoderSpecCache, under the same
// key and for as long. The type is made from that spec.
var impliedTypes sync.Map

func (b *Block) cachedImpliedType() cty.Type {
	key := uintptr(unsafe.Pointer(b))
	if known, ok := impliedTypes.Load(key); ok {
		return known.(cty.Type)
	}
	ty := b.specType().WithoutOptionalAttributesDeep()
	if b != nil && decoderSpecCache.get(b) != nil {
		impliedTypes.Store(key, ty)
	}
	return ty
}

// decodedTypes holds a cty.Type for each text.
var decodedTypes sync.Map

// UnmarshalType is json.Unmarshal for the type of a provider's attribute. Most of
// them have one of a few types.
func UnmarshalType(text []byte, ty *cty.Type) error {
	if known, ok := decodedTypes.Load(string(text)); ok {
		*ty = known.(cty.Type)
		return nil
	}
	err := json.Unmarshal(text, ty)
	if err == nil {
		decodedTypes.Store(string(text), *ty)
	}
	return err
}
