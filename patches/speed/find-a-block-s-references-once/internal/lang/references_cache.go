// SPDX-License-Identifier: MPL-2.0

package lang

import (
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/opentofu/opentofu/internal/configs/configschema"
	"github.com/opentofu/opentofu/internal/lang/blocktoattr"
)

// knownTraversals holds a []hcl.Traversal for each blockKey. Neither a syntax
// tree nor a schema changes once it is made.
var knownTraversals sync.Map

type blockKey struct {
	body   *hclsyntax.Body
	schema *configschema.Block
}

// traversalsInBlock returns the variables of a block, and then its provider functions.
func traversalsInBlock(body hcl.Body, schema *configschema.Block) []hcl.Traversal {
	native, isNative := body.(*hclsyntax.Body)
	if known, ok := knownTraversals.Load(blockKey{native, schema}); ok {
		return known.([]hcl.Traversal)
	}
	found := slices.Concat(blocktoattr.ExpandedVariables(body, schema), filterProviderFunctions(blocktoattr.ExpandedFunctions(body, schema)))
	if isNative {
		knownTraversals.Store(blockKey{native, schema}, found)
	}
	return found
}
