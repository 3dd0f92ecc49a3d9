package describe

import (
	"slices"
)

// dropOrigins leaves what changes only with the interface. A default that never
// counts is no part of that, but a trace still lists it.
func (in *Interface) dropOrigins(keepUnused bool) {
	in.noOrigins = true
	clean := func(all []step) []step {
		for i := range all {
			all[i].dropOrigins()
		}
		return slices.DeleteFunc(all, func(s step) bool { return s.Role == unused && !keepUnused })
	}
	for _, b := range in.ArgumentBlocks {
		b.From.dropOrigins()
	}
	for _, r := range in.Resources {
		r.Steps = clean(r.Steps)
	}
	for _, v := range in.allVariables() {
		v.Origin, v.Steps = origin{}, clean(v.Steps)
		for i := range v.Refinements {
			v.Refinements[i].Origin = origin{}
		}
		if v.RefusedBy != nil {
			v.RefusedBy.dropOrigins()
		}
	}
	for _, w := range in.allWithheld() {
		w.Origin, w.Steps = origin{}, clean(w.Steps)
	}
	for _, o := range in.Outputs {
		o.Origin, o.Steps = origin{}, clean(o.Steps)
	}
}

func (s *step) dropOrigins() {
	s.Origin = origin{}
	for i := range s.Locals {
		s.Locals[i].Origin = origin{}
	}
	for i := range s.Through {
		s.Through[i].Origin = origin{}
	}
}
