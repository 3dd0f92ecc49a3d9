// Package moves keeps a change of wrappers from destroying what they hold.
//
// A layer is a module call between the root and an object. Each adds a step to the
// address of every object below it:
//
//	module.app.aws_s3_bucket.this                # a direct call
//	module.app.module.base.aws_s3_bucket.this    # through a wrapper
//
// Where a layer was added, [Homes] finds the new address, and the object is
// adopted: it moves there without a moved block. Any other change of layers gives a
// plan that destroys the object and creates its like. [Advise] finds such pairs in
// the finished plan, and warns with the blocks that keep them:
//
//	moved {
//	  from = module.app.module.base
//	  to   = module.app
//	}
package moves

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/inherit"
	"nigari/configs/report"
)

// Site is a module of the configuration, as a possible home for one object in
// state. Sites are compared with ==.
type Site interface {
	// Child returns the module that a call leads to, or nil.
	Child(call string) Site

	// Calls returns the calls that have an inherits block.
	Calls() []*inherit.Call

	// Declares reports whether the module has a block for the object's resource.
	Declares() bool
}

// Hop is a step from a module into one that it calls.
type Hop struct {
	Name string

	// Into is set on a step that adoption adds, and nil on one that the
	// object's address already has.
	Into *inherit.Call
}

// Homes returns the module paths at which the configuration expects an object
// that state holds at path. named reports whether a moved or removed block
// would act on the object at a given path, which is then as good as declared.
//
// An object has one home without an added step if it stays where it is, and
// more than one if two bases declare it.
func Homes(root Site, path []string, named func([]Hop) bool) [][]Hop {
	hops := make([]Hop, len(path))
	for i, name := range path {
		hops[i].Name = name
	}
	s := search{named: named, deadEnds: map[visit]bool{}}
	return s.homes(root, nil, hops)
}

type search struct {
	named func([]Hop) bool

	// deadEnds are the visits that found no home. Remembering them keeps the search
	// from doubling at each layer of a chain whose calls all have the same name.
	deadEnds map[visit]bool
}

// visit is a module, reached with some steps of the old address still to take.
type visit struct {
	site      Site
	stepsLeft int
}

// homes goes on from a site, to which the steps in taken have led. It prefers the
// next step of the old address, and else tries each call that inherits.
func (s search) homes(site Site, taken, left []Hop) [][]Hop {
	if site == nil || s.deadEnds[visit{site, len(left)}] {
		return nil
	}
	if here := slices.Concat(taken, left); s.named(here) || (len(left) == 0 && site.Declares()) {
		return [][]Hop{here}
	}
	if len(left) > 0 {
		if found := s.homes(site.Child(left[0].Name), slices.Concat(taken, left[:1]), left[1:]); found != nil {
			return found
		}
	}
	var found [][]Hop
	for _, c := range site.Calls() {
		found = append(found, s.homes(site.Child(c.Name), slices.Concat(taken, []Hop{{c.Name, c}}), left)...)
	}
	s.deadEnds[visit{site, len(left)}] = found == nil
	return found
}

// WithoutStopovers drops each home from which a moved block leads straight to another, as when a
// resource has gone from one base to a second. leads reports whether a block does so.
func WithoutStopovers(homes [][]Hop, leads func(from, to []Hop) bool) [][]Hop {
	return slices.DeleteFunc(slices.Clone(homes), func(from []Hop) bool {
		return slices.ContainsFunc(homes, func(to []Hop) bool { return !slices.Equal(from, to) && leads(from, to) })
	})
}

// Adopts reports whether an object moves to a home. It does not if it is there
// already, or if a call on the way has for_each, which leaves the instance open.
func Adopts(home []Hop) bool {
	return slices.ContainsFunc(home, func(h Hop) bool { return h.Into != nil }) &&
		!slices.ContainsFunc(home, func(h Hop) bool { return h.Into != nil && h.Into.Repeated && !h.Into.Counted })
}

// AmbiguousHome is the error for an object that has the two homes a and b.
// object is its address, and resource that without the module path.
func AmbiguousHome(object, resource string, a, b []Hop) *hcl.Diagnostic {
	fork := 0
	for a[fork] == b[fork] {
		fork++
	}
	from := resource
	for _, hop := range slices.Backward(a[fork:]) {
		if hop.Into == nil {
			from = "module." + hop.Name + "." + from
		}
	}
	first, second := a[fork].Into, b[fork].Into
	return report.Error(first.DeclRange, "Two bases could adopt an object", fmt.Sprintf(
		"The state holds %s, which the wrapper does not declare. Both %s, here, and %s at %s do, so it is unclear where it belongs.\n\n"+
			"Say which with a moved block in the wrapper, for example:\n    moved {\n      from = %s\n      to   = %s.%s\n    }",
		object, first, second, report.Place(second.DeclRange), from, first, from))
}
