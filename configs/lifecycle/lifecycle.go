// Package lifecycle finds the resources that a wrapper's resource blocks name.
//
// A label is an address in the base. It may skip the calls that inherit, so that
// a wrapper need not know how many layers lie below it:
//
//	resource "aws_s3_bucket.this" {…}   # finds module.company.aws_s3_bucket.this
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
}

// Resolve sets Found in each of a call's resource blocks, and returns those that name one resource.
func Resolve(call *inherit.Call, base *Module) ([]*block.Resource, hcl.Diagnostics) {
	var resolved []*block.Resource
	var diags hcl.Diagnostics
	taken := map[string]*block.Resource{}
	for _, r := range call.Resources {
		label, found := block.Address(r.Calls, r.Name), base.find(r.Calls, r.Name)
		switch {
		case len(found) == 0:
			diags = diags.Append(report.Error(r.LabelRange, "No such resource in the base", fmt.Sprintf(
				"%s, which is called at %s, has no managed resource %s.%s Correct the address or remove this block.",
				call, report.Place(call.DeclRange), label, base.suggest(label, r.Name))))
		case len(found) > 1:
			diags = diags.Append(report.Error(r.LabelRange, "Ambiguous resource address", fmt.Sprintf(
				"Two bases below %s have %s. Write the whole address: %q or %q.", call, label, block.Address(found[0], r.Name), block.Address(found[1], r.Name))))
		case taken[block.Address(found[0], r.Name)] != nil:
			diags = diags.Append(report.Error(r.DeclRange, "Duplicate nested block", fmt.Sprintf(
				"The block at %s names the same resource. Combine the two blocks.", report.Place(taken[block.Address(found[0], r.Name)].DeclRange))))
		default:
			r.Found, resolved = found[0], append(resolved, r)
			taken[block.Address(r.Found, r.Name)] = r
		}
	}
	return resolved, diags
}

// find returns the calls that lead to a resource. One that is right where the address
// says wins over those of the bases below.
func (m *Module) find(calls []string, name string) [][]string {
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

// suggest offers a label that is spelt alike, or else one of the same resource or type in another module.
func (m *Module) suggest(label, name string) string {
	labels := m.labels(nil)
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
