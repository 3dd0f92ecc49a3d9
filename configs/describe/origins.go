package describe

import (
	"slices"
)

// dropOrigins is -no-origins: it drops files and lines, so that the output can be committed. It
// also drops the defaults that never count, unless keepUnused is set, as it is for a trace.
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
