// Command provider is the tests' provider, registry.test/acme/test. Its objects
// exist in state alone, and all that it computes follows from its input, so two
// runs give the same state. docs/testing.md lists its schema.
//
// It is a module of its own, so that its libraries cannot move a version in the binary.
package main

import (
	"context"
	"log"

	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
)

func main() {
	if err := tf6server.Serve("registry.test/acme/test", func() proto.ProviderServer { return provider{} }); err != nil {
		log.Fatal(err)
	}
}

// provider embeds a nil server for the calls that its schema gives no cause for.
type provider struct{ proto.ProviderServer }

func (provider) ValidateProviderConfig(_ context.Context, req *proto.ValidateProviderConfigRequest) (*proto.ValidateProviderConfigResponse, error) {
	return &proto.ValidateProviderConfigResponse{PreparedConfig: req.Config}, nil
}

func (provider) ConfigureProvider(context.Context, *proto.ConfigureProviderRequest) (*proto.ConfigureProviderResponse, error) {
	return &proto.ConfigureProviderResponse{}, nil
}

func (provider) StopProvider(context.Context, *proto.StopProviderRequest) (*proto.StopProviderResponse, error) {
	return &proto.StopProviderResponse{}, nil
}
