// Package configs keeps the names under which release 0.1.0 exported what now
// has a package for each job:
//
//	block     decodes an inherits block
//	inherit   resolves which names a wrapper takes over
//	steps     works out a variable's value, layer by layer
//	secrets   keeps secret values out of diagnostics
//	moves     adopts objects, and warns where it cannot
//	report    builds diagnostics
//	tree      is the configuration as commands read it
//	describe  is "tofu interface"
//
// New code imports those.
package configs

import (
	"github.com/hashicorp/hcl/v2"

	"nigari/configs/block"
	"nigari/configs/inherit"
	"nigari/configs/moves"
	"nigari/configs/report"
	"nigari/configs/secrets"
	"nigari/configs/steps"
)

// Each type is documented in its package.
type (
	Default    = block.Default
	Refinement = block.Refinement

	Call      = inherit.Call
	Forward   = inherit.Forward
	Link      = inherit.Link
	Module    = inherit.Module
	Output    = inherit.Output
	Transform = inherit.Transform
	Variable  = inherit.Variable
	Withheld  = inherit.Withheld

	Input  = steps.Input
	Marks  = steps.Marks
	Origin = steps.Origin
	Scope  = steps.Scope

	HiddenSource = secrets.HiddenSource

	Hop  = moves.Hop
	Site = moves.Site
)

// RefuseBlock is [block.Refuse].
func RefuseBlock(body hcl.Body) hcl.Diagnostics { return block.Refuse(body) }

// RefuseArgument is [block.RefuseArgument].
func RefuseArgument(body hcl.Body, enabled bool) hcl.Diagnostics {
	return block.RefuseArgument(body, enabled)
}

// DecodeCall is [inherit.DecodeCall].
func DecodeCall(name string, body hcl.Body) (*Call, hcl.Diagnostics) {
	return inherit.DecodeCall(name, body)
}

// CopiedOutput is [inherit.CopiedOutput].
func CopiedOutput(expr hcl.Expression) (call, name string, ok bool) {
	return inherit.CopiedOutput(expr)
}

// Cycle is [inherit.Cycle].
func Cycle(links []Link) *hcl.Diagnostic { return inherit.Cycle(links) }

// ExplainOverrides is [inherit.ExplainOverrides].
func ExplainOverrides(diags hcl.Diagnostics) { inherit.ExplainOverrides(diags) }

// TooEarly is [inherit.TooEarly].
func TooEarly(name string, reader string, subject hcl.Range) *hcl.Diagnostic {
	return inherit.TooEarly(name, reader, subject)
}

// Homes is [moves.Homes].
func Homes(root Site, path []string, named func([]Hop) bool) [][]Hop {
	return moves.Homes(root, path, named)
}

// Adopts is [moves.Adopts].
func Adopts(home []Hop) bool { return moves.Adopts(home) }

// AmbiguousHome is [moves.AmbiguousHome].
func AmbiguousHome(object, resource string, a, b []Hop) *hcl.Diagnostic {
	return moves.AmbiguousHome(object, resource, a, b)
}

// Place names the file and line at which a range starts.
func Place(rng hcl.Range) string { return report.Place(rng) }
