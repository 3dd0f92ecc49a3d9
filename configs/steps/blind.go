package steps

import (
	"slices"

	"nigari/configs/block"
)

// Blind says how a layer's var.name falls short of what the base will receive,
// because a layer below computes some or all of it.
type Blind struct {
	Step Step // the nearest computed default that is hidden from the layer

	// Null is true if var.name is null when the caller gives nothing.
	Null bool

	// Merged is true if something hidden is laid under a value that is given.
	Merged bool

	// Harmless is true if an argument can transform var.name without loss: all
	// that is hidden is laid under its result later.
	Harmless bool

	// Revealable is true if a default that uses super would show it.
	Revealable bool
}

// Blind returns nil if the layer sees the whole value.
func (l *Layer) Blind() *Blind {
	v := view{from: l}
	var hidden []Step
	for step := range computedIn(l.Steps, (*block.Default).UsesSuper) {
		if step.Layer != l && !v.reveals(step) {
			hidden = append(hidden, step)
		}
	}
	if len(hidden) == 0 {
		return nil
	}
	nearest, laidUnder := l.NearestDefault(), l.laidUnder()
	b := &Blind{
		Step:       hidden[0],
		Null:       nearest != nil && nearest.Layer != l && nearest.Default.IsComputed(),
		Revealable: nearest != nil && l.Below.NearestDefault() != nil && !hidden[len(hidden)-1].isRepeated(l.repeatedSteps()),
		Merged:     slices.ContainsFunc(hidden, func(step Step) bool { return laidUnder[step.Default] }),
		// The type's optional() defaults are in var.name, and would count as given.
		Harmless: l.TypeDefaults == nil && !slices.ContainsFunc(hidden, func(step Step) bool { return !laidUnder[step.Default] }),
	}
	if b.Null {
		b.Step = *nearest
	}
	return b
}

// laidUnder returns the defaults, from this layer down, that are laid under a value that is given.
func (l *Layer) laidUnder() map[*block.Default]bool {
	found, merging := map[*block.Default]bool{}, false
	for _, step := range l.Steps {
		switch step.Kind {
		case Merge:
			merging = true
		case ElementDefault, At:
			found[step.Default] = true
		case Default:
			found[step.Default], merging = merging, false
		case NotNull, Required, Narrow, Rule, Transform:
		}
	}
	return found
}
