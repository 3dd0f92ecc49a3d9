package e2e

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
)

// plainConfig is a generated configuration with no flags: a root module, and two levels below it.
type plainConfig struct {
	modules []*plainModule // Each calls only those before it. The root is last.
	inputs  map[string]string
	serial  int // makes names unique
}

// plainModule is one folder. All have the same names for their variables and
// outputs, so that any can call any other, but not the same settings or values.
type plainModule struct {
	dir     string
	objects []*plainObject // Each reads only those before it, so there is no cycle.
	blocks  []source       // all the rest
}

// plainObject is a resource, a data source or a module call.
type plainObject struct {
	kind       string // what its address starts with
	name       string
	called     *plainModule
	repetition repetition
	keys       string // a list that decides which instances there are
	arguments  []source
	lifecycle  []source
	removed    bool
}

const (
	thingKind  = "test_thing"
	lookupKind = "data.test_lookup"
	moduleKind = "module"
)

type repetition int

const (
	single repetition = iota
	counted
	keyed
	enabled
)

// source is HCL that is written anew for each step, so that a reference follows
// an object that is renamed, repeated in another way or removed.
type source func() string

func fixed(text string) source { return func() string { return text } }

func sourcef(format string, parts ...source) source {
	return func() string {
		var texts []any
		for _, part := range parts {
			texts = append(texts, part())
		}
		return fmt.Sprintf(format, texts...)
	}
}

func lines(sources []source) string {
	var text strings.Builder
	for _, s := range sources {
		if line := s(); line != "" {
			text.WriteString(line + "\n")
		}
	}
	return text.String()
}

func formatted(text string) string { return string(hclwrite.Format([]byte(text))) }

func (o *plainObject) address() string { return o.kind + "." + o.name }

// firstKey is the key of an instance that is likely to exist.
func (r repetition) firstKey() string {
	return map[repetition]string{counted: "[0]", keyed: `["a"]`}[r]
}

// ownKey tells the instances of an object apart, inside its block.
func (o *plainObject) ownKey() string {
	return [...]string{single: `"a"`, counted: "tostring(count.index)", keyed: "each.key", enabled: `"a"`}[o.repetition]
}

func (o *plainObject) block() string {
	if o.removed {
		return ""
	}
	head := map[string]string{thingKind: `resource "test_thing"`, lookupKind: `data "test_lookup"`, moduleKind: "module"}[o.kind]
	body, lifecycle := lines(o.arguments), lines(o.lifecycle)
	switch o.repetition {
	case counted:
		body = "count = length(" + o.keys + ")\n" + body
	case keyed:
		body = "for_each = toset(" + o.keys + ")\n" + body
	case enabled:
		lifecycle += "enabled = contains(" + o.keys + `, "b")` + "\n"
	}
	if lifecycle != "" {
		body += "lifecycle {\n" + lifecycle + "}\n"
	}
	return fmt.Sprintf("%s %q {\n%s}\n", head, o.name, body)
}

// present returns the module's objects that are not removed, of some kinds.
func (m *plainModule) present(kinds ...string) []*plainObject {
	return slices.DeleteFunc(slices.Clone(m.objects), func(o *plainObject) bool { return o.removed || !slices.Contains(kinds, o.kind) })
}

func (c *plainConfig) root() *plainModule { return c.modules[len(c.modules)-1] }

func (c *plainConfig) files() map[string]string {
	files := map[string]string{}
	for _, m := range c.modules {
		text := fmt.Sprintf("terraform {\nrequired_providers {\ntest = { source = %q }\n}\n}\n", providerSource)
		for _, o := range m.objects {
			text += o.block()
		}
		files[m.dir+"main.tf"] = formatted(text + lines(m.blocks))
	}
	for name, value := range c.inputs {
		files[name+".auto.tfvars"] = name + " = " + value + "\n"
	}
	return files
}

// calls changes whenever the modules have to be installed again.
func (c *plainConfig) calls() string {
	var names string
	for _, m := range c.modules {
		for _, call := range m.present(moduleKind) {
			names += call.name + " "
		}
	}
	return names
}
