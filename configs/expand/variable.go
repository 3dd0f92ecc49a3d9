package expand

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/expand/internal/editor"
	"nigari/configs/expand/term"
	"nigari/configs/inherit"
	"nigari/configs/steps"
	"nigari/internal/sorted"
)

// variable is an inherited variable of one unit.
type variable struct {
	*inherit.Variable
	u     *unit
	layer *steps.Layer
	below *variable // nil if the base declares it

	// These are for the wrappers above, which in Nigari hand down more than a value.
	mergeSwitch   string             // a variable that says that a merge is under way
	settledSwitch string             // one that says that the element defaults are in the value already
	marked        bool               // one of them makes the variable sensitive
	revealed      map[stepKey]string // outputs with the computed defaults that super reads

	declared declaration
	rules    []string // the validation blocks that stay
	view     string   // what var.name becomes, once something reads it
	writer   term.Writer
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
			v := &variable{Variable: inherited, u: u, layer: inherited.Layer(), revealed: map[stepKey]string{}}
			if base := u.called[c.Name]; base != nil {
				v.below = base.byName[name]
			}
			v.writer.Local = func(hint, text string) string { return u.local(strings.TrimSuffix(v.Name+"_"+hint, "_"), text) }
			u.variables, u.byName[v.Name] = append(u.variables, v), v
		}
		slices.SortStableFunc(u.variables[first:], func(a, b *variable) int { return inSourceOrder(a.DeclRange, b.DeclRange) })
	}
}

func inSourceOrder(a, b hcl.Range) int {
	return cmp.Or(cmp.Compare(a.Filename, b.Filename), a.Start.Byte-b.Start.Byte)
}

// askBelow tells the wrappers below what this one needs of them.
func (v *variable) askBelow() {
	v.passMergeDown(false)
	for upper := v; v.settledWhen() != "" && upper.handsDownSettled(); upper = upper.below {
		if lower := upper.below; lower.settledSwitch == "" {
			lower.settledSwitch = lower.u.claim("var", lower.Name+"_settled")
		}
	}
	for lower := v.below; v.Sensitive && lower != nil; lower = lower.below {
		lower.marked = true
	}
	for _, step := range v.layer.Revealed() {
		v.below.reveal(keyOf(step, v.layer.Below))
	}
}

// isAsked reports whether a wrapper above has made this module's plain HCL differ from what it would be alone.
func (u *unit) isAsked() bool {
	return slices.ContainsFunc(u.variables, func(v *variable) bool {
		return v.mergeSwitch != "" || v.settledSwitch != "" || v.marked && !v.Sensitive || len(v.revealed) > 0
	})
}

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
	return firstOf(v.layer.Below.Steps, steps.Merge, steps.ElementDefault, steps.Default, steps.Narrow, steps.Transform)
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

// settledWhen returns the condition under which this layer makes its value skip the element defaults below.
func (v *variable) settledWhen() string {
	if v.layer.Find(steps.Narrow) != nil {
		return "true"
	}
	return v.settles()
}

// settles returns the condition under which default = super takes over, if the
// layer says that and there are element defaults below for it to skip.
func (v *variable) settles() string {
	if own := v.layer.Find(steps.Default); own == nil || !own.Default.IsJustSuper() || firstOf(v.layer.Below.Steps, steps.ElementDefault) == nil {
		return ""
	}
	return term.Holds(v.given().Text + " == null")
}

// handsDownSettled reports whether the wrapper below has to be told of such a value.
func (v *variable) handsDownSettled() bool {
	resets := v.layer.Find(steps.Transform) != nil || v.layer.Find(steps.Narrow) != nil && v.layer.Blind() != nil
	return !resets && firstOf(v.layer.Below.Steps, steps.ElementDefault) != nil
}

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
		if v.lower().required() && editor.Attributes(v.u.declarations("module", v.Call.Name)[0].Body)[v.Base.Name] == nil {
			add(v.Base.Name, v.given().Text)
		}
	case v.layer.Find(steps.Narrow) != nil:
		add(v.Base.Name, v.read())
	default:
		add(v.Base.Name, v.named("", v.handed()).Text)
	}
	switch {
	case v.leavesMergeToBelow(false):
		add(v.below.mergeSwitch, "true")
	case v.mergeSwitch != "" && v.leavesMergeToBelow(true):
		add(v.below.mergeSwitch, "var."+v.mergeSwitch)
	}
	if conditions := slices.DeleteFunc([]string{v.settledWhen(), reference(v.settledSwitch)}, func(c string) bool { return c == "" }); len(conditions) > 0 && v.handsDownSettled() {
		add(v.below.settledSwitch, strings.Join(conditions, " || "))
	}
	v.writeRevealed()
	if v.Deprecated != "" && v.Base.Deprecated != "" {
		v.u.e.warn(v.Call.DeclRange, "Deprecated variable is always set",
			"Plain HCL cannot leave an argument out, so the expanded module always passes %q to %s, which may warn of it although no caller set it. To avoid that, add it to except_variables.", v.Base.Name, v.Call)
	}
}

// named returns a reference to a term, which goes into a local if need be.
func (v *variable) named(hint string, t term.Term) term.Term {
	return v.writer.Let(hint, t, func(t term.Term) term.Term { return t })
}
