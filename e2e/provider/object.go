package main

import (
	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// object holds the attributes of a resource. It is empty for one that does not exist.
type object map[string]tftypes.Value

var unknown = tftypes.NewValue(tftypes.String, tftypes.UnknownValue)

func known(text string) tftypes.Value { return tftypes.NewValue(tftypes.String, text) }

func decode(schema *proto.Schema, wire *proto.DynamicValue) (object, error) {
	value, err := wire.Unmarshal(schema.ValueType())
	if err != nil {
		return nil, err
	}
	var attributes map[string]tftypes.Value
	err = value.As(&attributes)
	return attributes, err
}

func (o object) encode(schema *proto.Schema) (*proto.DynamicValue, error) {
	wire, err := proto.NewDynamicValue(schema.ValueType(), tftypes.NewValue(schema.ValueType(), map[string]tftypes.Value(o)))
	return &wire, err
}

// text returns a string attribute, or "" if it is null or unknown.
func (o object) text(name string) string {
	var text string
	_ = o[name].As(&text) // Only an unknown value fails.
	return text
}
