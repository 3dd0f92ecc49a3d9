package expand

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/expand/internal/editor"
	"nigari/configs/expand/term"
	"nigari/configs/inherit"
	"nigari/configs/steps"
	"nigari/configs/twin"
	"nigari/internal/sorted"
)

// variable is an inherited variable of one unit.
type variable struct {
	*inherit.Variable
	u     *unit
	layer *steps.Layer
	below *variable // nil if the base declares it

	// In Nigari a wrapper hands down more than a value. Where a wrapper above needs that, the module gains
	// a bool variable for it, a *switch*. Each of these is that variable's name, or "".
	//
	// mergeSwitch says that the value is to be merged over the default, and not to replace it.
	// skipSwitch says that the value has its element defaults already.
	mergeSwitch, skipSwitch string

	// revealed are the outputs through which a wrapper above reads computed defaults as super.
	revealed []revealed

	declared  declaration
	rules     []string // the validation blocks of the generated variable block
	effective string   // the reference that replaces var.name in the module, once something has read it
	joined    string   // the local with the value of whichever name is set, or "" if the variable has one name
	writer    term.Writer
}

// inherit lists the unit's inherited variables.
func (u *unit) inherit() {
	for _, c := range u.Calls {
		for _, block := range u.declarations("module", c.Name) {
			for _, inherits := range editor.Nested(block.Body, "inherits") {
				u.comments[c] = u.fileOf(block).Comments(inherits) // The last one counts.
			}
		}
		first := len(u.variables)
		for _, name := range sorted.Keys(c.Base.Variables) {
			inherited := c.Inherited(name)
			if inherited == nil {
				continue
			}
			v := &variable{Variable: inherited, u: u, layer: inherited.Layer()}
			if base := u.called[c.Name]; base != nil {
				v.below = base.byName[name]
			}
			for _, expr := range v.Refinement.Computed() {
				for _, traversal := range expr.Variables() {
					v.writer.Reserved = append(v.writer.Reserved, traversal.RootName())
				}
			}
			v.writer.Local = v.local
			for _, other := range v.OtherNames() {
				u.taken["var."+other] = true
			}
			u.variables, u.byName[v.Name] = append(u.variables, v), v
		}
		slices.SortStableFunc(u.variables[first:], func(a, b *variable) int {
			return cmp.Or(b.declaredAt()-a.declaredAt(), inSourceOrder(a.DeclRange, b.DeclRange))
		})
	}
}

// declaredAt returns how many layers below the variable block is.
func (v *variable) declaredAt() int {
	depth := 0
	for lower := v.Variable; lower.Base != nil; lower = lower.Base {
		depth++
	}
	return depth
}

// inSourceOrder compares two places in one module. The order depends neither on the working directory, nor on
// whether a file has become a .nigari.hcl source yet.
func inSourceOrder(a, b hcl.Range) int {
	name := func(at hcl.Range) string { return twin.Of(filepath.Base(at.Filename)) }
	return cmp.Or(cmp.Compare(name(a), name(b)), a.Start.Byte-b.Start.Byte)
}

// askBelow tells the wrappers below what this one needs of them.
func (v *variable) askBelow() {
	v.passMergeDown(false)
	for upper := v; v.skipsElementDefaultsWhen() != "" && upper.tellsBelowToSkip(); upper = upper.below {
		if lower := upper.below; lower.skipSwitch == "" {
			lower.skipSwitch = lower.u.claim("var", lower.Name+"_settled")
		}
	}
	v.askForSuper()
}

// isAsked reports whether a wrapper above has made this module's plain HCL differ from what it would be alone.
func (u *unit) isAsked() bool {
	return slices.ContainsFunc(u.variables, func(v *variable) bool {
		return v.mergeSwitch != "" || v.skipSwitch != "" || len(v.revealed) > 0
	})
}

// passMergeDown gives a merge switch to each wrapper below that has to be told of a merge.
// merging says whether one is under way when the value reaches this layer.
func (v *variable) passMergeDown(merging bool) {
	if v.leavesMergeToBelow(merging) {
		if v.below.mergeSwitch == "" {
			v.below.mergeSwitch = v.below.u.claim("var", v.below.Name+"_merge")
		}
		v.below.passMergeDown(true)
	}
}

// handsDownMerge reports whether a merge is still under way after this layer,
// given whether one was before it.
func (v *variable) handsDownMerge(merging bool) bool {
	if v.layer.Find(steps.Default) != nil || !merging && v.layer.Find(steps.Merge) == nil {
		return false
	}
	if v.layer.Find(steps.Transform) == nil && v.layer.Find(steps.Narrow) == nil {
		return true
	}
	target := firstOf(v.layer.Below.Steps, steps.Default) // If it is constant, var.name holds it already.
	return target != nil && target.Default.IsComputed()
}

// nextToMerge returns the first step below that a merge under way matters to, or nil.
func (v *variable) nextToMerge() *steps.Step {
	for i, step := range v.layer.Below.Steps {
		switch step.Kind {
		case steps.Merge, steps.ElementDefault, steps.Default, steps.At, steps.Narrow, steps.Transform:
			return &v.layer.Below.Steps[i]
		case steps.NotNull, steps.Required, steps.Rule:
		}
	}
	return nil
}

// leavesMergeToBelow reports whether the wrapper below has to be told of a merge.
// It need not be if it merges anyway, or if this one can lay the value on a constant.
func (v *variable) leavesMergeToBelow(merging bool) bool {
	if !v.handsDownMerge(merging) || v.below == nil {
		return false
	}
	next := v.nextToMerge()
	if next == nil || next.Kind == steps.Merge || next.Kind == steps.Default && !next.Default.IsComputed() {
		return false
	}
	return firstOf(v.layer.Below.Steps, steps.Default, steps.ElementDefault) != nil
}

// skipsElementDefaultsWhen returns the condition under which this layer makes its value skip the element defaults below, or "".
func (v *variable) skipsElementDefaultsWhen() string {
	if v.layer.Find(steps.Narrow) != nil {
		return "true"
	}
	return v.takesSuperWhen()
}

// takesSuperWhen returns the condition under which default = super supplies the value. It is "" unless
// the layer has that default, and there are element defaults below for it to skip.
func (v *variable) takesSuperWhen() string {
	if own := v.layer.Find(steps.Default); own == nil || !own.HandsOnSuper() || !v.hasElementDefaultsBelow() {
		return ""
	}
	return term.Holds(v.given().Text + " == null")
}

// tellsBelowToSkip reports whether the wrapper below has to be told that a value is to skip its element defaults.
func (v *variable) tellsBelowToSkip() bool {
	resets := v.layer.Find(steps.Transform) != nil || v.layer.Find(steps.Narrow) != nil && v.layer.Blind() != nil
	return !resets && v.hasElementDefaultsBelow()
}

// hasElementDefaultsBelow reports whether a layer below has an element default or an at block. A value skips both or neither.
func (v *variable) hasElementDefaultsBelow() bool {
	return firstOf(v.layer.Below.Steps, steps.ElementDefault, steps.At) != nil
}

// firstOf returns the first step of one of the kinds, or nil.
func firstOf(list []steps.Step, kinds ...steps.Kind) *steps.Step {
	if i := slices.IndexFunc(list, func(step steps.Step) bool { return slices.Contains(kinds, step.Kind) }); i >= 0 {
		return &list[i]
	}
	return nil
}

// handDown adds the arguments for the base.
func (v *variable) handDown() {
	add := func(name, value string) {
		v.u.arguments[v.Call.Name] = append(v.u.arguments[v.Call.Name], editor.Argument{Name: name, Value: value})
	}
	switch {
	case v.layer.Find(steps.Transform) != nil:
		// Stock wants a required argument in the original block, even if an override replaces it.
		isRequired := v.lower().required() && len(v.Base.Previous) == 0
		if isRequired && editor.Attributes(v.u.declarations("module", v.Call.Name)[0].Body)[v.Base.Name] == nil {
			add(v.Base.Name, v.given().Text)
		}
	case v.layer.Find(steps.Narrow) != nil:
		add(v.Base.CurrentName(), v.read())
	default:
		add(v.Base.CurrentName(), v.named("", v.handed()).Text)
	}
	switch {
	case v.leavesMergeToBelow(false):
		add(v.below.mergeSwitch, "true")
	case v.mergeSwitch != "" && v.leavesMergeToBelow(true):
		add(v.below.mergeSwitch, "var."+v.mergeSwitch)
	}
	conditions := slices.DeleteFunc([]string{v.skipsElementDefaultsWhen(), switchValue(v.skipSwitch)}, func(c string) bool { return c == "" })
	if len(conditions) > 0 && v.tellsBelowToSkip() {
		add(v.below.skipSwitch, strings.Join(conditions, " || "))
	}
	v.writeRevealed()
	if v.Deprecated != "" && v.Base.Deprecated != "" {
		v.u.e.warn(v.Call.DeclRange, "Deprecated variable is always set",
			"Plain HCL cannot leave an argument out, so the expanded module always passes %q to %s, "+
				"which may warn of it although no caller set it. To avoid that, add it to except_variables.", v.Base.Name, v.Call)
	}
}

// named returns a reference to a term, which goes into a local if need be.
func (v *variable) named(role string, t term.Term) term.Term {
	return v.writer.Let(role, t, func(t term.Term) term.Term { return t })
}
