package steps

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/report"
)

// CheckNull warns if a caller's null skips a wrapper's constant default, or satisfies its
// required = true. Callers pass null by accident, as an omitted optional() attribute.
//
// It is for the outermost layer of a chain, since a null that a wrapper hands down is no
// accident. It warns once for each place that gives a null, however many instances and walks ask.
func (l *Layer) CheckNull(given Input) hcl.Diagnostics {
	if !given.IsSet() || !given.Value.IsNull() {
		return nil
	}
	step := l.passedByNull()
	if step == nil {
		return nil
	}
	if _, warned := l.nullWarnings.LoadOrStore(given.Origin.Range, true); warned {
		return nil
	}
	summary := "Null skips a wrapper's default"
	problem := fmt.Sprintf("This sets %q to null, which counts as a value, so the default at %s does not apply. To get that default, leave the variable out.",
		l.Name, report.Place(step.Range))
	effect := "To give callers the default for null too"
	if step.Kind == Required {
		summary, effect = "Null satisfies a required variable", "To refuse null"
		problem = fmt.Sprintf("This sets %q to null, which counts as a value, so it passes required = true at %s. Give the variable a real value.",
			l.Name, report.Place(step.Range))
	}
	return hcl.Diagnostics{report.Warning(given.Origin.Range, summary, fmt.Sprintf(
		"%s\n\n%s, add nullable = false to the wrapper's variable %q block. If null is meant, add nullable = true there.%s",
		problem, effect, step.Layer.Below.Name, given.Origin.Note()))}
}

// passedByNull returns the first Required step or default of a wrapper, if a null gets past that as a value.
// It returns nil if that layer, or one above it, says nullable = true.
func (l *Layer) passedByNull() *Step {
	for ; l.Below != nil && !l.ExpectsNull; l = l.Below {
		for _, step := range l.Own() {
			switch {
			case step.DropsNull() || step.Kind == Default && step.Default.IsNull():
				return nil
			case step.Kind == Default || step.Kind == Required:
				return &step
			}
		}
	}
	return nil
}
