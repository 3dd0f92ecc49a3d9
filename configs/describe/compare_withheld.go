package describe

import (
	"cmp"
	"slices"
	"strings"

	"nigari/configs/internal/source"
	"nigari/internal/sorted"
)

// withheldNames holds the names that the two sides fix or leave out. A name of one call has the same key on both.
type withheldNames struct {
	before, after map[string]*withheld
}

// pairWithheld is needed since an interface gives the plain name to whichever call comes first.
// A name whose call is gone keeps its key, so that it is compared with that of a renamed call.
func pairWithheld(before, after []map[string]*withheld) withheldNames {
	paired := withheldNames{map[string]*withheld{}, map[string]*withheld{}}
	qualified := func(key string, w *withheld) string {
		return w.Module + "." + key[strings.LastIndexByte(key, '.')+1:]
	}
	keys := map[string]string{} // the later side's, by qualified name
	for _, names := range after {
		for _, key := range sorted.Keys(names) {
			w := names[key]
			if paired.after[key] != nil {
				key = qualified(key, w)
			}
			paired.after[key], keys[qualified(key, w)] = w, key
		}
	}
	for _, matched := range []bool{true, false} {
		for _, names := range before {
			for _, key := range sorted.Keys(names) {
				switch later, found := keys[qualified(key, names[key])]; {
				case found != matched:
				case found:
					paired.before[later] = names[key]
				case paired.before[key] == nil:
					paired.before[key] = names[key]
				default:
					paired.before[qualified(key, names[key])] = names[key]
				}
			}
		}
	}
	return paired
}

// isFixed is false for nil.
func (w *withheld) isFixed() bool {
	return w != nil && w.Source != ""
}

// canSetByBlock reports whether an arguments block can set a variable that was fixed.
func (in *Interface) canSetByBlock(fixed *withheld) bool {
	b := in.ArgumentBlocks[fixed.Module]
	return b != nil && len(fixed.Steps) > 0 && b.Variables[fixed.Steps[0].Name] != nil
}

func (w *withheld) state() string {
	if w.isFixed() {
		return "fixed"
	}
	return "left out"
}

func (w *withheld) text() string {
	return cmp.Or(w.Source, w.defaulted.text())
}

func (w *withheld) value() string {
	return source.OneLine(w.text())
}

const sameValue = ", with the same value"

func (c *comparer) withheld(was, is *withheld) {
	switch {
	case was.state() != is.state() && same(was.text(), is.text()):
		c.add(harmless, "now "+is.state()+sameValue, "", "")
	case was.state() != is.state():
		c.add(changesPlan, "now "+is.state(), was.value(), is.value())
	case is.Source == "":
		c.defaults("left out, and its default", was.defaulted, is.defaulted, false)
	case !same(was.text(), is.text()):
		c.add(changesPlan, "fixed value", was.value(), is.value())
	}
	if c.hasSteps {
		c.withheldTypes(was, is)
		c.steps(was.Steps, is.Steps, false)
	}
}

// withheldTypes compares the types of a fixed or left-out variable. No caller gives its value, so no change of them is breaking.
func (c *comparer) withheldTypes(was, is *withheld) {
	first := len(c.Changes)
	if was.Type != "" {
		c.types(was.Type, is.Type, false)
	}
	if was.Default != nil && is.Default != nil && !is.DefaultPartial {
		// The defaults have been compared with their attributes filled in.
		c.Changes = append(c.Changes[:first], slices.DeleteFunc(c.Changes[first:], func(each change) bool { return !strings.HasPrefix(each.Change, "type") })...)
	}
	c.typesBelow(was.Type, is.Type, was.Steps, is.Steps)
	for i := first; i < len(c.Changes); i++ {
		c.Changes[i].Impact, c.Changes[i].Change = changesPlan, is.state()+", "+c.Changes[i].Change
	}
}
