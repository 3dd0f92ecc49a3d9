package expand

import (
	"slices"
	"strings"

	"nigari/configs/expand/term"
	"nigari/configs/steps"
	"nigari/lang"
)

// A computed default belongs to its own module, so a wrapper above that reads it as super needs the
// wrappers below to *reveal* it, each through an output. That output holds a list of one value. The list
// is empty if a call on the way is disabled. It is null if the default fails, which is an error only for
// whoever needs the value.

// revealKey names a computed default, from a layer at or above its own. Unlike a step, it is the same
// for every call of a module.
type revealKey struct {
	depth int        // how many layers further down it is
	kind  steps.Kind // Default, ElementDefault or At
	path  string     // of an At step

	// withLower is true for the default together with those below it, as in [fold.canTakeTogether].
	withLower bool
}

// revealed is an output that reveals a default.
type revealed struct {
	revealKey
	output string
}

// maxRevealed is how many defaults of one variable a wrapper may reveal one by one. Each wrapper above it merges
// them all again, so this keeps the plain HCL in proportion to the source.
const maxRevealed = 10

func (v *variable) depthOf(step steps.Step) int { return len(v.layer.CallsTo(step.Layer)) }

func (v *variable) keyOf(step steps.Step) revealKey {
	return revealKey{depth: v.depthOf(step), kind: step.Kind, path: step.Path.String()}
}

// ownStep returns the step of this layer that a key names.
func (v *variable) ownStep(key revealKey) steps.Step {
	if key.kind != steps.At {
		return *v.layer.Find(key.kind)
	}
	ats := v.layer.Ats()
	i, _ := slices.BinarySearchFunc(ats, strings.Split(key.path, "."), func(at steps.Step, path []string) int { return at.Path.Compare(path) })
	return ats[i]
}

// down returns the variable in the wrapper that is depth layers below.
func (v *variable) down(depth int) *variable {
	for range depth {
		v = v.below
	}
	return v
}

// askForSuper has the wrappers below reveal the defaults that this layer's super and var.name will read.
func (v *variable) askForSuper() {
	visible := v.layer.Revealed()
	if len(visible) == 0 {
		return
	}
	handed := term.Reference("handed", term.Shape{NotNull: v.shapeOf(*v.layer.Find(steps.Default)).NotNull})
	notNull := v.layer.Find(steps.NotNull) != nil
	for _, in := range []input{notSet, {Term: handed, nullIsUnset: notNull}} {
		v.rehearse(v.layer.Below.Steps, visible, in)
	}
}

// rehearse runs a fold only to find the defaults that it reads, and has those revealed.
func (v *variable) rehearse(list, visible []steps.Step, in input) {
	f := &fold{
		v: v, visible: visible,
		w:   &term.Writer{Local: func(hint, _ string) string { return "local.unused" }},
		own: func(step steps.Step) term.Term { return term.Reference("own", v.shapeOf(step)) },
		fetch: func(key revealKey) string {
			v.askToReveal(key)
			return "revealed"
		},
	}
	f.run(list, in)
}

// askToReveal gives each wrapper on the way to a default an output for it.
func (v *variable) askToReveal(key revealKey) {
	lower := v.below
	if key.depth--; lower.revealedIn(key) != "" || v.u.e.diags.HasErrors() {
		return
	}
	oneByOne := map[revealKey]bool{{depth: key.depth, kind: key.kind}: true} // The at blocks of one layer count as one.
	for _, r := range lower.revealed {
		if !r.withLower {
			oneByOne[revealKey{depth: r.depth, kind: r.kind}] = true
		}
	}
	if !key.withLower && len(oneByOne) > maxRevealed {
		v.u.e.refuse(v.Refinement.DeclRange, "Too many layers of super",
			"In plain HCL this layer would have to work out %q from the computed defaults of more than %d layers below it, "+
				"and so would each layer above. That is the limit.\n\n"+
				"Write one of these defaults without super, or join some of the wrappers.", v.Name, maxRevealed)
		return
	}
	hint := lower.Name + "_default"
	if key.kind == steps.ElementDefault {
		hint = lower.Name + "_element_default"
	}
	if key.kind == steps.At {
		hint += "_at"
	}
	lower.revealed = append(lower.revealed, revealed{key, lower.u.claim("output", hint)})
	if key.depth > 0 {
		lower.askToReveal(key)
	} else if key.withLower {
		lower.rehearse(lower.layer.Steps, lower.layer.Below.Steps, notSet)
	}
}

// revealedIn returns the name of the output with a default, or "".
func (v *variable) revealedIn(key revealKey) string {
	if i := slices.IndexFunc(v.revealed, func(r revealed) bool { return r.revealKey == key }); i >= 0 {
		return v.revealed[i].output
	}
	return ""
}

// writeRevealed adds the outputs that the wrappers above have asked for.
func (v *variable) writeRevealed() {
	for _, r := range v.revealed {
		o := &output{
			name: r.output, value: v.revealedList(r.revealKey), extra: true,
			description: "For a wrapper of this module: a default of " + v.Name + ", in a list of one.",
		}
		o.more.flags(false, v.Ephemeral && v.down(r.depth).mayBeEphemeral(r.revealKey), "")
		v.u.outputs = append(v.u.outputs, o)
	}
}

func (v *variable) revealedList(key revealKey) string {
	if key.depth > 0 {
		return v.fetch(key)
	}
	f := v.newFold()
	f.visible, f.own = v.layer.Below.Steps, v.ownDefaultAsWritten
	value := v.writer.Lazily(func() term.Term {
		if key.withLower {
			return f.run(v.layer.Steps, notSet).Term
		}
		return f.own(v.ownStep(key))
	})
	return term.Succeeds(value.Text) + " ? [" + value.Text + "] : null"
}

// mayBeEphemeral reports whether one of this layer's defaults may read an ephemeral value.
// Terraform refuses an ephemeral output whose value is not, so that gets a warning.
func (v *variable) mayBeEphemeral(key revealKey) bool {
	step := v.ownStep(key)
	if !v.u.readsEphemeral(step.Default.Expr, "module", "super") {
		return false
	}
	v.u.e.warn(step.Range, "Terraform may lack this feature",
		"This default reaches the wrapper above through an ephemeral output. "+
			"Some releases of Terraform refuse that unless the value is ephemeral too.")
	return true
}

// fetch returns an expression for the list in which the base reveals a default.
func (v *variable) fetch(key revealKey) string {
	key.depth--
	output := v.Call.String() + "." + v.below.revealedIn(key)
	if v.u.enabledArgument(v.Call.Name) == nil {
		return output
	}
	none := term.Expression("[]", term.Shape{})
	return v.writer.Choose(term.Succeeds(output), term.Just(term.Fallible(output, term.Shape{})), term.Just(none)).Text
}

// mayBeDisabled reports whether one of the next depth calls down the chain has lifecycle { enabled }.
func (v *variable) mayBeDisabled(depth int) bool {
	return depth > 0 && (v.u.enabledArgument(v.Call.Name) != nil || v.below != nil && v.below.mayBeDisabled(depth-1))
}

// super returns the default that the variable would have without this layer's, as an operand.
func (v *variable) super() string {
	w, below := &v.writer, v.layer.Below
	return w.Lazily(func() term.Term {
		f := v.newFold()
		value := f.run(below.Steps, notSet).Term
		if f.hidden {
			value = term.Null
		} else if len(f.disabled) > 0 {
			value = w.Choose("("+strings.Join(f.disabled, " || ")+")", term.Just(term.Null), term.Just(value))
		}

		ty := below.Type
		if !value.IsConstant() && below.TakesCollections() && !value.Completes(ty) {
			ty = lang.Partial(ty)
			v.u.e.warn(v.layer.Find(steps.Default).Default.Super.SourceRange(), "super is not checked for required attributes",
				"The default below is computed and merged, so it may lack an attribute that the type of %q requires. "+
					"Nigari refuses a value without that attribute. In the expanded module, super has null for it instead.\n\n"+
					"To avoid that, write every required attribute out in that default.", v.Name)
		}
		result := v.convert(ty, below.TypeDefaults, value, true)
		if v.Sensitive {
			return term.Expression("sensitive("+result.Text+")", term.Shape{})
		}
		return term.Expression(result.Operand(), term.Shape{})
	}).Text
}
