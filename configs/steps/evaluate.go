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

// Preview is what a layer makes of an input, as far as constants can tell.
type Preview struct {
	Effective cty.Value // var.name, which is cty.NilVal if Err is set
	Handed    Input     // before any transforming argument
	Hidden    bool      // a computed default has a part in the true result
	Err       error     // why the input is refused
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

// handDown runs the layer's own steps. The base runs no steps of ours, so the
// last wrapper completes a merge that is meant for the base's default.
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
	case f.hidden && l.Find(Narrow) == nil:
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

// narrowed hands down the converted value from a layer with a type of its own,
// since the base, which does not know that type, would not convert it. Even a null
// is converted, or an unknown value would change its type by turning out null.
func (l *Layer) narrowed(effective cty.Value, handed Input) Input {
	if l.Find(Narrow) == nil {
		return handed
	}
	narrowed := l.replace(handed, effective, handed.Origin)
	narrowed.settled = l.Blind() == nil
	return narrowed
}

// Transformed is what the base receives from this layer's transforming argument:
// its result, answered for by whoever gave the value that would have gone down.
func (l *Layer) Transformed(result cty.Value, handed Input) Input {
	argument := l.Find(Transform).Range
	origin := Origin{Range: argument, Secret: handed.Origin.Secret}
	if handed.IsSet() {
		origin = handed.Origin
		origin.transformed = argument
	}
	return l.replace(handed, result, origin)
}

// replace hands down a value that was made from var.name. If a merge is under
// way and its default is constant, var.name held that default already. A
// computed one it did not hold, so then the merge goes on.
func (l *Layer) replace(handed Input, val cty.Value, origin Origin) Input {
	return Input{
		Value: val, Origin: origin,
		Forwarded: handed.Forwarded || !handed.IsSet(),
		merging:   handed.merging && l.Below.mergeTarget().IsComputed(),
	}
}

// keepSensitive marks what a base would not treat as sensitive by itself,
// its own default included.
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

// byWrapper names the place of the nearest step of the first of kinds that there is.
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
