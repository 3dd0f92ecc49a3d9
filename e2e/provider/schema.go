package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// schemaIs reports whether TEST_PROVIDER_SCHEMA has a word. The words are for the tests of the provider cache.
func schemaIs(word string) bool {
	return slices.Contains(strings.Split(os.Getenv("TEST_PROVIDER_SCHEMA"), ","), word)
}

func (provider) GetProviderSchema(context.Context, *proto.GetProviderSchemaRequest) (*proto.GetProviderSchemaResponse, error) {
	response := &proto.GetProviderSchemaResponse{
		ServerCapabilities: &proto.ServerCapabilities{GetProviderSchemaOptional: !schemaIs("mandatory")},
		Provider:           &proto.Schema{Block: &proto.SchemaBlock{}},
		ResourceSchemas:    map[string]*proto.Schema{"test_thing": thingSchema},
		DataSourceSchemas:  map[string]*proto.Schema{"test_lookup": lookupSchema},
		Functions:          functions,
	}
	if schemaIs("large") {
		for i := range 200 {
			response.ResourceSchemas[fmt.Sprint("test_thing_", i)] = thingSchema
		}
	}
	if schemaIs("warning") {
		response.Diagnostics = []*proto.Diagnostic{{Severity: proto.DiagnosticSeverityWarning, Summary: "Warned as asked"}}
	}
	if schemaIs("invalid") {
		response.ResourceSchemas["test_invalid"] = &proto.Schema{Version: -1, Block: &proto.SchemaBlock{}}
	}
	if schemaIs("noted") {
		return response, os.WriteFile("schema-was-asked", nil, 0o644)
	}
	return response, nil
}

func (provider) GetResourceIdentitySchemas(
	context.Context, *proto.GetResourceIdentitySchemasRequest,
) (*proto.GetResourceIdentitySchemasResponse, error) {
	if schemaIs("failing-identities") {
		return nil, errors.New("failed as asked")
	}
	response := &proto.GetResourceIdentitySchemasResponse{}
	if schemaIs("large") {
		response.IdentitySchemas = map[string]*proto.ResourceIdentitySchema{"test_thing_0": {
			Version:            3,
			IdentityAttributes: []*proto.ResourceIdentitySchemaAttribute{{Name: "name", Type: tftypes.String, RequiredForImport: true}},
		}}
	}
	return response, nil
}
