package describe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"nigari/configs/block"
	"nigari/configs/internal/source"
)

// resource is what the resource blocks of all layers add to the lifecycle of one resource.
type resource struct {
	IgnoreChanges       []string `json:"ignore_changes,omitempty"`
	IgnoreAll           bool     `json:"ignore_all_changes,omitempty"`
	PreventDestroy      bool     `json:"prevent_destroy,omitempty"`
	CreateBeforeDestroy bool     `json:"create_before_destroy,omitempty"`
	Steps               []step   `json:"steps"`
}

func (in *Interface) addResources(p place, call *source.Call) {
	if call.Inherits == nil {
		return
	}
	for _, b := range call.Inherits.Resources {
		address := below(p.path, call.Name) + "." + block.Address(b.Found, b.Name)
		in.Resources[address] = cmp.Or(in.Resources[address], &resource{})
		in.Resources[address].add(p.path, b)
		if len(in.Resources[address].Steps) == 0 {
			delete(in.Resources, address) // An empty block changes nothing.
		}
	}
}

func (r *resource) add(path string, b *block.Resource) {
	add := func(kind stepKind, text string, at hcl.Range) {
		r.Steps = append(r.Steps, step{Kind: kind, Module: path, Name: block.Address(b.Calls, b.Name), Source: text, Origin: originOf(at)})
	}
	var ignored []string
	for _, traversal := range b.IgnoreChanges {
		ignored = append(ignored, attributePath(traversal))
	}
	r.IgnoreChanges = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.IgnoreChanges, ignored))))
	if b.IgnoreAll {
		r.IgnoreAll = true
		add(ignoreChangesStep, "all", b.DeclRange)
	} else if len(ignored) > 0 {
		add(ignoreChangesStep, "["+strings.Join(ignored, ", ")+"]", b.IgnoreChanges[0].SourceRange())
	}
	if r.IgnoreAll {
		r.IgnoreChanges = nil
	}
	if b.PreventDestroy.Value {
		r.PreventDestroy = true
		add(preventDestroyStep, "true", b.PreventDestroy.Range)
	}
	if b.CreateBeforeDestroy.Value {
		r.CreateBeforeDestroy = true
		add(createBeforeDestroyStep, "true", b.CreateBeforeDestroy.Range)
	}
}

func attributePath(traversal hcl.Traversal) string {
	return strings.TrimPrefix(string(hclwrite.TokensForTraversal(traversal).Bytes()), ".")
}

// ignored is the value of ignore_changes, or "".
func (r *resource) ignored() string {
	switch {
	case r.IgnoreAll:
		return "all"
	case len(r.IgnoreChanges) == 0:
		return ""
	}
	return "[" + strings.Join(r.IgnoreChanges, ", ") + "]"
}

func (r *resource) notes() []note {
	var notes []note
	if ignored := r.ignored(); ignored != "" {
		notes = append(notes, note{string(ignoreChangesStep), ignored, true})
	}
	if r.PreventDestroy {
		notes = append(notes, note{string(preventDestroyStep), "true", true})
	}
	if r.CreateBeforeDestroy {
		notes = append(notes, note{string(createBeforeDestroyStep), "true", true})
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
