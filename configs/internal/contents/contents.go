// Package contents is the part of "tofu interface -diff" that looks behind the
// variables and outputs. A [Reader] makes a [Record] of what a module and all below
// it would plan, and [Compare] finds what a release does to a caller's objects:
//
//	before  module.rds.aws_db_instance.this
//	after   module.postgres.aws_db_instance.this
//
//	destroy: module.rds has a new address (1 resource): module.postgres
//	  moved { from = module.rds, to = module.postgres }
//
// A Record is stored in the interface's JSON, so it holds no expression that it can
// do without. It holds fingerprints, which ignore layout and comments and leave
// out secrets.
package contents

import (
	"regexp"
	"strings"
)

// Record is what a module and all below it would plan. Its JSON is part of format 1.2.
type Record struct {
	// Modules is keyed by address, such as module.a.module.b. The top module has the key "".
	Modules map[string]*Module `json:"modules,omitempty"`

	// Providers and Engines hold the version constraints of all modules together.
	Providers map[string]string `json:"providers,omitempty"`
	Engines   map[string]string `json:"engines,omitempty"`
}

// Module is one module, as one call loads it.
type Module struct {
	// Source, Version and Instances are those of the call that leads here.
	Source    string    `json:"source,omitempty"`
	Version   string    `json:"version,omitempty"`
	Instances Instances `json:"instances,omitzero"`

	// Resources are the managed resources, by TYPE.NAME.
	Resources map[string]Instances `json:"resources,omitempty"`

	// Fingerprints has one for each part of the module. A part is a block, such as
	// aws_vpc.this or output.id, a local, or an argument of a call, such as module.a.name.
	Fingerprints map[string]fingerprint `json:"fingerprints,omitempty"`

	// Fixed lists the arguments of its calls that read no variable, as module.CALL.NAME.
	Fixed []string `json:"fixed,omitempty"`

	Guards []Guard `json:"guards,omitempty"`

	// CRLF counts the heredocs and files of each part that have such line endings, which fingerprints ignore.
	CRLF map[string]int `json:"crlf,omitempty"`
}

// Instances says which instances a resource or call has. The zero value stands for
// a block with one instance and no key.
type Instances struct {
	By     string `json:"by,omitempty"` // count, for_each or enabled
	Source string `json:"source,omitempty"`

	// Fingerprint covers whatever decides the keys.
	Fingerprint string `json:"fingerprint,omitempty"`

	// Keys are as in an address: [0], ["a"], or empty for enabled. They are those that a
	// caller gets who sets only the required variables, and nil if those are not known.
	Keys []string `json:"keys,omitzero"`

	// Constant is true if every caller gets those keys.
	Constant bool `json:"constant,omitempty"`

	// AtMostOne is true of a count that cannot be more than 1.
	AtMostOne bool `json:"at_most_one,omitempty"`

	// Inputs are the top module's variables that have a part in the keys, unless those are constant.
	Inputs []string `json:"inputs,omitempty"`

	// Arguments is a fingerprint of a count or enabled that is not constant, with the arguments that lead to it.
	Arguments string `json:"arguments,omitempty"`

	// decider is nil in a record that was read from a file, and for constant keys.
	decider *decider
}

// The arguments that decide a block's instances.
const (
	byCount   = "count"
	byForEach = "for_each"
	byEnabled = "enabled"
)

// Guard is something that refuses a value, protects an object or hides a secret.
type Guard struct {
	Of string `json:"of"` // the part that has it

	// Kind is rule, precondition, postcondition, assert, prevent_destroy, sensitive, ephemeral,
	// "nullable = false", "destroy = false" or required.
	Kind        string `json:"kind"`
	Source      string `json:"source,omitempty"`
	Fingerprint string `json:"fingerprint,omitempty"`

	// Arguments and Defaults are fingerprints of what gives values to the variables that a postcondition or
	// prevent_destroy reads. Defaults covers what a caller gets who leaves a variable out, and Arguments all else.
	Arguments string `json:"arguments,omitempty"`
	Defaults  string `json:"defaults,omitempty"`

	// Protects is what is known of the result of a prevent_destroy.
	Protects protection `json:"protects,omitempty"`
}

// Part names a part of a module, such as var.tags in module.a.
type Part struct {
	Module, Name string
}

var moduleAddress = regexp.MustCompile(`^(module\.[^.]+(\.module\.[^.]+)*)?$`)

// Valid reports whether a record that was read from a file has well-formed addresses, and each module's caller.
func (r *Record) Valid() bool {
	for address, m := range r.Modules {
		if caller, _ := splitCall(address); m == nil || r.Modules[caller] == nil || !moduleAddress.MatchString(address) {
			return false
		}
		for name := range m.Resources {
			if strings.Count(name, ".") != 1 || strings.HasPrefix(name, "module.") {
				return false
			}
		}
	}
	return r.Modules == nil || len(r.Modules) > 0
}

// join returns the address of a resource or call in a module.
func join(module, name string) string {
	if module == "" {
		return name
	}
	return module + "." + name
}

// splitCall takes the last call off a module's address: module.a.module.b gives module.a and module.b.
func splitCall(address string) (caller, call string) {
	name := max(strings.LastIndexByte(address, '.'), 0)
	end := strings.LastIndexByte(address[:name], '.')
	return address[:max(end, 0)], address[end+1:]
}

// ResourceAddresses returns the address of each managed resource, in no order.
func (r *Record) ResourceAddresses() []string {
	var all []string
	for address, m := range r.Modules {
		for name := range m.Resources {
			all = append(all, join(address, name))
		}
	}
	return all
}
