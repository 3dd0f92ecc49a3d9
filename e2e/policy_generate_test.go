package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// policyChain is a root module that calls a chain of wrappers, whose resource blocks name the resources of one base.
type policyChain struct {
	layers    []policyLayer // from the outermost inwards
	resources []policyResource
}

type policyLayer struct {
	flipsEnv bool // it hands down "dev" for "prod", and the reverse, so that the layers' var.env differ
	limit    int  // its local.limit
	blocks   []policyBlock
}

type policyBlock struct {
	label          string
	ignore, track  []string // attributes of input
	postcondition  bool     // size may not pass the layer's limit where its env is "prod"
	required, keep bool
	protect        string // "", "true", or "prod" for only there
}

// policyResource is a terraform_data in the base, or in one of its calls: "one" is single, and "many" has count.
type policyResource struct {
	call, name string
	repetition string // "", "count", "for_each" or "enabled", which var.off can set to nothing
	ignore     []string
}

func (r policyResource) address() string {
	if r.call == "" {
		return "terraform_data." + r.name
	}
	return "module." + r.call + ".terraform_data." + r.name
}

// policyValues are the root module's variables.
type policyValues struct {
	env       string
	size, tag int
	many      int
	off       []string // the names of the resources that have no instance, if they can have none
}

func (v policyValues) arguments() []string {
	return []string{
		"-var=env=" + v.env, fmt.Sprint("-var=size=", v.size), fmt.Sprint("-var=tag=", v.tag), fmt.Sprint("-var=many=", v.many),
		"-var=off=" + strings.Join(v.off, ","),
	}
}

var policyAttributes = []string{"size", "tag"}

func someOf[T any](g generator, n int, all []T) []T {
	return slices.DeleteFunc(slices.Clone(all), func(T) bool { return !g.oneIn(n) })
}

// policyChain makes one whose blocks are valid. A portable one has nothing that Terraform lacks.
func (g generator) policyChain(layers int, portable bool) *policyChain {
	c := &policyChain{layers: make([]policyLayer, layers)}
	repetitions := []string{"", "count", "count", "for_each", "enabled"}
	if portable {
		repetitions = repetitions[:4]
	}
	for i, call := range []string{"", "", "", "one", "one", "many", "many"} {
		c.resources = append(c.resources, policyResource{
			call, fmt.Sprint(g.pick("disk", "net"), i), oneOf(g, repetitions), someOf(g, 2, policyAttributes),
		})
	}
	for i := layers - 1; i >= 0; i-- { // What a layer can track depends on those below it.
		l := &c.layers[i]
		l.flipsEnv, l.limit = g.oneIn(2), 2+g.IntN(3)
		labels := map[string]bool{}
		for range 3 {
			r := oneOf(g, c.resources)
			written := strings.Repeat("module.base.", g.IntN(layers-i))
			alike := written + strings.TrimRight(r.address(), "0123456789") + "*"
			labels[g.pick(r.address(), r.address(), alike, "*"+r.name[:3]+"*", "*."+r.name)] = true
		}
		attribute := oneOf(g, policyAttributes) // A layer cannot track what it ignores.
		for _, label := range slices.Sorted(maps.Keys(labels)) {
			b := policyBlock{label: label, postcondition: g.oneIn(3), required: g.oneIn(3), keep: !portable && g.oneIn(6)}
			if g.oneIn(4) {
				b.protect = map[bool]string{true: "true", false: "prod"}[portable || g.oneIn(4)]
			}
			for _, name := range policyAttributes {
				isIgnored := func(r policyResource) bool { return c.ignored(i+1, r)[name] }
				if name == attribute && g.oneIn(3) {
					b.ignore = []string{name}
				} else if name != attribute && slices.ContainsFunc(c.matches(i, b), isIgnored) && !g.oneIn(3) {
					b.track = []string{name}
				}
			}
			l.blocks = append(l.blocks, b)
		}
	}
	return c
}

func (g generator) policyValues(c *policyChain) policyValues {
	v := policyValues{env: g.pick("dev", "prod"), size: 1 + g.IntN(5), tag: g.IntN(2), many: oneOf(g, []int{0, 1, 2, 2, 2})}
	for _, r := range someOf(g, 2+g.IntN(5), c.resources) {
		v.off = append(v.off, r.name)
	}
	return v
}

func inputEntries(argument string, attributes []string) string {
	if len(attributes) == 0 {
		return ""
	}
	return argument + " = [input." + strings.Join(attributes, ", input.") + "]\n"
}

func (c *policyChain) files() map[string]string {
	const variables = "variable \"env\" { type = string }\nvariable \"size\" { type = number }\nvariable \"tag\" { type = number }\n" +
		"variable \"many\" { type = number }\nvariable \"off\" { type = string }\n"
	call := func(name, source, more string) string {
		return fmt.Sprintf("module %q {\nsource = %q\n%senv = var.env\nsize = var.size\ntag = var.tag\nmany = var.many\noff = var.off\n}\n",
			name, source, more)
	}
	files := map[string]string{
		"main.tf":     variables + call("base", "./0", ""),
		"one/main.tf": variables, "many/main.tf": variables,
		"base/main.tf": variables + call("one", "../one", "") + call("many", "../many", "count = var.many\n"),
	}
	for _, r := range c.resources {
		on := fmt.Sprintf(`!contains(split(",", var.off), %q)`, r.name)
		outer := map[string]string{"count": "count = " + on + " ? 1 : 0\n", "for_each": "for_each = toset(" + on + " ? [\"k\"] : [])\n"}
		inner := map[string]string{"enabled": "enabled = " + on + "\n"}
		name := map[bool]string{true: "base", false: r.call}[r.call == ""] + "/main.tf"
		files[name] += fmt.Sprintf("resource \"terraform_data\" %q {\n%sinput = { size = var.size, tag = var.tag }\nlifecycle {\n%s%s}\n}\n",
			r.name, outer[r.repetition], inner[r.repetition], inputEntries("ignore_changes", r.ignore))
	}
	for i, l := range c.layers {
		source, body := fmt.Sprint("../", i+1), ""
		if i == len(c.layers)-1 {
			source = "../base"
		}
		if l.flipsEnv {
			body = "env = var.env == \"prod\" ? \"dev\" : \"prod\"\n"
		}
		body += "inherits {\n"
		for j, b := range l.blocks {
			body += b.text(fmt.Sprintf("Policy %d.%d.", i, j))
		}
		files[fmt.Sprint(i, "/main.tf")] = fmt.Sprintf(
			"terraform { experiments = [module_inherits] }\nlocals { limit = %d }\nmodule \"base\" {\nsource = %q\n%s}\n}\n", l.limit, source, body)
	}
	for name, text := range files {
		files[name] = formatted(text)
	}
	return files
}

func (b policyBlock) text(message string) string {
	body := inputEntries("ignore_changes", b.ignore) + inputEntries("track_changes", b.track) +
		map[string]string{"true": "prevent_destroy = true\n", "prod": "prevent_destroy = var.env == \"prod\"\n"}[b.protect]
	if b.keep {
		body += "destroy = false\n"
	}
	if b.required {
		body += "required = true\n"
	}
	if b.postcondition {
		body += fmt.Sprintf(
			"postcondition {\ncondition = self.input.size <= local.limit || var.env != \"prod\"\nerror_message = %q\n}\n", message)
	}
	return fmt.Sprintf("resource %q {\n%s}\n", b.label, body)
}
