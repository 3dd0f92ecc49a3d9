package steps

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// Marks gives access to the marks on values, which are internal to OpenTofu.
type Marks interface {
	MarkSensitive(cty.Value) cty.Value
	HasSensitive(cty.Value) bool
	HasEphemeral(cty.Value) bool
	DropDeprecated(cty.Value) cty.Value
}

// Scope is the instance of a wrapper in which a variable gets its value.
type Scope interface {
	Marks

	// Eval evaluates an expression of the wrapper.
	Eval(hcl.Expression) (cty.Value, hcl.Diagnostics)
}

// NestedScope is a Scope that can also evaluate in the modules that its wrapper
// calls, which super needs.
type NestedScope interface {
	Scope

	// Below returns the one instance of a call, or nil if the call is disabled.
	Below(call string) Scope
}
