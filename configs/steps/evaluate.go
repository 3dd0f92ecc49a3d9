package steps

import (
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/report"
	"nigari/lang"
)

// Evaluate works out an inherited variable from what its caller gave. It
// returns the value of var.name in the wrapper, and what the base receives.
func (l *Layer) Evaluate(given Input, scope Scope) (cty.Value, Input, hcl.Diagnostics) {
	if !given.IsSet() {
		given.Origin = Origin{Range: l.DeclRange, Secret: given.Origin.Secret}
	}
	given.Origin.Secret = given.Origin.Secret || l.secret() || (given.IsSet() && scope.HasSensitive(given.Value))

	f := newFold(l, scope)
	handed := f.handDown(given)
	if f.diags.HasErrors() {
		return l.unknown(), handed, f.diags
	}
	if handed.IsSet() && !l.Ephemeral && scope.HasEphemeral(handed.Value) {
		return l.unknown(), handed, handed.Origin.failure("Variable does not allow ephemeral value", fmt.Sprintf(
			"The value used for the variable %q is ephemeral, and its declaration at %s does not allow that. Give it a value that is not.", l.Name, report.Place(l.DeclRange)))
	}
	effective, err := f.effectiveValue(handed)
	switch {
	case f.diags.HasErrors():
		return l.unknown(), handed, f.diags
	case err != nil:
		return l.unknown(), handed, l.unsuitable(err, handed)
	}
	handed = l.narrowed(effective, handed)
	if given.sensitive {
		effective = scope.MarkSensitive(effective)
	}
	if given.sensitive || (l.Sensitive && !l.Below.Sensitive) {
		handed = l.keepSensitive(handed, scope)
	}
	return effective, handed, f.diags
}

// Preview is what a layer makes of an input, if no computed default is evaluated.
type Preview struct {
	// Effective is the layer's var.name. It is cty.NilVal if Err is set.
	Effective cty.Value

	// Handed is what the layer hands down, before any transforming argument.
	Handed Input

	// Hidden is true if a computed default has a part in the real result, so that this one lacks it.
	Hidden bool

	// Err says why the layer refuses the input.
	Err error
}

// Preview is [Layer.Evaluate] without a scope, so without anything computed. It
// also works in the base that declares the variable.
func (l *Layer) Preview(given Input) Preview {
	f := newFold(l, nil)
	handed := f.handDown(given)
	effective, err := f.effectiveValue(handed)
	if err != nil {
		return Preview{Handed: handed, Hidden: f.hidden, Err: err}
	}
	return Preview{effective, l.narrowed(effective, handed), f.hidden, nil}
}

// handDown runs the layer's own steps, and returns what the layer below receives.
// The base is an ordinary module and cannot merge. So if a merge is still waiting
// for a default, the innermost wrapper lays the base's default under the value.
func (f *fold) handDown(given Input) Input {
	l := f.from
	in := f.run(l.Own(), given)
	if l.Below != nil && l.Below.Below == nil && in.merging && in.isGiven() {
		in = f.run(l.Below.Steps, in)
	}
	in.Forwarded = given.IsSet()
	return in
}

var (
	errUnset = errors.New("required variable is not set")
	errNull  = errors.New("required variable may not be set to null")
)

// effectiveValue is what var.name holds in this layer, given what it hands
// down. It includes the defaults of the layers below: if the caller gives
// { a = 1 } and the base's type has optional(number, 2) for b, the wrapper
// reads { a = 1, b = 2 }. Transforming arguments are no part of it.
func (f *fold) effectiveValue(handed Input) (cty.Value, error) {
	l := f.from
	in := f.run(l.Steps[l.own:], handed)
	switch {
	case f.missing || !in.IsSet():
		return cty.NilVal, errUnset
	case in.Value.IsNull() && !l.Nullable && !f.hidden:
		return cty.NilVal, errNull
	case f.lacksOwn || f.hidden && l.Find(Narrow) == nil:
		// What is hidden may supply the attributes that the value lacks.
		return l.convert(in.Value, lang.Partial(l.Type))
	}
	return l.convert(in.Value, l.Type)
}

func (l *Layer) convert(val cty.Value, ty cty.Type) (cty.Value, error) {
	if l.TypeDefaults != nil && !val.IsNull() {
		val = lang.ApplyDefaults(l.TypeDefaults, val)
	}
	converted, err := lang.Convert(val, ty)
	if err != nil {
		return cty.NilVal, errors.New(lang.Unsuitable(err, ty, l.withheldFromErrors(val)))
	}
	return converted, nil
}

// narrowed returns what a layer with a type of its own hands down. That is its
// var.name, since the base does not know the type and would not convert to it. Even
// a null is converted. Otherwise a value that is unknown at plan would change its
// type if it turned out null at apply.
func (l *Layer) narrowed(effective cty.Value, handed Input) Input {
	if l.Find(Narrow) == nil {
		return handed
	}
	narrowed := l.replace(handed, effective, handed.Origin)
	narrowed.hasElementDefaults = l.Blind() == nil
	return narrowed
}

// Transformed returns what the base receives from this layer's transforming argument,
// whose value is result. handed is what the layer would have handed down without the
// argument. An error about the result points at where that value was given.
func (l *Layer) Transformed(result cty.Value, handed Input) Input {
	argument := l.Find(Transform).Range
	origin := Origin{Range: argument, Secret: handed.Origin.Secret}
	if handed.IsSet() {
		origin = handed.Origin
		origin.transformed = argument
	}
	return l.replace(handed, result, origin)
}

// replace hands down val, which was made from var.name, in place of handed.
//
// A merge may still be waiting for a default below. If that default is constant,
// var.name included it, and the merge is done. If it is computed, it was hidden,
// and the merge goes on.
func (l *Layer) replace(handed Input, val cty.Value, origin Origin) Input {
	return Input{
		Value: val, Origin: origin,
		Forwarded: handed.Forwarded || !handed.IsSet(),
		merging:   handed.merging && l.Below.mergeTarget().IsComputed(),
	}
}

// keepSensitive marks the input of a variable that a wrapper has made sensitive.
// The base does not know of that. If it would use its own default, that default is
// handed to it instead, with the mark.
func (l *Layer) keepSensitive(in Input, marks Marks) Input {
	in.sensitive = true
	if own := l.Below.Find(Default); l.Below.Below == nil && own != nil && own.findsNoValue(in) {
		in.Value, in.Forwarded = own.Default.Constant, in.Forwarded || !in.IsSet()
	}
	if in.IsSet() {
		in.Value = marks.MarkSensitive(in.Value)
	}
	return in
}

func (l *Layer) unsuitable(err error, in Input) hcl.Diagnostics {
	if errors.Is(err, errUnset) || errors.Is(err, errNull) {
		return in.Origin.failure("Required variable not set", fmt.Sprintf(
			"The variable %q, declared at %s, is required%s, and null does not count as a value for it. Give it one.",
			l.Name, report.Place(l.DeclRange), l.byWrapper(" by the wrapper at %s", Required, NotNull)))
	}
	return in.Origin.failure("Invalid value for input variable", fmt.Sprintf(
		"The given value is not suitable for var.%s declared at %s%s: %s.", l.Name, l.DeclRange, l.byWrapper(", with the type at %s", Narrow), err))
}

// RequiredBy returns a paragraph on the wrapper that requires the variable, if one does.
func (l *Layer) RequiredBy() string {
	return l.byWrapper("\n\nA wrapper requires it, at %s, whatever default there is below.", Required)
}

// byWrapper fills in format with the place of the nearest step of a kind, for a
// message. It tries the kinds in turn, and returns "" if there is no such step.
func (l *Layer) byWrapper(format string, kinds ...Kind) string {
	for _, kind := range kinds {
		for _, step := range l.Steps {
			if step.Kind == kind {
				return fmt.Sprintf(format, report.Place(step.Range))
			}
		}
	}
	return ""
}
