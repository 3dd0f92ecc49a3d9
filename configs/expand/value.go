package expand

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"nigari/configs/expand/term"
	"nigari/configs/steps"
	"nigari/lang"
)

// given is var.name in the expanded module: what the caller gave, or the block's default.
func (v *variable) given() term.Term {
	t := term.Reference(cmp.Or(v.joined, "var."+v.Name), term.Shape{NotNull: !v.declared.nullable})
	if t.Type = v.declared.ty; v.mayArriveRaw() {
		t.Type = cty.DynamicPseudoType
	}
	return t
}

// needsExpression reports whether a step can make the base's argument differ from
// var.name. What the other steps do is said by the variable's block, or by the call.
func needsExpression(step steps.Step) bool {
	switch step.Kind {
	case steps.Merge, steps.NotNull, steps.ElementDefault, steps.Default, steps.At:
		return true
	case steps.Required, steps.Narrow, steps.Rule, steps.Transform:
	}
	return false
}

// handed returns the argument for the base.
func (v *variable) handed() term.Term {
	if v.mergeSwitch == "" && !slices.ContainsFunc(v.layer.Own(), needsExpression) {
		return v.given()
	}
	lower := v.lower()
	result, _ := v.afterOwnSteps(func(f *fold, in input) term.Term {
		if next := v.nextToMerge(); in.merging && next != nil && next.Kind == steps.Default && !next.Default.IsComputed() {
			if under := term.Constant(next.Default.Constant); !under.Flat {
				return f.w.Overlay(next.Layer.Type, under, in.Term)
			}
		}
		if in.nullIsUnset && !lower.takesNullAsUnset() && !lower.required() {
			return f.w.Fallback(v.Type, term.Constant(lower.fallback), in.Term)
		}
		return in.Term
	})
	return v.keepSensitive(result)
}

// read returns what the wrapper's own var.name becomes: the effective value.
func (v *variable) read() string {
	if v.effective != "" {
		return v.effective
	}
	v.effective = v.given().Text
	value, hidden := v.afterOwnSteps(func(f *fold, in input) term.Term {
		return f.run(v.layer.Below.Steps, in).Term
	})
	if value.Text == v.effective && v.declared.hasFullType && !v.mayArriveRaw() {
		return v.effective
	}
	ty := v.Type
	if hidden && v.layer.Find(steps.Narrow) == nil {
		ty = lang.Partial(ty) // What is hidden may supply the attributes that the value lacks.
	}
	v.effective = v.named("effective", v.keepSensitive(v.convert(ty, v.TypeDefaults, value, false))).Text
	return v.effective
}

// afterOwnSteps runs the layer's own steps and then finish, for each way in which
// the variable can be set. It reports whether something hidden lies under the result.
func (v *variable) afterOwnSteps(finish func(*fold, input) term.Term) (term.Term, bool) {
	w := &v.writer
	f := v.newFold()
	from := func(in input) term.Term {
		in = f.run(v.layer.Own(), in)
		return w.Let("", in.Term, func(t term.Term) term.Term {
			in.Term = t
			return finish(f, in)
		})
	}
	either := func(condition string, result func(bool) term.Term) term.Term {
		if condition == "" {
			return result(false)
		}
		return w.Choose(condition, func() term.Term { return result(true) }, func() term.Term { return result(false) })
	}
	set := func() term.Term {
		return either(v.takesSuperWhen(), func(takesSuper bool) term.Term {
			if takesSuper {
				return from(notSet)
			}
			return either(switchValue(v.skipSwitch), func(skip bool) term.Term {
				return either(switchValue(v.mergeSwitch), func(merging bool) term.Term {
					nullIsUnset := merging || v.declared.nullIsUnset
					return from(input{Term: v.given(), nullIsUnset: nullIsUnset, merging: merging, hasElementDefaults: skip})
				})
			})
		})
	}
	var result term.Term
	if v.declared.usesUnset() {
		result = w.Choose(term.Holds(v.given().Text+" == "+term.Literal(unset)), func() term.Term {
			return from(notSet)
		}, set)
	} else {
		result = set()
	}
	return result, f.hidden || len(f.disabled) > 0
}

// checkDepth reports the merges that plain HCL cannot follow to their end.
func (v *variable) checkDepth() {
	at := v.Call.DeclRange
	if step := firstOf(v.layer.Steps, steps.Merge, steps.ElementDefault, steps.At); step != nil {
		at = step.Range
	}
	switch {
	case v.writer.TooManyLevels:
		v.u.e.refuse(at, "Merge is too deep",
			"The objects and maps of %q are merged through more than %d levels, which is the limit for plain HCL.\n\n"+
				"Give a default for fewer levels and write it out, or flatten the type.", v.Name, term.MaxLevels)
	case v.writer.TooDeep:
		v.u.e.warn(at, "Merge is expanded to a fixed depth",
			"Neither the type of %q nor the text of its computed default says how deep their maps go, and plain HCL has no recursion. "+
				"The expanded module merges %d levels, and fails the plan if both values go deeper.\n\n"+
				"To avoid that, give the variable a type without any, or write the default's maps out.", v.Name, term.MaxDepth)
	}
}

// switchValue returns var.name, or "" for a switch that the variable does not have.
func switchValue(name string) string {
	if name == "" {
		return ""
	}
	return "var." + name
}

// keepSensitive makes a result sensitive as a whole if the variable is declared so, and the result may have lost that.
func (v *variable) keepSensitive(t term.Term) term.Term {
	if !v.Sensitive || t.Text == v.given().Text || v.Type.IsPrimitiveType() {
		return t
	}
	return term.Expression("sensitive("+t.Text+")", term.Shape{})
}

// newFold returns a fold that sees what this layer does.
func (v *variable) newFold() *fold {
	return &fold{v: v, w: &v.writer, own: v.ownDefault, visible: v.layer.Revealed(), fetch: v.fetch}
}

// ownDefaultAsWritten returns one of the layer's computed defaults, whether or not the caller's value needs it.
func (v *variable) ownDefaultAsWritten(step steps.Step) term.Term {
	if step.Kind == steps.Default && v.layer.Find(steps.Merge) != nil {
		return v.ownDefault(step) // Every value needs it.
	}
	if step.Kind == steps.At {
		return v.ownAtDefault(step)
	}
	return term.Expression(v.computed(step), v.shapeOf(step))
}

// ownDefault returns one of the layer's computed defaults, for use with the caller's value.
func (v *variable) ownDefault(step steps.Step) term.Term {
	// A computed default is evaluated only when it is needed.
	text, shape, isNull := v.computed(step), v.shapeOf(step), term.Holds(v.given().Text+" == null")
	if v.u.isPlainReference(step.Default.Expr) && !step.Default.UsesSuper() {
		return term.Fallible(text, shape)
	}
	switch {
	case step.Kind == steps.At:
		return v.ownAtDefault(step)
	case step.Kind == steps.ElementDefault && v.declared.usesUnset():
		text = term.Holds(v.given().Text+" == null || "+v.given().Text+" == "+term.Literal(unset)) + " ? null : " + text
		fallthrough
	case step.Kind == steps.ElementDefault && v.given().NotNull:
		return term.Reference(v.writer.Local("element", text), shape)
	case step.Kind == steps.ElementDefault:
		return term.Reference(v.writer.Local("element", isNull+" ? null : "+text), shape)
	case v.layer.Find(steps.Merge) != nil:
		return term.Reference(v.writer.Local("default", text), shape)
	case v.mergeSwitch != "":
		return term.Reference(v.writer.Local("default", "var."+v.mergeSwitch+" || "+isNull+" ? "+text+" : null"), shape)
	}
	return term.Expression(text, shape)
}

// computed returns the text of one of the layer's own computed defaults, as an operand.
func (v *variable) computed(step steps.Step) string {
	e := v.u.expression(step.Default.Expr)
	if !step.Default.UsesSuper() {
		return e.Operand(v.u.rewrite(e))
	}
	return e.Operand(v.u.rewriteWith(e, v.super()))
}
