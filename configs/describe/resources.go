package describe

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/block"
	"nigari/configs/internal/contents"
	"nigari/configs/internal/source"
	"nigari/configs/lifecycle"
)

// These kinds of steps are a resource's.
const (
	trackChangesStep  stepKind = "track_changes"
	destroyStep       stepKind = "destroy"
	postconditionStep stepKind = "postcondition"
)

// resource is what the resource blocks of all layers add to the lifecycle of one resource.
type resource struct {
	// IgnoreChanges and IgnoreAll are what wrappers ignore, and no wrapper above them tracks again.
	IgnoreChanges []string `json:"ignore_changes,omitempty"`
	IgnoreAll     bool     `json:"ignore_all_changes,omitempty"`

	// TrackChanges and TrackAll are what wrappers take out of the ignore_changes below them.
	TrackChanges []string `json:"track_changes,omitempty"`
	TrackAll     bool     `json:"track_all_changes,omitempty"`

	PreventDestroy      bool     `json:"prevent_destroy,omitempty"`
	PreventDestroyIf    []string `json:"prevent_destroy_if,omitempty"`
	CreateBeforeDestroy bool     `json:"create_before_destroy,omitempty"`
	SkipDestroy         bool     `json:"skip_destroy,omitempty"`

	// RequiredAs holds the labels of the blocks with required = true.
	RequiredAs     []string `json:"required_as,omitempty"`
	Postconditions []string `json:"postconditions,omitempty"`

	Steps []step `json:"steps"`

	// result is the resource's ignore_changes in the end, which the outermost block knows.
	result block.Ignored
}

// addResources adds the resource blocks of a call. Those of the wrappers above it have been added already.
func (d *describer) addResources(in *Interface, p place, call *source.Call) {
	if call.Inherits == nil {
		return
	}
	for _, b := range call.Inherits.Resources {
		shared := d.sharedSteps(p, b)
		for _, match := range b.Matches {
			address := below(p.path, call.Name) + "." + match.String()
			r := cmp.Or(in.Resources[address], &resource{result: match.Ignored})
			r.addIgnored(p.path, b, match)
			if r.add(shared); len(r.Steps) > 0 { // An empty block changes nothing.
				in.Resources[address] = r
			}
		}
	}
}

func blockStep(kind stepKind, path string, b *block.Resource, text string, at hcl.Range) step {
	return step{Kind: kind, Module: path, Name: b.Label(), Source: text, Origin: originOf(at)}
}

// sharedSteps returns the steps of a block that are the same for each resource that it names.
func (d *describer) sharedSteps(p place, b *block.Resource) []step {
	var all []step
	add := func(kind stepKind, text string, setting block.Constant[bool]) {
		if setting.Value {
			all = append(all, blockStep(kind, p.path, b, text, setting.Range))
		}
	}
	addRule := func(kind stepKind, rule block.Rule) {
		s := d.rule(place{p.Module, p.path, false}, b.Label(), rule)
		if s.Kind = kind; kind == preventDestroyStep {
			s.Message = ""
		}
		all = append(all, s)
	}
	add(preventDestroyStep, "true", b.PreventDestroy)
	if expr := b.PreventDestroyIf; expr != nil {
		addRule(preventDestroyStep, block.Rule{Condition: expr, ErrorMessage: expr, DeclRange: expr.Range()})
	}
	add(createBeforeDestroyStep, "true", b.CreateBeforeDestroy)
	add(destroyStep, "false", b.Keep)
	add(requiredStep, "true", b.Required)
	for _, rule := range b.Postconditions {
		addRule(postconditionStep, rule)
	}
	return all
}

func (r *resource) add(shared []step) {
	r.Steps = append(r.Steps, shared...)
	for _, s := range shared {
		switch {
		case s.Kind == preventDestroyStep && s.expr != nil:
			r.PreventDestroyIf = append(r.PreventDestroyIf, s.Source)
		case s.Kind == requiredStep:
			r.RequiredAs = append(r.RequiredAs, s.Name)
		case s.Kind == postconditionStep:
			r.Postconditions = append(r.Postconditions, s.Source)
		default:
			r.PreventDestroy = r.PreventDestroy || s.Kind == preventDestroyStep
			r.CreateBeforeDestroy = r.CreateBeforeDestroy || s.Kind == createBeforeDestroyStep
			r.SkipDestroy = r.SkipDestroy || s.Kind == destroyStep
		}
	}
}

// hidePolicySecrets hides the strings and locals of each postcondition that reads a secret of its resource.
func (d *describer) hidePolicySecrets(in *Interface, m *source.Module) {
	reader := sync.OnceValue(func() *contents.Reader { return contents.FindSecrets(m, contents.Options{Secrets: &d.secrets}) })
	for _, r := range in.Resources {
		if len(r.Postconditions) > 0 {
			r.hideSecrets(reader())
		}
	}
}

func (r *resource) hideSecrets(reader *contents.Reader) {
	r.Postconditions = nil
	for i := range r.Steps {
		if s := &r.Steps[i]; s.Kind == postconditionStep {
			if reader.ReadsSecret(s.Module, s.expr) {
				s.Source, s.Locals = withoutStrings(s.Source, s.expr), nil
			}
			r.Postconditions = append(r.Postconditions, s.Source)
		}
	}
}

func (r *resource) addIgnored(path string, b *block.Resource, match block.Match) {
	add := func(kind stepKind, all bool, entries []hcl.Traversal) {
		if all {
			r.Steps = append(r.Steps, blockStep(kind, path, b, "all", b.DeclRange))
		} else if len(entries) > 0 {
			r.Steps = append(r.Steps, blockStep(kind, path, b, "["+strings.Join(attributePaths(entries), ", ")+"]", entries[0].SourceRange()))
		}
	}
	union := func(list []string, entries []hcl.Traversal) []string {
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(list, attributePaths(entries)))))
	}
	if match.Tracked {
		add(trackChangesStep, b.TrackAll.Value, b.TrackChanges)
		r.TrackAll, r.TrackChanges = r.TrackAll || b.TrackAll.Value, union(r.TrackChanges, b.TrackChanges)
	}
	add(ignoreChangesStep, b.IgnoreAll, b.IgnoreChanges)
	kept := slices.DeleteFunc(slices.Clone(b.IgnoreChanges), func(e hcl.Traversal) bool { return !lifecycle.Has(r.result.Entries, e) })
	r.IgnoreAll, r.IgnoreChanges = r.IgnoreAll || b.IgnoreAll && r.result.All, union(r.IgnoreChanges, kept)
	if r.IgnoreAll {
		r.IgnoreChanges = nil
	}
	if r.TrackAll {
		r.TrackChanges = nil
	}
}

func attributePaths(entries []hcl.Traversal) []string {
	var paths []string
	for _, entry := range entries {
		paths = append(paths, block.AttributePath(entry))
	}
	return paths
}

// ignored is the value of ignore_changes, or "".
func (r *resource) ignored() string { return attributeList(r.IgnoreAll, r.IgnoreChanges) }

// tracked is the value of track_changes, or "".
func (r *resource) tracked() string { return attributeList(r.TrackAll, r.TrackChanges) }

func attributeList(all bool, entries []string) string {
	switch {
	case all:
		return "all"
	case len(entries) == 0:
		return ""
	}
	return "[" + strings.Join(entries, ", ") + "]"
}

// summary returns the settings alone, for a trace, whose steps show the rest.
func (r *resource) summary() []note { return r.settings(false) }

func (r *resource) notes() []note { return r.settings(true) }

func (r *resource) settings(detailed bool) []note {
	var notes []note
	add := func(kind stepKind, wanted bool, texts ...string) {
		for _, text := range texts {
			if wanted && text != "" {
				notes = append(notes, note{string(kind), text, true})
			}
		}
	}
	// addConditions lists each condition as a variable's rule is listed, with its message and its locals.
	addConditions := func(kind stepKind) {
		for _, s := range r.Steps {
			if s.Kind != kind {
				continue
			}
			if notes = append(notes, note{string(kind), s.Source, true}); s.Message != "" {
				notes = append(notes, note{"message", s.Message, true})
			}
			for _, l := range s.Locals {
				if n := (note{l.Name, l.Source, true}); !slices.Contains(notes, n) {
					notes = append(notes, n)
				}
			}
		}
	}
	add(trackChangesStep, true, r.tracked())
	add(ignoreChangesStep, true, r.ignored())
	add(preventDestroyStep, r.PreventDestroy, "true")
	if add(preventDestroyStep, !r.PreventDestroy && !detailed, r.PreventDestroyIf...); !r.PreventDestroy && detailed {
		addConditions(preventDestroyStep)
	}
	add(createBeforeDestroyStep, r.CreateBeforeDestroy, "true")
	add(destroyStep, r.SkipDestroy, "false")
	for _, label := range r.RequiredAs {
		if strings.Contains(label, "*") {
			notes = append(notes, note{"required, or another that matches", label, true})
		} else {
			add(requiredStep, true, "true")
		}
	}
	if add(postconditionStep, !detailed, r.Postconditions...); detailed {
		addConditions(postconditionStep)
	}
	return notes
}

func (r *resource) origins() string {
	var all []string
	for _, s := range r.Steps {
		all = append(all, s.Origin.String())
	}
	return strings.Join(slices.Compact(all), ", ")
}

// policy compares track_changes. Package contents compares the other settings that format 1.2 has added, with what they
// read. An earlier format, for which hasContents is false, is from a release that had none of them.
func (c *comparer) policy(was, is *resource, hasContents bool) {
	if was.tracked() != is.tracked() {
		c.add(changesPlan, string(trackChangesStep), cmp.Or(was.tracked(), "[]"), cmp.Or(is.tracked(), "[]"))
	}
	if hasContents {
		return
	}
	refusing := resource{PreventDestroyIf: is.PreventDestroyIf, RequiredAs: is.RequiredAs, Postconditions: is.Postconditions}
	for _, added := range refusing.summary() {
		c.add(breaksCaller, added.label+" added", "", source.OneLine(added.text))
	}
	c.flag("destroy = false", false, is.SkipDestroy, changesPlan, changesPlan)
}
