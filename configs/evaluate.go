package configs

import (
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"nigari/lang"
)

// Scope is the instance of a wrapper in which a variable gets its value.
type Scope interface {
	Marks

	// Eval evaluates an expression of the wrapper.
	Eval(hcl.Expression) (cty.Value, hcl.Diagnostics)
}

// Evaluate works out an inherited variable from what its caller gave. It
// returns the value of var.name in the wrapper, and what the base receives.
func (v *Variable) Evaluate(given Input, scope Scope) (cty.Value, Input, hcl.Diagnostics) {
	if !given.IsSet() {
		given.Origin = Origin{Range: v.DeclRange, Secret: given.Origin.Secret}
	}
	given.Origin.Secret = given.Origin.Secret || v.Secret() || (given.IsSet() && scope.HasSensitive(given.Value))

	l := layer{Variable: v, scope: scope}
	handed := l.apply(given)
	if l.diags.HasErrors() {
		return v.unknown(), handed, l.diags
	}
	handed.Forwarded = given.IsSet()

	if handed.IsSet() && !v.Ephemeral && scope.HasEphemeral(handed.Value) {
		return v.unknown(), handed, handed.Origin.failure("Variable does not allow ephemeral value", fmt.Sprintf(
			"The value used for the variable %q is ephemeral, and its declaration at %s does not allow that. Give it a value that is not.", v.Name, Place(v.DeclRange)))
	}
	effective, err := v.view(handed)
	if err != nil {
		return v.unknown(), handed, v.unsuitable(err, handed)
	}
	if given.sensitive {
		effective = scope.MarkSensitive(effective)
	}
	if given.sensitive || (v.Sensitive && !v.Base.Sensitive) {
		handed = v.keepSensitive(handed, scope)
	}
	return effective, handed, l.diags
}

// keepSensitive marks what a base would not treat as sensitive by itself,
// its own default included.
func (v *Variable) keepSensitive(in Input, marks Marks) Input {
	in.sensitive = true
	if !in.IsSet() && v.Base.Base == nil {
		in.Value, in.Forwarded = v.Base.Default, true
	}
	if in.IsSet() {
		in.Value = marks.MarkSensitive(in.Value)
	}
	return in
}

// CheckDefaults evaluates the computed defaults, needed or not, to check their
// types. It is for the validate walk, where every variable is unknown.
func (v *Variable) CheckDefaults(scope Scope) hcl.Diagnostics {
	r := v.Refinement
	l := layer{Variable: v, scope: scope}
	l.value(r.ElementDefault)
	if val := l.value(r.Default); r.Default.IsComputed() && !r.Merges() && !l.diags.HasErrors() && !val.IsNull() {
		if _, err := v.view(Input{Value: val}); err != nil {
			return l.diags.Append(v.incompleteDefault(err, val))
		}
	}
	return l.diags
}

var (
	errUnset = errors.New("required variable is not set")
	errNull  = errors.New("required variable may not be set to null")
)

// view is what the innermost base would make of an input that this layer hands
// down, if no layer on the way computed anything.
func (v *Variable) view(in Input) (cty.Value, error) {
	below := v.Base
	for ; below.Base != nil; below = below.Base {
		l := layer{Variable: below}
		if l.replaces(in) && below.Refinement.Default.IsComputed() {
			return v.null().WithSameMarks(in.Value), nil
		}
		in = l.apply(in)
	}
	switch {
	case in.IsSet() && (below.Nullable || !in.Value.IsNull()):
		val := in.Value
		if v.TypeDefaults != nil && !val.IsNull() {
			val = v.TypeDefaults.Apply(val)
		}
		converted, err := convert.Convert(val, v.viewType)
		if err != nil {
			err = errors.New(lang.Unsuitable(err, v.viewType, v.withheldFromErrors(val)))
		}
		return converted, err
	case !below.Required():
		return below.Default, nil
	case in.IsSet():
		return cty.NilVal, errNull
	}
	return cty.NilVal, errUnset
}

func (v *Variable) unsuitable(err error, in Input) hcl.Diagnostics {
	if errors.Is(err, errUnset) || errors.Is(err, errNull) {
		return in.Origin.failure("Required variable not set", fmt.Sprintf(
			"The variable %q, declared at %s, is required, and null does not count as a value for it. Give it one.", v.Name, Place(v.DeclRange)))
	}
	return in.Origin.failure("Invalid value for input variable", fmt.Sprintf(
		"The given value is not suitable for var.%s declared at %s: %s.", v.Name, v.DeclRange, err))
}
