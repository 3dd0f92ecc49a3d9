package steps

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/report"
	"nigari/lang"
)

// CheckConstants refuses each constant default of the layer that does not fit its
// type. A default may lack attributes, since the caller or another layer may give them.
func (l *Layer) CheckConstants() hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, step := range l.Own() {
		if step.Default != nil && !step.Default.IsComputed() {
			diags = diags.Extend(step.check(step.Default.Constant))
		}
	}
	return diags
}

// CheckDefaults checks the types and references of the layer's computed
// defaults, needed or not. It is for the validate walk.
//
// A default that is never needed may fail for the values that it meets, as
// file("key.pub") does where callers pass the key. That is no error here.
func (l *Layer) CheckDefaults(scope Scope) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, step := range l.Own() {
		if step.Default.IsComputed() {
			diags = diags.Extend(step.checkUnneeded(scope))
		}
	}
	return diags
}

// checkUnneeded reports the errors that a computed default would have for any values.
func (s Step) checkUnneeded(scope Scope) hcl.Diagnostics {
	super := s.super(scope, memoOf(scope)).value // The layers below check their own defaults.
	val, diags := scope.Eval(s.Default.WithSuper(super))
	if diags.HasErrors() {
		val, diags = scope.Eval(typesOnly(s.Default.WithSuper(withoutValue(super))))
	}
	if !diags.HasErrors() {
		diags = diags.Extend(s.checkComputed(val, scope))
	}
	if !diags.HasErrors() && s.Kind == Default && s.Layer.Find(Merge) == nil && !val.IsNull() {
		f := newFold(s.Layer, nil)
		if _, err := f.effectiveValue(f.run(s.Layer.Ats(), Input{Value: val})); err != nil {
			diags = diags.Append(s.Unfit(err))
		}
	}
	return diags
}

func (s Step) checkComputed(val cty.Value, marks Marks) hcl.Diagnostics {
	diags := s.check(val)
	if !diags.HasErrors() && !s.Layer.Ephemeral && marks.HasEphemeral(val) {
		diags = diags.Append(s.Invalid("It is ephemeral, and the variable is not."))
	}
	return diags
}

// check refuses a default that does not fit the type, even if attributes are added to it.
func (s Step) check(val cty.Value) hcl.Diagnostics {
	for _, ty := range s.placeTypes() {
		if problems := lang.CheckPartial(ty, s.Layer.withheldFromErrors(val)); len(problems) > 0 {
			return hcl.Diagnostics{s.Invalid(strings.Join(problems, "\n"))}
		}
	}
	return nil
}

// Unfit is the error for a step's default that a [Preview] refuses.
func (s Step) Unfit(err error) *hcl.Diagnostic {
	return s.Invalid(fmt.Sprintf("It does not fit the type: %s.", err))
}

// Invalid is the error for a step's default that has a problem, given as sentences.
func (s Step) Invalid(problem string) *hcl.Diagnostic {
	l, subject := s.Layer, s.Kind.Argument()+" does not suit"
	if s.Kind == At {
		subject = fmt.Sprintf("default does not suit the place %q in", s.Path)
	}
	return report.Error(s.Range, "Invalid default value for variable", fmt.Sprintf(
		"This %s the variable %q, declared at %s%s. Change it to match that declaration.\n\n%s",
		subject, l.Below.Name, report.Place(l.DeclRange), l.byWrapper(" with the type at %s", Narrow), problem))
}

// secretMark stands in for the mark that a secret variable's value gets when it is read.
type secretMark struct{}

// withheldFromErrors keeps the keys of a secret variable's value out of messages.
func (l *Layer) withheldFromErrors(val cty.Value) cty.Value {
	if l.secret() {
		return val.Mark(secretMark{})
	}
	return val
}
