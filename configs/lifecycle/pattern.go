package lifecycle

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/block"
	"nigari/configs/inherit"
	"nigari/configs/report"
	"nigari/internal/sorted"
	"nigari/internal/suggest"
)

// resolvePattern finds each resource that has a label which the pattern matches.
func (m *Module) resolvePattern(call *inherit.Call, r *block.Resource) *hcl.Diagnostic {
	if r.Matches = m.matches(r.Name); len(r.Matches) > 0 {
		return nil
	}
	hint := m.suggestPattern(r.Name)
	if rest, cut := strings.CutPrefix(r.Name, call.String()+"."); cut && len(m.matches(rest)) > 0 {
		hint = withoutOwnCall(call, rest)
	} else if cut && m.Children[call.Name] == nil {
		hint = withoutOwnCall(call, "") + m.suggestPattern(rest)
	}
	return report.Error(r.LabelRange, "No such resource in the base", fmt.Sprintf(
		"%s, which is called at %s, has no managed resource that matches %q.%s Correct the pattern or remove this block.",
		call, report.Place(call.DeclRange), r.Name, hint))
}

// matches returns the resources that a pattern matches. A resource has a label for each choice of the inheriting
// calls to skip, which doubles with each layer. So the pattern reads all of them at once, on its way down the calls.
func (m *Module) matches(text string) []block.Match {
	var found []block.Match
	p := pattern(text)
	var search func(m *Module, calls []string, at progress)
	search = func(m *Module, calls []string, at progress) {
		for _, name := range slices.Sorted(slices.Values(m.Resources)) {
			if p.read(at, name)[len(p)] {
				found = append(found, block.Match{Calls: calls, Name: name})
			}
		}
		for _, call := range sorted.Keys(m.Children) {
			child, next := m.Children[call], p.read(at, "module."+call+".")
			for i := range next {
				next[i] = next[i] || child.Inherited && at[i]
			}
			search(child, slices.Concat(calls, []string{call}), next)
		}
	}
	start := make(progress, len(p)+1)
	start[0] = true
	search(m, nil, p.passStars(start))
	return found
}

// pattern is a label in which * stands for any run of characters.
type pattern string

// progress is true at i if the first i bytes of a pattern match the text so far.
type progress []bool

// read returns the progress after more text.
func (p pattern) read(at progress, text string) progress {
	for _, c := range []byte(text) {
		next := make(progress, len(at))
		for i, wanted := range []byte(p) {
			if at[i] && wanted == '*' {
				next[i] = true
			} else if at[i] && wanted == c {
				next[i+1] = true
			}
		}
		at = p.passStars(next)
	}
	return at
}

// passStars lets each * that has been reached match no more text.
func (p pattern) passStars(at progress) progress {
	for i, wanted := range []byte(p) {
		at[i+1] = at[i+1] || at[i] && wanted == '*'
	}
	return at
}

var lastType = regexp.MustCompile(`([^.*]+)\.[^.]+$`)

// suggestPattern offers the pattern for all modules below, or else one with a type that is spelt alike.
func (m *Module) suggestPattern(text string) string {
	candidates := []string{"*" + text}
	if at := lastType.FindStringSubmatchIndex(text); at != nil {
		var types []string
		for _, label := range m.labels(nil) {
			types = append(types, lastType.FindStringSubmatch(label)[1])
		}
		respelt := text[:at[2]] + suggest.Nearest(text[at[2]:at[3]], types) + text[at[3]:]
		if !strings.HasPrefix(respelt[at[2]:], ".") {
			candidates = append(candidates, respelt, "*"+respelt)
		}
	}
	for _, candidate := range candidates {
		if len(m.matches(candidate)) > 0 {
			return fmt.Sprintf(" Did you mean %q?", candidate)
		}
	}
	return ""
}
