package describe

import (
	"fmt"
	"slices"
	"strings"
)

// note is a labelled fact, which the text and Markdown forms both show.
type note struct {
	label string
	text  string
	code  bool // The text is HCL, and is neither wrapped nor escaped.
}

func (e entry) notes() []note {
	var notes []note
	var kinds []string
	if e.Sensitive {
		kinds = append(kinds, "sensitive")
	}
	if e.Ephemeral {
		kinds = append(kinds, "ephemeral")
	}
	if kinds != nil {
		notes = append(notes, note{"secret", strings.Join(kinds, ", "), false})
	}
	if e.Deprecated != "" {
		notes = append(notes, note{"deprecated", e.Deprecated, false})
	}
	return notes
}

func (o *output) notes() []note {
	notes := append(o.entry.notes(), o.previous.notes()...)
	if shape := o.shape(); shape != "" {
		notes = append(notes, note{"shape", shape, false})
	}
	return notes
}

// summary returns the notes that a trace needs too, since no step shows them.
func (v *variable) summary() []note {
	notes := append(v.entry.notes(), v.previous.notes()...)
	if v.Const {
		notes = append(notes, note{"const", "must be known at init", false})
	}
	if s := v.RefusedBy; s != nil {
		cause := map[stepKind]string{ruleStep: "breaks a rule of", transformStep: "fails in the argument", argumentsStep: "fails in the argument", declarationStep: "does not suit"}[s.Kind]
		text := fmt.Sprintf("the default %s %q", cause, s.Name)
		if s.Kind == argumentsStep {
			text += " of " + s.Call
		}
		if s.Module != "" {
			text += " in " + s.Module
		}
		if at := s.Origin.String(); at != "" {
			text += " (" + at + ")"
		}
		notes = append(notes, note{"required", text, false})
	}
	return notes
}

// notes lists all but the type, default, description and origin.
func (v *variable) notes() []note {
	notes := v.summary()
	if !v.Nullable {
		notes = append(notes, note{"nullable", "false", false})
	}
	for _, r := range v.Refinements {
		notes = append(notes, r.notes()...)
	}
	var omittedLabel string
	switch {
	case v.RefusedBy != nil:
		omittedLabel = "failing default"
	case v.Required:
		omittedLabel = "merged over"
	}
	return append(notes, stepNotes(v.Steps, omittedLabel)...)
}

func (r refinement) notes() []note {
	var does []string
	for _, setting := range []struct {
		name   string
		stated bool
	}{
		{"default", r.DefaultSource != ""}, {"merge", r.Merge}, {"element default", r.ElementDefaultSource != ""}, {"validation", r.Validations > 0},
		{"at", len(r.AtSources) > 0}, {"required", r.Required}, {"nullable", r.NotNull}, {"type", r.Type != ""}, {"name", r.Name != ""},
	} {
		if setting.stated {
			does = append(does, setting.name)
		}
	}
	text := strings.Join(does, ", ")
	if at := r.Origin.String(); at != "" {
		text = strings.TrimSuffix(at+" ("+text+")", " ()")
	}
	var notes []note
	if text != "" {
		notes = append(notes, note{"refined", text, false})
	}
	if r.Name != "" {
		notes = append(notes, note{"renamed from", r.baseName, true})
	}
	return notes
}

// stepNotes gives the text of the steps that change or check the value. omittedLabel
// labels the default that an omitted value gets, and is empty if that is shown elsewhere.
func stepNotes(all []step, omittedLabel string) []note {
	var notes []note
	add := func(n note) bool {
		fresh := !slices.Contains(notes, n) // A wrapper may repeat its base's rule.
		if fresh {
			notes = append(notes, n)
		}
		return fresh
	}
	for _, s := range all {
		label := map[stepKind]string{elementDefaultStep: "elements over", transformStep: "transformed to", ruleStep: "rule"}[s.Kind]
		if s.Kind == defaultStep {
			label = map[role]string{"": omittedLabel, merged: "merged over", super: "super", ifNull: s.ifNullLabel()}[s.Role]
		}
		if s.Kind == atStep {
			label = s.atLabel()
		}
		if s.Kind == transformStep && s.Call != "" {
			label = s.Call + " gets"
		} else if s.Kind == argumentsStep {
			label = s.Call + " gets arguments from"
		}
		if label != "" && add(note{label, s.Source, true}) && s.Message != "" {
			notes = append(notes, note{"message", s.Message, true})
		}
		for _, l := range s.Locals {
			if s.Role != unused {
				add(note{l.Name, l.Source, true})
			}
		}
	}
	return notes
}
