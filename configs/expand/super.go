package expand

import (
	"cmp"
	"maps"
	"slices"

	"nigari/configs/expand/term"
	"nigari/configs/steps"
	"nigari/lang"
)

// A computed default belongs to its own module, so a wrapper above that reads it
// as super gets it through an output. That holds a list of one value. It is empty
// if a call on the way is disabled, and null if the default fails, which is an
// error only for whoever needs the value.

// stepKey names a default or element default, from a layer at or above its own.
// Unlike a step, it is the same for every call of a module.
type stepKey struct {
	depth int
	kind  steps.Kind
}

func keyOf(step steps.Step, from *steps.Layer) stepKey {
	return stepKey{len(from.CallsTo(step.Layer)), step.Kind}
}

func (k stepKey) below() stepKey { return stepKey{k.depth - 1, k.kind} }

func (v *variable) down(depth int) *variable {
	for range depth {
		v = v.below
	}
	return v
}

// reveal names the outputs that bring a default up to this layer's caller.
func (v *variable) reveal(key stepKey) {
	if v.revealed[key] != "" {
		return
	}
	hint := v.Name + "_default"
	if key.kind == steps.ElementDefault {
		hint = v.Name + "_element_default"
	}
	if v.revealed[key] = v.u.claim("output", hint); key.depth > 0 {
		v.below.reveal(key.below())
	}
}

func (v *variable) writeRevealed() {
	for _, key := range slices.SortedFunc(maps.Keys(v.revealed), func(a, b stepKey) int { return cmp.Or(a.depth-b.depth, int(a.kind-b.kind)) }) {
		var value string
		if key.depth > 0 {
			value = v.fromBelow(key)
		} else {
			text := v.computed(*v.layer.Find(key.kind))
			value = term.Succeeds(text) + " ? [" + text + "] : null"
		}
		o := &output{name: v.revealed[key], extra: true}
		o.lines = settings{"description = " + term.Quote("For a wrapper of this module: a default of "+v.Name+", in a list of one."), "value = " + value}
		o.lines.flags(false, v.Ephemeral && v.down(key.depth).mayBeEphemeral(key.kind), "")
		v.u.outputs = append(v.u.outputs, o)
	}
}

// mayBeEphemeral reports whether one of this layer's defaults may read an ephemeral value.
// Terraform refuses an ephemeral output whose value is not, so that gets a warning.
func (v *variable) mayBeEphemeral(kind steps.Kind) bool {
	step := v.layer.Find(kind)
	if !v.u.readsEphemeral(step.Default.Expr, "module", "super") {
		return false
	}
	v.u.e.warn(step.Range, "Terraform may lack this feature",
		"This default reaches the wrapper above through an ephemeral output. Some releases of Terraform refuse that unless the value is ephemeral too.")
	return true
}

// fromBelow returns the list that the base reveals.
func (v *variable) fromBelow(key stepKey) string {
	output := v.Call.String() + "." + v.below.revealed[key.below()]
	if v.u.switched(v.Call.Name) == nil {
		return output
	}
	none := term.Expression("[]", term.Shape{})
	return v.writer.Choose(term.Succeeds(output), term.Just(term.Fallible(output, term.Shape{})), term.Just(none)).Text
}

// mayBeDisabled reports whether a call on the way to a step has lifecycle { enabled }.
func (v *variable) mayBeDisabled(key stepKey) bool {
	return key.depth > 0 && (v.u.switched(v.Call.Name) != nil || v.below.mayBeDisabled(key.below()))
}

func (v *variable) revealedValue(step steps.Step) term.Term {
	key := keyOf(step, v.layer)
	if !v.mayBeDisabled(key) {
		return term.Fallible(v.fromBelow(key)+"[0]", v.shapeOf(step))
	}
	return term.Fallible("[for values in ["+v.fromBelow(key)+"] : length(values) == 0 ? null : values[0]][0]", term.Shape{})
}

// super returns the default that the variable would have without this layer's.
func (v *variable) super() string {
	w, below := &v.writer, v.layer.Below
	return w.Lazily(func() term.Term {
		f := &fold{w: w, value: v.valueOf}
		value := f.run(below.Steps, input{Term: term.Null, nullIsUnset: true}).Term
		if nearest := below.NearestDefault(); f.hidden {
			value = term.Null
		} else if key := keyOf(*nearest, v.layer); nearest.Default.IsComputed() && v.mayBeDisabled(key) {
			value = w.Choose("length("+v.fromBelow(key)+") == 0", term.Just(term.Null), term.Just(value))
		}

		var result term.Term
		if ty := below.Type; value.IsConstant() || !below.TakesCollections() || lang.Partial(ty).Equals(ty) || value.Completes(ty) {
			result = v.convert(ty, below.TypeDefaults, value, true)
		} else {
			result = v.convert(lang.Partial(ty), below.TypeDefaults, value, true)
			v.u.e.warn(v.layer.Find(steps.Default).Default.Super.SourceRange(), "super is not checked for required attributes",
				"The default below is computed and merged, so it may lack an attribute that the type of %q requires. In the expanded module super then holds null for it, where Nigari would refuse a value that still lacks it.\n\nTo avoid that, write every required attribute out in that default.", v.Name)
		}
		if v.Sensitive {
			return term.Expression("sensitive("+result.Text+")", term.Shape{})
		}
		return term.Expression(result.Operand(), term.Shape{})
	}).Text
}
