package block

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/report"
	"nigari/internal/suggest"
)

// Selection chooses among a base's variables, or among its outputs.
type Selection struct {
	noun             string // "variable" or "output"
	include, exclude []Constant[string]

	// allNames holds every name of each variable or output that has previous names.
	allNames map[string][]string
}

func (s *Selection) decode(noun string, attrs hcl.Attributes) hcl.Diagnostics {
	var diags, moreDiags hcl.Diagnostics
	s.noun = noun
	s.include = []Constant[string]{{Value: "*"}}
	if attr := attrs[noun+"s"]; attr != nil {
		s.include, diags = decodePatterns(attr)
	}
	if attr := attrs["except_"+noun+"s"]; attr != nil {
		s.exclude, moreDiags = decodePatterns(attr)
	}
	return diags.Extend(moreDiags)
}

func decodePatterns(attr *hcl.Attribute) ([]Constant[string], hcl.Diagnostics) {
	return decodeNames(attr, `names or patterns, such as ["name", "subnet_*"]`)
}

// decodeNames reads a list of strings. expected says what they are, for the error about anything else.
func decodeNames(attr *hcl.Attribute, expected string) ([]Constant[string], hcl.Diagnostics) {
	exprs, diags := hcl.ExprList(attr.Expr)
	if diags.HasErrors() {
		return nil, hcl.Diagnostics{report.Error(attr.Expr.Range(), "Constant required", fmt.Sprintf(
			"The %s argument is read before any value is known. Write it as a list of quoted %s.", attr.Name, expected))}
	}
	patterns := make([]Constant[string], len(exprs))
	for i, expr := range exprs {
		if word := hcl.ExprAsKeyword(expr); word != "" && word != "null" {
			if _, bare := expr.(*hclsyntax.ScopeTraversalExpr); bare {
				diags = diags.Append(report.Error(expr.Range(), "Constant required", fmt.Sprintf("The names in %s are strings. Write %q, with the quotes.", attr.Name, word)))
				continue
			}
		}
		var moreDiags hcl.Diagnostics
		patterns[i], moreDiags = decodeString(attr.Name, expr)
		diags = diags.Extend(moreDiags)
	}
	return patterns, diags
}

// Selects reports whether a name is inherited.
func (s *Selection) Selects(name string) bool {
	matchesName := func(pattern Constant[string]) bool { return s.matches(pattern.Value, name) }
	return slices.ContainsFunc(s.include, matchesName) && !slices.ContainsFunc(s.exclude, matchesName)
}

// AddNames makes a pattern match name if it matches any of all.
func (s *Selection) AddNames(name string, all []string) {
	if s.allNames == nil {
		s.allNames = map[string][]string{}
	}
	s.allNames[name] = all
}

func (s *Selection) matches(pattern, name string) bool {
	return matches(pattern, name) || slices.ContainsFunc(s.allNames[name], func(other string) bool { return matches(pattern, other) })
}

// Matching returns the places of the patterns, in either list, that match just this name.
func (s *Selection) Matching(name string) []hcl.Range {
	var places []hcl.Range
	for _, pattern := range slices.Concat(s.include, s.exclude) {
		if matches(pattern.Value, name) {
			places = append(places, pattern.Range)
		}
	}
	return places
}

// IsEmpty reports whether the list is written as [].
func (s *Selection) IsEmpty() bool {
	return len(s.include) == 0
}

// WhyNot says what leaves out a name that is not selected, and how to undo that.
func (s *Selection) WhyNot(name string, block hcl.Range) (cause hcl.Range, fix string) {
	for _, pattern := range s.exclude {
		if s.matches(pattern.Value, name) {
			return pattern.Range, fmt.Sprintf("change %q in except_%ss", pattern.Value, s.noun)
		}
	}
	return block, fmt.Sprintf("add %q to %ss", name, s.noun)
}

// Check refuses each pattern that matches none of the base's names.
func (s *Selection) Check(b *Inherits, call string, names []string) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, pattern := range slices.Concat(s.include, s.exclude) {
		if pattern.Value == "*" || slices.ContainsFunc(names, func(name string) bool { return matches(pattern.Value, name) }) {
			continue
		}
		diags = diags.Append(report.Error(pattern.Range, "Name matches nothing in the base", fmt.Sprintf(
			"%q matches no %s of %s, which is called at %s.%s Correct it or remove it.",
			pattern.Value, s.noun, call, report.Place(b.DeclRange), b.Suggest(pattern.Value, names))))
	}
	return diags
}

// Suggest helps with a name or pattern that matches none of names.
func (b *Inherits) Suggest(given string, names []string) string {
	if bare, ok := strings.CutPrefix(given, b.Prefix.Value); ok && slices.ContainsFunc(names, func(name string) bool { return matches(bare, name) }) {
		return fmt.Sprintf(" Names here are the base's, without the prefix. Did you mean %q?", bare)
	}
	if strings.Contains(given, "*") {
		names = patternsLike(given, names)
	}
	// A rename often adds a word, which takes more edits than a slip does.
	longer := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !strings.HasPrefix(name, given+"_") && !strings.HasSuffix(name, "_"+given)
	})
	if len(longer) == 1 && suggest.Nearest(given, names) == "" {
		return fmt.Sprintf(" Did you mean %q?", longer[0])
	}
	return suggest.Sentence(given, names)
}

// patternsLike cuts names down to patterns with a star where given has one.
func patternsLike(given string, names []string) []string {
	head, tail := strings.HasPrefix(given, "*"), strings.HasSuffix(given, "*")
	var patterns []string
	for _, name := range names {
		for i, r := range name {
			switch {
			case r != '_':
			case tail && !head:
				patterns = append(patterns, name[:i+1]+"*", name[:i]+"*")
			case head && !tail:
				patterns = append(patterns, "*"+name[i:], "*"+name[i+1:])
			}
		}
	}
	return append(patterns, names...)
}

// matches reports whether name fits a pattern in which * is any run of
// characters, and nothing else is special.
func matches(pattern, name string) bool {
	head, rest, starred := strings.Cut(pattern, "*")
	if !starred {
		return pattern == name
	}
	name, ok := strings.CutPrefix(name, head)
	for ok {
		var part string
		if part, rest, starred = strings.Cut(rest, "*"); !starred {
			return strings.HasSuffix(name, part)
		}
		_, name, ok = strings.Cut(name, part)
	}
	return false
}
