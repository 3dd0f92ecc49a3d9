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
	step, merged := v.describedDefault()
	d := v.declared
	switch {
	case step == nil || step.Default.IsNull():
		return ""
	case merged:
		return "What you give is merged over the default: " + v.sourceText(*step)
	case d.required():
		return ""
	case step.Default.IsComputed():
		return "The default is computed: " + v.sourceText(*step)
	case d.fallback.IsNull() || d.usesUnset():
		return "Default: " + v.sourceText(*step)
	}
	return ""
}

// describedDefault returns the nearest default that says more than super, and whether a caller's value is merged over it.
func (v *variable) describedDefault() (found *steps.Step, merged bool) {
	for i, step := range v.layer.Steps {
		merged = merged || step.Kind == steps.Merge
		passesOn := step.Default.IsJustSuper() || step.Default.IsNull() && slices.ContainsFunc(v.layer.Steps[i+1:], isComputedDefault)
		if step.Kind == steps.Default && !passesOn {
			return &v.layer.Steps[i], merged
		}
	}
	return nil, false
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
