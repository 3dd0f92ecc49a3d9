package main

import (
	"context"
	"errors"
	"os"
	"regexp"

	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

func listOfObjects(attributes map[string]tftypes.Type) tftypes.Type {
	return tftypes.List{ElementType: tftypes.Object{AttributeTypes: attributes}}
}

var thingSchema = &proto.Schema{Block: &proto.SchemaBlock{
	Attributes: []*proto.SchemaAttribute{
		{Name: "name", Type: tftypes.String, Required: true},
		{Name: "value", Type: tftypes.String, Optional: true},
		{Name: "tags", Type: tftypes.Map{ElementType: tftypes.String}, Optional: true},
		{Name: "id", Type: tftypes.String, Computed: true},
		{Name: "result", Type: tftypes.String, Computed: true},
		// OpenTofu lets a list of objects be written as blocks, and finds their references in another way.
		{Name: "step", Optional: true, Type: listOfObjects(map[string]tftypes.Type{
			"name": tftypes.String,
			"jar":  listOfObjects(map[string]tftypes.Type{"path": tftypes.String}),
		})},
	},
	BlockTypes: []*proto.SchemaNestedBlock{{
		TypeName: "rule",
		Nesting:  proto.SchemaNestedBlockNestingModeList,
		Block: &proto.SchemaBlock{
			Attributes: []*proto.SchemaAttribute{{Name: "name", Type: tftypes.String, Optional: true}},
			BlockTypes: []*proto.SchemaNestedBlock{{
				TypeName: "target",
				Nesting:  proto.SchemaNestedBlockNestingModeSet,
				Block:    &proto.SchemaBlock{Attributes: []*proto.SchemaAttribute{{Name: "path", Type: tftypes.String, Optional: true}}},
			}},
		},
	}},
}}

func (provider) ValidateResourceConfig(context.Context, *proto.ValidateResourceConfigRequest) (*proto.ValidateResourceConfigResponse, error) {
	return &proto.ValidateResourceConfigResponse{}, nil
}

func (provider) UpgradeResourceState(_ context.Context, req *proto.UpgradeResourceStateRequest) (*proto.UpgradeResourceStateResponse, error) {
	return &proto.UpgradeResourceStateResponse{UpgradedState: &proto.DynamicValue{JSON: req.RawState.JSON}}, nil
}

func (provider) ReadResource(_ context.Context, req *proto.ReadResourceRequest) (*proto.ReadResourceResponse, error) {
	return &proto.ReadResourceResponse{NewState: req.CurrentState}, nil
}

func (provider) PlanResourceChange(_ context.Context, req *proto.PlanResourceChangeRequest) (*proto.PlanResourceChangeResponse, error) {
	before, beforeErr := decode(thingSchema, req.PriorState)
	after, afterErr := decode(thingSchema, req.ProposedNewState)
	response := &proto.PlanResourceChangeResponse{PlannedState: req.ProposedNewState}
	if err := errors.Join(beforeErr, afterErr); err != nil || len(after) == 0 {
		return response, err
	}
	switch {
	case len(before) == 0:
		after["id"], after["result"] = unknown, unknown
	case !after["name"].Equal(before["name"]):
		response.RequiresReplace = []*tftypes.AttributePath{tftypes.NewAttributePath().WithAttributeName("name")}
	case !after["value"].Equal(before["value"]):
		after["result"] = unknown
	}
	var err error
	response.PlannedState, err = after.encode(thingSchema)
	return response, err
}

func (provider) ApplyResourceChange(_ context.Context, req *proto.ApplyResourceChangeRequest) (*proto.ApplyResourceChangeResponse, error) {
	before, beforeErr := decode(thingSchema, req.PriorState)
	after, afterErr := decode(thingSchema, req.PlannedState)
	// The environment decides what fails, so that the same plan can be tried again and succeed.
	failing, patternErr := regexp.Compile(os.Getenv("TEST_PROVIDER_FAIL"))
	if err := errors.Join(beforeErr, afterErr, patternErr); err != nil {
		return nil, err
	}
	change := "update " + after.text("name")
	if len(before) == 0 {
		change = "create " + after.text("name")
	} else if len(after) == 0 {
		change = "destroy " + before.text("name")
	}
	if failing.String() != "" && failing.MatchString(change) {
		return &proto.ApplyResourceChangeResponse{NewState: req.PriorState, Diagnostics: []*proto.Diagnostic{{
			Severity: proto.DiagnosticSeverityError,
			Summary:  "Failed as asked",
			Detail:   "TEST_PROVIDER_FAIL matches: " + change,
		}}}, nil
	}
	if len(after) == 0 {
		return &proto.ApplyResourceChangeResponse{NewState: req.PlannedState}, nil
	}
	after["id"], after["result"] = known("id-"+after.text("name")), known("result-"+after.text("value"))
	state, err := after.encode(thingSchema)
	return &proto.ApplyResourceChangeResponse{NewState: state}, err
}
