package inherit

import (
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/block"
	"nigari/configs/report"
)

// Call is a module block that holds an inherits block.
type Call struct {
	*block.Inherits
	Name      string
	DeclRange hcl.Range // of the inherits block

	// Repeated is true if the call has count or for_each, and Counted for count.
	Repeated, Counted bool

	// Switched is true if the call has lifecycle.enabled.
	Switched bool

	// Arguments are those that are written in the call, by the base's names.
	Arguments hcl.Attributes

	// Base is set as soon as the called module's files are read, which is
	// before its own static expressions are evaluated. LoadBase, if not nil,
	// makes that happen now.
	Base     *Module
	LoadBase func()

	// yieldsSuper is true if the module has a resource of the type super. There
	// super.name means that resource, and not the default below.
	yieldsSuper bool

	// body is the rest of the module block, without the inherits block.
	body hcl.Body

	// derived holds the wrapper's variable for each of the base's that has been asked
	// for, and derivedDiags the mistakes in its nested block, for Resolve to report.
	derived      map[*Variable]*Variable
	derivedDiags map[*Variable]hcl.Diagnostics

	// inherited holds the variables that Resolve has taken over, by their names in the base.
	inherited map[string]*Variable

	// wrapper is the module that holds the call.
	wrapper *Module

	// namings holds the naming of each variable with previous names, by its Name in the base, and baseNames holds
	// that Name by the base's OtherNames. namingDiags are the mistakes found on the way, for Resolve to report.
	namings     map[string]naming
	baseNames   map[string]string
	namingDiags hcl.Diagnostics
}

// DecodeCall takes the inherits block out of what is left of a module block
// after its meta-arguments and overrides. It returns nil if there is none.
func DecodeCall(name string, body hcl.Body) (*Call, hcl.Diagnostics) {
	inherits, remain, diags := block.Decode(body)
	if inherits == nil {
		return nil, diags
	}
	c := &Call{
		Inherits:     inherits,
		Name:         name,
		DeclRange:    inherits.DeclRange,
		body:         remain,
		inherited:    map[string]*Variable{},
		derived:      map[*Variable]*Variable{},
		derivedDiags: map[*Variable]hcl.Diagnostics{},
	}
	// Native syntax complains of any block here, even one that was taken out.
	c.Arguments, _ = remain.JustAttributes()
	return c, report.Cap(diags)
}

// AddCall makes a decoded call one of the module's.
func (m *Module) AddCall(c *Call) {
	m.Calls, c.wrapper = append(m.Calls, c), m
	for _, b := range m.Blocks {
		if b.Type == "resource" && b.Labels[0] == "super" {
			c.yieldsSuper = true
			c.YieldSuper()
			return
		}
	}
}

// Inherited returns the variable that a resolved wrapper takes over through
// this call under the base's name, or nil.
func (c *Call) Inherited(baseName string) *Variable {
	return c.inherited[baseName]
}

func (c *Call) String() string {
	return "module." + c.Name
}

// Holds reports whether an address leads through this call, and perhaps through
// others, to a resource or call of the given name.
func (c *Call) Holds(address, name string) bool {
	rest, ok := strings.CutPrefix(address, c.String())
	return ok && (strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, "[")) && strings.HasSuffix(rest, "."+name)
}
