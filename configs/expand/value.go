package expand

import (
	"slices"

	"nigari/configs/expand/term"
	"nigari/configs/steps"
	"nigari/lang"
)

// given is var.name in the expanded module: what the caller gave, or the block's default.
func (v *variable) given() term.Term {
	t := term.Reference("var."+v.Name, term.Shape{NotNull: !v.declared.nullable})
	t.Type = v.declared.ty
	return t
}

// handed returns the argument for the base.
func (v *variable) handed() term.Term {
	if v.mergeSwitch == "" && firstOf(v.layer.Own(), steps.Merge, steps.NotNull, steps.ElementDefault, steps.Default) == nil {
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
	if v.view != "" {
		return v.view
	}
	v.view = v.given().Text
	value, hidden := v.afterOwnSteps(func(f *fold, in input) term.Term {
		return f.run(v.layer.Below.Steps, in).Term
	})
	if value.Text == v.view && v.declared.whole {
		return v.view
	}
	ty := v.Type
	if hidden && v.layer.Find(steps.Narrow) == nil {
		ty = lang.Partial(ty) // What is hidden may supply the attributes that the value lacks.
	}
	v.view = v.named("effective", v.keepSensitive(v.convert(ty, v.TypeDefaults, value, false))).Text
	return v.view
}

// afterOwnSteps runs the layer's own steps and then finish, for each way in which
// the variable can be set. It reports whether something hidden lies under the result.
func (v *variable) afterOwnSteps(finish func(*fold, input) term.Term) (term.Term, bool) {
	w := &v.writer
	f := &fold{w: w, value: v.valueOf}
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
		return either(v.settles(), func(takesSuper bool) term.Term {
			if takesSuper {
				return from(input{Term: term.Null, nullIsUnset: true})
			}
			return either(reference(v.settledSwitch), func(settled bool) term.Term {
				return either(reference(v.mergeSwitch), func(merging bool) term.Term {
					return from(input{Term: v.given(), nullIsUnset: merging || v.declared.nullIsUnset, merging: merging, settled: settled})
				})
			})
		})
	}
	var result term.Term
	if v.declared.usesUnset() {
		result = w.Choose(term.Holds(v.given().Text+" == "+term.Literal(unset)), func() term.Term {
			return from(input{Term: term.Null, nullIsUnset: true})
		}, set)
	} else {
		result = set()
	}
	if w.TooDeep {
		step := firstOf(v.layer.Steps, steps.Merge, steps.ElementDefault)
		at := v.Call.DeclRange
		if step != nil {
			at = step.Range
		}
		v.u.e.warn(at, "Merge is expanded to a fixed depth",
			"Neither the type of %q nor the text of its computed default says how deep their maps go, and plain HCL has no recursion. The expanded module merges %d levels, and fails the plan if both values go deeper.\n\nTo avoid that, give the variable a type without any, or write the default's maps out.", v.Name, term.MaxDepth)
	}
	return result, f.hidden
}

// reference returns var.name, or "" for a switch that the variable does not have.
func reference(name string) string {
	if name == "" {
		return ""
	}
	return "var." + name
}

// keepSensitive restores the mark of the variable as a whole, which a merge with null loses.
func (v *variable) keepSensitive(t term.Term) term.Term {
	given := v.given().Text
	switch {
	case t.Text == given || v.Type.IsPrimitiveType():
		return t
	case v.Sensitive:
		return term.Expression("sensitive("+t.Text+")", term.Shape{})
	case !v.marked:
		return t
	}
	t = v.named("unmarked", t)
	return term.Expression("["+t.Text+", sensitive("+t.Text+")][issensitive("+given+") ? 1 : 0]", term.Shape{})
}

// valueOf returns a step's default, if this layer can see it.
func (v *variable) valueOf(step steps.Step) (term.Term, bool) {
	switch {
	case !step.Default.IsComputed():
		return term.Constant(step.Default.Constant), true
	case step.Layer != v.layer:
		if !slices.ContainsFunc(v.layer.Revealed(), func(s steps.Step) bool { return s.Default == step.Default }) {
			return term.Term{}, false
		}
		return v.revealedValue(step), true
	}

	// A computed default is evaluated only when it is needed.
	text, shape, isNull := v.computed(step), v.shapeOf(step), term.Holds(v.given().Text+" == null")
	if v.u.isPlainReference(step.Default.Expr) && !step.Default.UsesSuper() {
		return term.Fallible(text, shape), true
	}
	switch {
	case step.Kind == steps.ElementDefault && v.declared.usesUnset():
		text = term.Holds(v.given().Text+" == null || "+v.given().Text+" == "+term.Literal(unset)) + " ? null : " + text
		fallthrough
	case step.Kind == steps.ElementDefault && v.given().NotNull:
		return term.Reference(v.writer.Local("element", text), shape), true
	case step.Kind == steps.ElementDefault:
		return term.Reference(v.writer.Local("element", isNull+" ? null : "+text), shape), true
	case v.layer.Find(steps.Merge) != nil:
		return term.Reference(v.writer.Local("default", text), shape), true
	case v.mergeSwitch != "":
		return term.Reference(v.writer.Local("default", "var."+v.mergeSwitch+" || "+isNull+" ? "+text+" : null"), shape), true
	}
	return term.Expression(text, shape), true
}

// computed returns the text of one of the layer's own computed defaults, as an operand.
func (v *variable) computed(step steps.Step) string {
	e := v.u.expression(step.Default.Expr)
	if !step.Default.UsesSuper() {
		return e.Operand(v.u.rewrite(e))
	}
	return e.Operand(v.u.rewriteWith(e, v.super()))
}
