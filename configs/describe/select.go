package describe

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/internal/contents"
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
	names := slices.Concat(sorted.Keys(in.Variables), sorted.Keys(in.Fixed), sorted.Keys(in.LeftOut), sorted.Keys(in.Outputs), sorted.Keys(in.LeftOutOutputs), sorted.Keys(in.Resources))
	for _, v := range in.Variables {
		names = append(names, v.PreviousNames...)
	}
	for _, o := range in.Outputs {
		names = append(names, o.PreviousNames...)
	}
	for _, call := range sorted.Keys(in.ArgumentBlocks) {
		names = append(names, call)
		for _, name := range sorted.Keys(in.ArgumentBlocks[call].Variables) {
			names = append(names, call+"."+name)
		}
	}
	return names
}

// keep drops all but the names that match.
func (in *Interface) keep(p patterns) {
	matcher := p.matcher()
	keepMatching(in.Variables, matcher)
	keepMatching(in.Fixed, matcher)
	keepMatching(in.LeftOut, matcher)
	keepMatching(in.Outputs, matcher)
	keepMatching(in.LeftOutOutputs, matcher)
	maps.DeleteFunc(in.Resources, func(name string, _ *resource) bool { return !matcher.MatchString(name) })
	for call, b := range in.ArgumentBlocks {
		if matcher.MatchString(call) {
			continue
		}
		maps.DeleteFunc(b.Variables, func(name string, _ *variable) bool { return !matcher.MatchString(call + "." + name) })
		if len(b.Variables) == 0 {
			delete(in.ArgumentBlocks, call)
		}
	}
	in.ProviderAliases, in.Record = nil, contents.Record{}
}

// keepMatching also keeps an entry with a previous name that matches.
func keepMatching[T renamable](all map[string]T, matcher *regexp.Regexp) {
	maps.DeleteFunc(all, func(name string, e T) bool {
		p := e.renaming()
		return !slices.ContainsFunc(slices.Concat([]string{name, cmp.Or(p.earlier, name)}, p.PreviousNames), matcher.MatchString)
	})
}
