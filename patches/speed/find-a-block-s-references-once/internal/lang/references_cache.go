// SPDX-License-Identifier: MPL-2.0

package lang

import (
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/opentofu/opentofu/internal/configs/configschema"
	"github.com/opentofu/opentofu/internal/lang/blocktoattr"
)

// knownTraversals holds a []hcl.Traversal for each blockKey. Neither a syntax
// tree nor a schema changes once it is made.
var knownTraversals sync.Map

// blockKey is the same for a block in all calls of one module. Each has its own
// copy of the body, but they share the parser's map of its attributes.
type blockKey struct {
	attributes unsafe.Pointer
	source     hcl.Range
	schema     *configschema.Block
}

// traversalsInBlock returns the variables of a block, and then its provider functions.
func traversalsInBlock(body hcl.Body, schema *configschema.Block) []hcl.Traversal {
	key := blockKey{schema: schema}
	if native, ok := body.(*hclsyntax.Body); ok {
		key.attributes, key.source = reflect.ValueOf(native.Attributes).UnsafePointer(), native.SrcRange
	}
	if known, ok := knownTraversals.Load(key); ok {
		return known.([]hcl.Traversal)
	}
	found := slices.Concat(blocktoattr.ExpandedVariables(body, schema), filterProviderFunctions(blocktoattr.ExpandedFunctions(body, schema)))
	if key.attributes != nil {
		knownTraversals.Store(key, found)
	}
	return found
}
