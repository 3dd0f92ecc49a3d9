package describe

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/internal/sorted"
	"nigari/internal/suggest"
)

// patterns are the values of -name. As in an inherits block, * is any run of
// characters, and nothing else is special.
type patterns []string

func (p *patterns) String() string { return strings.Join(*p, " ") }

func (p *patterns) Set(pattern string) error {
	*p = append(*p, strings.ToValidUTF8(pattern, "\uFFFD"))
	return nil
}

// matcher also accepts a key that has a path before its name, as module.b.name does.
func (p patterns) matcher() *regexp.Regexp {
	var choices []string
	for _, pattern := range p {
		choices = append(choices, strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, `[^.]*`))
	}
	return regexp.MustCompile(`(^|\.)(` + strings.Join(choices, "|") + `)$`)
}

// check refuses each pattern that matches no name.
func (p patterns) check(names []string) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, pattern := range p {
		if !slices.ContainsFunc(names, patterns{pattern}.matcher().MatchString) {
			diags = diags.Append(&hcl.Diagnostic{Severity: hcl.DiagError, Summary: "No such name", Detail: fmt.Sprintf(
				"%q matches no variable or output of this module, and none that it fixes or leaves out.%s In a pattern, * is any run of characters.",
				pattern, suggest.Sentence(strings.TrimPrefix(pattern, "var."), names))})
		}
	}
	return diags
}

func (in *Interface) names() []string {
	return slices.Concat(sorted.Keys(in.Variables), sorted.Keys(in.Fixed), sorted.Keys(in.LeftOut), sorted.Keys(in.Outputs), sorted.Keys(in.LeftOutOutputs))
}

// keep drops all but the names that match.
func (in *Interface) keep(p patterns) {
	matcher := p.matcher()
	keepMatching(in.Variables, matcher)
	keepMatching(in.Fixed, matcher)
	keepMatching(in.LeftOut, matcher)
	keepMatching(in.Outputs, matcher)
	keepMatching(in.LeftOutOutputs, matcher)
	in.ProviderAliases = nil
}

func keepMatching[T *variable | *withheld | *output](all map[string]T, matcher *regexp.Regexp) {
	maps.DeleteFunc(all, func(name string, _ T) bool { return !matcher.MatchString(name) })
}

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
	for _, v := range in.Variables {
		v.Origin, v.Steps = origin{}, clean(v.Steps)
		for i := range v.Refinements {
			v.Refinements[i].Origin = origin{}
		}
		if v.RefusedBy != nil {
			v.RefusedBy.dropOrigins()
		}
	}
	for _, all := range []map[string]*withheld{in.Fixed, in.LeftOut, in.LeftOutOutputs} {
		for _, w := range all {
			w.Origin, w.Steps = origin{}, clean(w.Steps)
		}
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
}
