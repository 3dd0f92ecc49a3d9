package block

import (
	"iter"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// WithAttributes adds attributes to a body, and leaves the parser's cached
// syntax tree as it is.
func WithAttributes(body hcl.Body, added hcl.Attributes) hcl.Body {
	return WithAttributesOf(body, maps.Keys(added), func(name string) *hcl.Attribute { return added[name] })
}

// WithAttributesOf is [WithAttributes] for attributes that are made when they are
// read. The function returns nil for any other name.
func WithAttributesOf(body hcl.Body, names iter.Seq[string], attribute func(name string) *hcl.Attribute) hcl.Body {
	return addedBody{Body: body, names: names, added: attribute}
}

type addedBody struct {
	hcl.Body
	names iter.Seq[string]
	added func(name string) *hcl.Attribute
	taken []hcl.AttributeSchema // the attributes that earlier calls of PartialContent have returned
}

func (b addedBody) Content(schema *hcl.BodySchema) (*hcl.BodyContent, hcl.Diagnostics) {
	content, diags := b.Body.Content(b.written(schema))
	b.take(schema, content)
	return content, diags
}

func (b addedBody) PartialContent(schema *hcl.BodySchema) (*hcl.BodyContent, hcl.Body, hcl.Diagnostics) {
	content, remain, diags := b.Body.PartialContent(b.written(schema))
	b.take(schema, content)
	return content, addedBody{remain, b.names, b.added, slices.Concat(b.taken, schema.Attributes)}, diags
}

func (b addedBody) JustAttributes() (hcl.Attributes, hcl.Diagnostics) {
	attrs, diags := b.Body.JustAttributes()
	all := hcl.Attributes{}
	for name := range b.names {
		all[name] = b.added(name)
	}
	for _, attr := range b.taken {
		delete(all, attr.Name)
	}
	maps.Copy(all, attrs)
	return all, diags
}

// written returns schema with no added attribute required.
func (b addedBody) written(schema *hcl.BodySchema) *hcl.BodySchema {
	attrs := slices.Clone(schema.Attributes)
	for i := range attrs {
		attrs[i].Required = attrs[i].Required && b.added(attrs[i].Name) == nil
	}
	return &hcl.BodySchema{Attributes: attrs, Blocks: schema.Blocks}
}

func (b addedBody) take(schema *hcl.BodySchema, content *hcl.BodyContent) {
	for _, attr := range schema.Attributes {
		if attribute := b.added(attr.Name); attribute != nil && !slices.ContainsFunc(b.taken, func(a hcl.AttributeSchema) bool { return a.Name == attr.Name }) {
			content.Attributes[attr.Name] = attribute
		}
	}
}
