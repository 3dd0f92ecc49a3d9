package main

import (
	"context"

	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

var lookupSchema = &proto.Schema{Block: &proto.SchemaBlock{Attributes: []*proto.SchemaAttribute{
	{Name: "key", Type: tftypes.String, Required: true},
	{Name: "result", Type: tftypes.String, Computed: true},
}}}

func (provider) ValidateDataResourceConfig(context.Context, *proto.ValidateDataResourceConfigRequest) (*proto.ValidateDataResourceConfigResponse, error) {
	return &proto.ValidateDataResourceConfigResponse{}, nil
}

func (provider) ReadDataSource(_ context.Context, req *proto.ReadDataSourceRequest) (*proto.ReadDataSourceResponse, error) {
	lookup, err := decode(lookupSchema, req.Config)
	if err != nil {
		return nil, err
	}
	lookup["result"] = known("found-" + lookup.text("key"))
	state, err := lookup.encode(lookupSchema)
	return &proto.ReadDataSourceResponse{State: state}, err
}
