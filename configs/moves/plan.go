package moves

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// Module is a module of the configuration, with the call that leads to it.
type Module struct {
	Dir      string
	Children map[string]*Module // by the name of the call

	// Local is true if local paths alone lead from the root to the module, so that the user can edit it.
	Local bool

	// Resources holds where each managed resource is declared, by TYPE.NAME.
	Resources map[string]hcl.Range

	// MovedTo lists the "to" address of each of the module's moved blocks.
	MovedTo []string

	// Withheld is the result of [Withheld] for the module.
	Withheld []Block

	// The rest is about the call.
	CallRange    hcl.Range
	Inherited    bool // it has an inherits block
	Keys         KeyKind
	ConstantKeys bool // its for_each refers to nothing, so all callers get the same keys
}

// KeyKind is the kind of key that the instances of a call have.
type KeyKind int

// A call has no keys, those of count, or those of for_each.
const (
	NoKeys KeyKind = iota
	IntKeys
	StringKeys
)

func (m *Module) isWrapper() bool {
	for _, child := range m.Children {
		if child.Inherited {
			return true
		}
	}
	return false
}

// at returns the module that a path leads to, whatever its keys, or nil.
func (m *Module) at(path Path) *Module {
	for _, step := range path {
		if m = m.Children[step.Name]; m == nil {
			break
		}
	}
	return m
}

// Step is one module instance in an address. Key is as written there: [0], ["a"] or empty.
type Step struct {
	Name, Key string
}

func (s Step) keyKind() KeyKind {
	switch {
	case s.Key == "":
		return NoKeys
	case strings.HasPrefix(s.Key, `["`):
		return StringKeys
	}
	return IntKeys
}

// Path is the address of a module instance.
type Path []Step

func (p Path) String() string {
	return p.with("")
}

// with returns the address of a resource in the module, or of the module for "".
func (p Path) with(resource string) string {
	var parts []string
	for _, step := range p {
		parts = append(parts, "module."+step.Name+step.Key)
	}
	if resource != "" {
		parts = append(parts, resource)
	}
	return strings.Join(parts, ".")
}

func (p Path) within(outer Path) bool {
	return len(p) >= len(outer) && slices.Equal(p[:len(outer)], outer)
}

// keys returns the for_each keys in the path.
func (p Path) keys() []string {
	var keys []string
	for _, step := range p {
		if step.keyKind() == StringKeys {
			keys = append(keys, step.Key)
		}
	}
	return keys
}

// markWithAncestors adds a module instance to a set, with all those around it but the root.
func markWithAncestors(set map[string]bool, path Path) {
	for n := range path {
		set[path[:n+1].String()] = true
	}
}

func sharedPrefix(a, b Path) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// Action is what a plan does to an object.
type Action int

// Keep is for an object that the plan leaves as it is, or forgets.
const (
	Keep Action = iota
	Update
	Replace
	Create
	Destroy
)

// Change is the plan for one instance of a managed resource.
type Change struct {
	Module   Path
	Resource string // TYPE.NAME
	Key      string
	Action   Action

	// Before is the module that state has the object in, before any move.
	Before Path
}

func (c *Change) String() string {
	return c.Module.with(c.Resource + c.Key)
}

// identity is what stays of an object's address when layers change. A resource
// that gains or loses count keeps its first instance.
func (c *Change) identity() string {
	return c.Resource + strings.TrimPrefix(c.Key, "[0]")
}
