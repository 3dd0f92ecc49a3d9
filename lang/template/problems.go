package template

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/experiments"
	"nigari/internal/suggest"
)

// hclPosition matches where hcl names a position, whose line is the skeleton's.
var hclPosition = regexp.MustCompile(` \(?(started )?at ` + filename + `:[0-9,-]*[0-9]\)?`)

func sentence(diag *hcl.Diagnostic) string {
	if diag.Detail == "" || strings.Contains(diag.Detail, "$${") { // Our own hint is more exact.
		return diag.Summary + "."
	}
	return hclPosition.ReplaceAllString(diag.Detail, "")
}

// escaped returns a sequence as it is written to stay text, if it fits a hint.
func escaped(text string, seq *sequence) string {
	written, _, closed := strings.Cut(firstLine(text[seq.start:]), "}")
	if !closed || len(written) > 40 {
		return text[seq.start:seq.start+1] + text[seq.start:seq.start+2]
	}
	return printable(written[:1] + written + "}")
}

// syntaxProblem picks the earliest of hcl's errors, and moves it to its cause.
// It also returns its sequence, if that may be meant for another language.
func (s *scanned) syntaxProblem(text string, diags hcl.Diagnostics) (problem, *sequence) {
	found := problem{offset: len(text) + 1}
	for _, diag := range diags {
		offset := min(diag.Subject.Start.Byte, len(text))
		switch last := s.sequences.at(len(text)); {
		case diag.Summary == "Unexpected end of template" && s.unended != nil:
			if len(diags) > 1 && s.unended.start < diags[0].Subject.Start.Byte && diag != diags[0] {
				continue // A broken sequence has swallowed the end.
			}
			offset = s.unended.start
		case diag.Summary == "Unclosed template interpolation sequence" && !last.closed:
			offset = last.start
		}
		if offset < found.offset {
			found = problem{offset: offset, notes: []string{sentence(diag)}}
		}
	}

	if r, _ := utf8.DecodeRuneInString(text[min(found.offset, len(text)):]); r > unicode.MaxASCII && unicode.In(r, unicode.Z, unicode.Cf) {
		found.notes = append(found.notes, fmt.Sprintf("It is the invisible %U, as from pasted text. Type a plain space instead.", r))
		return found, nil
	}

	seq := s.sequences.at(found.offset)
	if seq == nil || slices.Contains([]string{"if", "else", "endif", "for", "endfor"}, seq.keyword) || len(text)-seq.start < 2 {
		return found, nil
	}
	// In ${#list[@]} a comment hides the brace, and hcl stumbles lines later.
	line := firstLine(text[seq.start:])
	if found.offset >= seq.start+len(line) && (strings.Contains(line, "}") || !seq.closed) {
		found = problem{offset: seq.start, notes: []string{"This is not a complete expression."}}
	}
	found.notes = append(found.notes, fmt.Sprintf("If it is meant for a shell or another language, write %s.", escaped(text, seq)))
	return found, seq
}

// missingNames finds them before anything is rendered, in untaken branches too.
func (t rendering) missingNames() *message {
	var problems []problem
	for _, traversal := range t.required {
		if _, ok := t.vars[traversal.RootName()]; !ok {
			p := problem{offset: traversal.SourceRange().Start.Byte}
			if len(problems) < maxProblems {
				p.notes = t.hintForName(traversal)
			}
			problems = append(problems, p)
		}
	}
	switch len(problems) {
	case 0:
		return nil
	case 1:
		return t.report("The template reads a name that vars does not have.", problems)
	}
	return t.report(fmt.Sprintf("The template reads %d names that vars does not have.", len(problems)), problems)
}

func (t rendering) hintForName(traversal hcl.Traversal) []string {
	name := traversal.RootName()
	if slices.Contains([]string{"var", "local", "module", "data", "each", "count", "path"}, name) && len(traversal) > 1 {
		return []string{"A template sees only its vars. Pass this value in, under a name of its own."}
	}
	var hints []string
	if suggestion := suggest.Sentence(name, slices.Sorted(maps.Keys(t.vars))); suggestion != "" && !t.secretVars {
		hints = append(hints, strings.TrimSpace(suggestion))
	}
	seq := t.sequences.at(traversal.SourceRange().Start.Byte)
	switch alone := seq.keyword == "" && traversal.SourceRange().Start.Byte == seq.start+2; {
	case alone && name == strings.ToUpper(name):
		hints = append(hints, fmt.Sprintf("For a shell variable, write %s.", escaped(t.text, seq)))
	case alone && hints == nil:
		hints = append(hints, fmt.Sprintf("Add %q to vars or, for a shell variable, write %s.", name, escaped(t.text, seq)))
	case hints == nil:
		hints = append(hints, fmt.Sprintf("Add %q to vars.", name))
	}
	return hints
}

// evaluationError reports each place once, however often a loop failed there.
// It stops at a nested call's error, since those could multiply with the depth.
func (t rendering) evaluationError(diags hcl.Diagnostics) *message {
	var problems []problem
	seen := map[int]bool{}
	isSecret := t.secretZones()
	for _, diag := range diags {
		offset := 0
		if diag.Subject != nil {
			offset = min(diag.Subject.Start.Byte, len(t.text))
		}
		if seen[offset] || len(problems) > maxProblems {
			continue
		}
		seen[offset] = true
		call, _ := diag.Extra.(hclsyntax.FunctionCallDiagExtra)
		note, nested := messageOf(call, "template", "templatestring", "templatefile")
		if !nested {
			note = t.explain(diag)
		}
		problems = append(problems, problem{offset, []string{note}, isSecret(offset)})
		if nested {
			break
		}
	}
	return t.report("The template cannot be rendered.", problems)
}

func (t rendering) explain(diag *hcl.Diagnostic) string {
	call, ok := diag.Expression.(*hclsyntax.FunctionCallExpr)
	switch _, unknown := diag.Extra.(hclsyntax.FunctionCallUnknownDiagExtra); {
	case !ok || !unknown:
		return sentence(diag)
	case t.unavailable[call.Name] != nil:
		return t.unavailable[call.Name].Error() + "."
	}
	if keyword, ok := experiments.ForFunction(call.Name); ok {
		return "This function is an experiment. " + keyword.HowToEnable()
	}
	return fmt.Sprintf("There is no function named %q.%s", call.Name, suggest.Sentence(call.Name, slices.Sorted(maps.Keys(t.Functions))))
}
