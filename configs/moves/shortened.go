package moves

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// Shortened is an address that a user wrote as if a wrapper were its base. It names
// nothing, but would with the calls that inherit put in:
//
//	-target=module.app.aws_s3_bucket.this               # as given
//	-target=module.app.module.base.aws_s3_bucket.this   # the whole address
type Shortened struct {
	// Use says where the address was given, such as "-target" or "this import block".
	Use string

	// Steps are its module calls, and Resource is the rest, or "" in the address of a module.
	Steps    Path
	Resource string

	// KeysLeftOut is true if the address computes an instance key, and so is given here without any.
	KeysLeftOut bool

	// TakesNoKeys is true if no instance key can be written in the address, as in a test's override_resource block.
	TakesNoKeys bool

	// Subject is the place of the address, if it is in a file.
	Subject *hcl.Range

	homes [][]Hop
}

// Complete looks for the address below root, whose sites declare what the address names.
// It reports whether the address names something only with more calls put in.
func (s *Shortened) Complete(root Site) bool {
	path := make([]string, len(s.Steps))
	for i, step := range s.Steps {
		path[i] = step.Name
	}
	s.homes = Homes(root, path, func([]Hop) bool { return false })
	return len(s.homes) > 0 && len(s.homes[0]) > len(path)
}

// Error is the diagnostic for an address that Complete has completed.
func (s *Shortened) Error() *hcl.Diagnostic {
	return &hcl.Diagnostic{
		Severity: hcl.DiagError, Subject: s.Subject, Summary: "Address leaves out a wrapper's call",
		Detail: fmt.Sprintf("The address in %s matches nothing:\n    %s\n\n%s", s.Use, s.given(), s.advice()),
	}
}

// NotReplaced is the warning for a completed address in -replace that the state still holds.
// The object has left that address by the time that OpenTofu looks for what to replace.
func (s *Shortened) NotReplaced() *hcl.Diagnostic {
	return &hcl.Diagnostic{
		Severity: hcl.DiagWarning, Summary: "Nothing is replaced at an old address",
		Detail: fmt.Sprintf("The address in %s is in the state, but no longer in the configuration, so it replaces nothing:\n    %s\n\n%s",
			s.Use, s.given(), s.advice()),
	}
}

func (s *Shortened) advice() string {
	var text strings.Builder
	text.WriteString("A wrapper takes over its base's variables and outputs, but the base is still a module of its own, " +
		"and its call is a step in each address. ")
	if len(s.homes) == 1 {
		text.WriteString("Use the whole address:")
	} else {
		text.WriteString("Use one of these whole addresses:")
	}
	var counted, keyed bool
	for _, home := range s.homes {
		text.WriteString("\n    " + s.whole(home))
		counted = counted || slices.ContainsFunc(home, func(h Hop) bool { return h.Into != nil && h.Into.Counted })
		keyed = keyed || slices.ContainsFunc(home, func(h Hop) bool { return h.Into != nil && h.Into.Repeated && !h.Into.Counted })
	}
	if s.KeysLeftOut {
		text.WriteString("\n\nThe instance keys that you wrote are not shown. Keep each of them at its step.")
	}
	if counted && !s.TakesNoKeys {
		text.WriteString("\n\nA call that was put in has count. Change its [0] if you mean another instance.")
	}
	if keyed && !s.TakesNoKeys {
		text.WriteString("\n\nA call that was put in has for_each. Write the key of an instance in place of KEY.")
	}
	return text.String()
}

func (s *Shortened) given() string {
	return s.whole(make([]Hop, len(s.Steps)))
}

// whole writes the address with the steps that home adds. The others keep their keys.
func (s *Shortened) whole(home []Hop) string {
	var parts []string
	own := s.Steps
	for _, hop := range home {
		switch {
		case hop.Into == nil:
			parts, own = append(parts, "module."+own[0].Name+own[0].Key), own[1:]
		case hop.Into.Counted && !s.TakesNoKeys:
			parts = append(parts, hop.Into.String()+"[0]")
		case hop.Into.Repeated && !s.TakesNoKeys:
			parts = append(parts, hop.Into.String()+`["KEY"]`)
		default:
			parts = append(parts, hop.Into.String())
		}
	}
	if s.Resource != "" {
		parts = append(parts, s.Resource)
	}
	return strings.Join(parts, ".")
}
