// Package lifecycle finds the resources that a wrapper's resource blocks name, and
// works out what each of those ignores in the end.
//
// A label is an address in the base. It may skip the calls that inherit, so that
// a wrapper need not know how many layers lie below it:
//
//	resource "aws_s3_bucket.this" {…}   # finds module.company.aws_s3_bucket.this
//	resource "*aws_db_instance.*" {…}   # finds each of that type, in any module below
package lifecycle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/block"
	"nigari/configs/inherit"
	"nigari/configs/report"
	"nigari/internal/sorted"
	"nigari/internal/suggest"
)

// Module is a base, or a module below it.
type Module struct {
	Resources []string           // the managed ones, as TYPE.NAME
	Children  map[string]*Module // by the name of the call
	Inherited bool               // its call has an inherits block

	// Ignored holds each resource's ignore_changes, with what the layers below have done to it.
	Ignored map[string]block.Ignored
}

// Resolve sets Matches and Found in each of a call's resource blocks, and returns those that name a resource.
func Resolve(call *inherit.Call, base *Module) ([]*block.Resource, hcl.Diagnostics) {
	var resolved []*block.Resource
	var diags hcl.Diagnostics
	taken := map[string]*block.Resource{}
	for _, r := range call.Resources {
		var problem *hcl.Diagnostic
		if r.IsPattern() {
			problem = base.resolvePattern(call, r)
		} else {
			problem = base.resolveAddress(call, r, taken)
		}
		if problem != nil {
			diags = diags.Append(problem)
			continue
		}
		if resolved = append(resolved, r); r.IsEmpty {
			diags = diags.Append(report.Warning(r.DeclRange, "Empty resource block has no effect", fmt.Sprintf(
				"This block adds nothing to %s. To make sure that there is an instance, write required = true. "+
					"Otherwise add a setting or a postcondition, or remove the block.", r.Label())))
		}
	}
	return resolved, diags.Extend(base.resolveIgnored(resolved))
}

// resolveAddress finds the one resource that a label names. taken holds the blocks that have named one so far, by its address.
func (m *Module) resolveAddress(call *inherit.Call, r *block.Resource, taken map[string]*block.Resource) *hcl.Diagnostic {
	label, found := r.Label(), m.Find(r.Calls, r.Name)
	if len(found) == 0 {
		hint := m.Suggest(r.Calls, r.Name)
		if len(r.Calls) > 0 && r.Calls[0] == call.Name {
			if rest := r.Calls[1:]; len(m.Find(rest, r.Name)) > 0 {
				hint = withoutOwnCall(call, block.Address(rest, r.Name))
			} else if m.Children[call.Name] == nil {
				hint = withoutOwnCall(call, "") + m.Suggest(rest, r.Name)
			}
		}
		return report.Error(r.LabelRange, "No such resource in the base", fmt.Sprintf(
			"%s, which is called at %s, has no managed resource %s.%s Correct the address or remove this block.",
			call, report.Place(call.DeclRange), label, hint))
	}
	address := block.Address(found[0], r.Name)
	switch {
	case len(found) > 1:
		return report.Error(r.LabelRange, "Ambiguous resource address", fmt.Sprintf(
			"Two bases below %s have %s. Write the whole address: %q or %q.", call, label, address, block.Address(found[1], r.Name)))
	case taken[address] != nil:
		return report.Error(r.DeclRange, "Duplicate nested block", fmt.Sprintf(
			"The block at %s names the same resource. Combine the two blocks.", report.Place(taken[address].DeclRange)))
	}
	r.Found, r.Matches, taken[address] = found[0], []block.Match{{Calls: found[0], Name: r.Name}}, r
	return nil
}

// withoutOwnCall returns the sentences for a label that starts with the call that it is written in.
// rest is the remainder of the label if that names a resource, and else "".
func withoutOwnCall(call *inherit.Call, rest string) string {
	sentence := fmt.Sprintf(" A label starts inside the base, so it leaves out %s.", call)
	if rest == "" {
		return sentence
	}
	return fmt.Sprintf("%s Did you mean %q?", sentence, rest)
}

// Find returns the calls that lead to a resource. One that is right where the address
// says wins over those of the bases below.
func (m *Module) Find(calls []string, name string) [][]string {
	// Without this the search would double at each layer whose call has a name in the label.
	type place struct {
		*Module
		left int
	}
	known := map[place][][]string{}
	var search func(m *Module, calls []string) [][]string
	through := func(m *Module, call string, rest []string) (paths [][]string) {
		for _, path := range search(m.Children[call], rest) {
			paths = append(paths, slices.Concat([]string{call}, path))
		}
		return paths
	}
	search = func(m *Module, calls []string) [][]string {
		paths, done := known[place{m, len(calls)}]
		switch {
		case m == nil || done:
			return paths
		case len(calls) == 0 && slices.Contains(m.Resources, name):
			return [][]string{{}}
		case len(calls) > 0:
			paths = through(m, calls[0], calls[1:])
		}
		if len(paths) == 0 {
			for _, call := range sorted.Keys(m.Children) {
				if m.Children[call].Inherited {
					paths = append(paths, through(m, call, calls)...)
				}
			}
		}
		known[place{m, len(calls)}] = paths
		return paths
	}
	return search(m, calls)
}

// Suggest returns a sentence, or "", that offers a label that is spelt alike, or else one of the same
// resource or type in another module.
func (m *Module) Suggest(calls []string, name string) string {
	label, labels := block.Address(calls, name), m.labels(nil)
	if sentence := suggest.Sentence(label, labels); sentence != "" {
		return sentence
	}
	kind, _, _ := strings.Cut(name, ".")
	for _, part := range []string{"." + name + ".", "." + kind + "."} {
		if i := slices.IndexFunc(labels, func(other string) bool { return strings.Contains("."+other+".", part) }); i >= 0 {
			return fmt.Sprintf(" Did you mean %q?", labels[i])
		}
	}
	return ""
}

// labels lists the shortest label of each resource.
func (m *Module) labels(calls []string) []string {
	var labels []string
	for _, name := range slices.Sorted(slices.Values(m.Resources)) {
		labels = append(labels, block.Address(calls, name))
	}
	for _, call := range sorted.Keys(m.Children) {
		if child := m.Children[call]; child.Inherited {
			labels = append(labels, child.labels(calls)...)
		} else {
			labels = append(labels, child.labels(slices.Concat(calls, []string{call}))...)
		}
	}
	return labels
}
