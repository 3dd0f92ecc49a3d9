package expand

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"nigari/configs/expand/term"
	"nigari/configs/inherit"
	"nigari/configs/internal/source"
	"nigari/configs/steps"
)

// defaultSentence returns the end of the variable's description, if its block's default is not the true one.
// Without it, a tool such as terraform-docs would say only that the default is null.
func (v *variable) defaultSentence() string {
	step, merged, below := describedDefault(v.layer.Steps)
	d := v.declared
	switch {
	case step == nil || step.Default.IsNull():
		return ""
	case merged:
		return "What you give is merged over the default: " + v.withLowerDefaults(*step, below)
	case d.required():
		return ""
	case step.Default.IsComputed():
		return "The default is computed: " + v.withLowerDefaults(*step, below)
	case d.fallback.IsNull() || d.usesUnset() || v.movesDefault():
		return "Default: " + v.withLowerDefaults(*step, below)
	}
	return ""
}

// describedDefault returns the first default among some steps that says more than super, whether a value is merged over it,
// and the steps after it.
func describedDefault(all []steps.Step) (found *steps.Step, merged bool, below []steps.Step) {
	for i, step := range all {
		merged = merged || step.Kind == steps.Merge
		passesOn := step.Default.IsJustSuper() || step.Default.IsNull() && slices.ContainsFunc(all[i+1:], isComputedDefault)
		if step.Kind == steps.Default && !passesOn {
			return &all[i], merged, all[i+1:]
		}
	}
	return nil, false, nil
}

// mostLowerDefaults keeps the descriptions of a long chain from growing with the square of its length.
const mostLowerDefaults = 2

// withLowerDefaults returns a default's text, and that of the defaults below that it reads as super or is merged over.
func (v *variable) withLowerDefaults(step steps.Step, below []steps.Step) string {
	text := v.sourceText(step)
	for shown := 0; text != source.Hidden; shown++ {
		lower, merged, rest := describedDefault(below)
		switch {
		case lower == nil || lower.Default.IsNull() || !merged && !step.Default.UsesSuper():
			return text
		case shown == mostLowerDefaults:
			return text + ", and so on"
		case step.Default.UsesSuper():
			text += ", where super is " + v.sourceText(*lower)
		default:
			text += ", merged over " + v.sourceText(*lower)
		}
		step, below = *lower, rest
	}
	return text
}

func isComputedDefault(step steps.Step) bool {
	return step.Kind == steps.Default && step.Default.IsComputed()
}

// sourceText returns a default as it is written, unless it may be a secret.
func (v *variable) sourceText(step steps.Step) string {
	if v.u.index == nil {
		v.u.index = source.Index(v.u.Module)
	}
	expr := step.Default.Expr
	switch {
	case v.u.index.IsSecret(v.Variable) || expr != nil && inherit.CallsSensitive(expr):
		return source.Hidden
	case expr == nil: // It is the base's own.
		return formatExpression(term.Literal(term.AsWritten(step.Default.Constant, v.Type)))
	}
	owner := v.down(v.depthOf(step))
	return formatExpression(owner.u.file(step.Range.Filename).Verbatim(owner.layer.Find(steps.Default).Default.Expr))
}

func formatExpression(text string) string {
	return strings.TrimSpace(string(hclwrite.Format([]byte(strings.ReplaceAll(text, "\r\n", "\n") + "\n"))))
}

// withSentence appends a sentence to a description.
func withSentence(description, sentence string) string {
	description = strings.TrimSpace(description)
	switch {
	case description == "":
		return sentence
	case strings.Contains(description, "\n"):
		return description + "\n\n" + sentence
	case strings.ContainsAny(description[len(description)-1:], ".!?"):
		return description + " " + sentence
	}
	return description + ". " + sentence
}
