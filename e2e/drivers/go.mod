module nigari/e2e/drivers

go 1.26.6

require (
	github.com/google/go-cmp v0.7.0
	github.com/opentofu/tofu-exec v0.0.1
)

require (
	github.com/apparentlymart/go-textseg/v15 v15.0.0 // indirect
	github.com/hashicorp/go-version v1.7.0 // indirect
	github.com/hashicorp/terraform-json v0.22.1 // indirect
	github.com/zclconf/go-cty v1.14.4 // indirect
	golang.org/x/text v0.22.0 // indirect
)
