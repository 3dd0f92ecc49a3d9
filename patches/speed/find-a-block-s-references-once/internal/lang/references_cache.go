// SPDX-License-Identifier: MPL-2.0

package lang

import (
	"reflect"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs/configschema"
	"github.com/opentofu/opentofu/internal/lang/blocktoattr"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// Neither a syntax tree nor a schema changes once it is made, and all calls of a module share the parser's tree.
var (
	blockReferences      referenceCache[blockKey]
	expressionReferences referenceCache[parsed]
)

// blockKey is the same for a block in all calls of one module. Each call has its own copy of the
// body, but they share the parser's nodes in it. So the first of those identify the body.
type blockKey struct {
	firstAttribute *hclsyntax.Attribute
	firstBlock     *hclsyntax.Block
	source         hcl.Range
	schema         *configschema.Block
}

func keyOf(body *hclsyntax.Body, schema *configschema.Block) blockKey {
	key := blockKey{source: body.SrcRange, schema: schema}
	for _, attribute := range body.Attributes {
		if key.firstAttribute == nil || attribute.Name < key.firstAttribute.Name {
			key.firstAttribute = attribute
		}
	}
	if len(body.Blocks) > 0 {
		key.firstBlock = body.Blocks[0]
	}
	return key
}

// referencesInBlock returns those to variables, and then those to provider functions.
func referencesInBlock(parseRef ParseRef, body hcl.Body, schema *configschema.Block) ([]*addrs.Reference, tfdiags.Diagnostics) {
	if static, ok := body.(staticBody); ok {
		body = static.unexpanded
	}
	find := func() []hcl.Traversal {
		return slices.Concat(blocktoattr.ExpandedVariables(body, schema), filterProviderFunctions(blocktoattr.ExpandedFunctions(body, schema)))
	}
	if native, ok := body.(*hclsyntax.Body); ok {
		return blockReferences.get(keyOf(native, schema), parseRef, find)
	}
	return References(parseRef, find())
}

// parsed is an expression that the native parser made. Its address identifies it in every call of its module.
type parsed interface {
	hclsyntax.Expression
	Functions() []hcl.Traversal
}

var syntaxPackage = reflect.TypeFor[hclsyntax.Body]().PkgPath()

// asParsed is false for JSON, and for a type that only embeds a node.
func asParsed(expr hcl.Expression) (parsed, bool) {
	node, ok := expr.(parsed)
	ty := reflect.TypeOf(expr)
	return node, ok && ty.Kind() == reflect.Pointer && ty.Elem().PkgPath() == syntaxPackage
}

func referencesInParsed(parseRef ParseRef, node parsed) ([]*addrs.Reference, tfdiags.Diagnostics) {
	return expressionReferences.get(node, parseRef, func() []hcl.Traversal {
		return slices.Concat(node.Variables(), filterProviderFunctions(node.Functions()))
	})
}

// referenceCache holds what addrs.ParseRef made of each key's traversals, if it had nothing to report.
type referenceCache[K comparable] struct {
	known sync.Map // of []*addrs.Reference
}

// get returns copies, because some callers change a reference.
func (c *referenceCache[K]) get(key K, parseRef ParseRef, find func() []hcl.Traversal) ([]*addrs.Reference, tfdiags.Diagnostics) {
	if reflect.ValueOf(parseRef).Pointer() != reflect.ValueOf(addrs.ParseRef).Pointer() {
		return References(parseRef, find()) // A test's scope has more names.
	}
	known, ok := c.known.Load(key)
	if !ok {
		refs, diags := References(parseRef, find())
		if len(diags) > 0 {
			return refs, diags
		}
		known, _ = c.known.LoadOrStore(key, refs)
	}
	refs := slices.Clone(known.([]*addrs.Reference))
	copies := make([]addrs.Reference, len(refs))
	for i, ref := range refs {
		copies[i] = *ref
		refs[i] = &copies[i]
	}
	return refs, nil
}
