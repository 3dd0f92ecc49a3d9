package main

import (
	"context"
	"strings"

	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

var functions = map[string]*proto.Function{"shout": {
	Parameters: []*proto.FunctionParameter{{Name: "text", Type: tftypes.String}},
	Return:     &proto.FunctionReturn{Type: tftypes.String},
}}

func (provider) GetFunctions(context.Context, *proto.GetFunctionsRequest) (*proto.GetFunctionsResponse, error) {
	return &proto.GetFunctionsResponse{Functions: functions}, nil
}

func (provider) CallFunction(_ context.Context, req *proto.CallFunctionRequest) (*proto.CallFunctionResponse, error) {
	argument, err := req.Arguments[0].Unmarshal(tftypes.String)
	if err != nil {
		return nil, err
	}
	var text string
	if err := argument.As(&text); err != nil {
		return nil, err
	}
	result, err := proto.NewDynamicValue(tftypes.String, known(strings.ToUpper(text)+"!"))
	return &proto.CallFunctionResponse{Result: &result}, err
}
