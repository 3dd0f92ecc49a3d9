package steps

import "slices"

// Kind says what a step does. The constants' values are released, so a new kind
// goes last. Their order means nothing: what is true of a kind is in its row of
// the table below, and package inherit puts the steps of a layer in order.
type Kind int

const (
	// Merge asks for the next Default, in this layer or below, to be laid under
	// the value instead of being replaced by it.
	Merge Kind = iota

	// NotNull makes null mean "not given".
	NotNull

	// Required refuses a value that is not given.
	Required

	// ElementDefault is laid under each element of a given value.
	ElementDefault

	// Default takes the place of a value that is not given.
	Default

	// Narrow converts the value to the layer's own type, and hands down the result.
	Narrow

	// Rule checks the layer's var.name.
	Rule

	// Transform hands down the result of the call's argument in place of the value.
	Transform

	// At is laid under each place that its path leads to, in a value that is given or that its own layer supplies.
	At
)

// traits is what is true of every step of one kind.
type traits struct {
	// argument is the argument or block of a nested variable block that makes the
	// step. It is empty for a step that comes from elsewhere.
	argument string

	// decidesValue is true if the step has a part in what var.name holds, or in
	// whether the variable has a value at all.
	decidesValue bool

	// needsCollection is true if the step makes no sense for a string, number or bool.
	needsCollection bool

	// dropsNull is the kind's part of the rule in [Step.DropsNull].
	dropsNull func(Step) bool
}

var kinds = map[Kind]traits{
	Merge:          {argument: "merge", decidesValue: true, needsCollection: true, dropsNull: always},
	NotNull:        {argument: "nullable", decidesValue: true, dropsNull: always},
	Required:       {argument: "required", decidesValue: true, dropsNull: ifDroppedBelow},
	ElementDefault: {argument: "element_default", decidesValue: true, needsCollection: true, dropsNull: never},
	Default:        {argument: "default", decidesValue: true, dropsNull: ifComputedOrNotNullable},
	Narrow:         {argument: "type", decidesValue: true, dropsNull: never},
	Rule:           {argument: "validation", dropsNull: never},
	Transform:      {dropsNull: never},
	At:             {argument: "at", decidesValue: true, needsCollection: true, dropsNull: never},
}

// Argument returns the name of the argument or block, in a nested variable block,
// that makes a step of this kind. It is empty for Transform, which the call makes.
func (k Kind) Argument() string {
	return kinds[k].argument
}

// DecidesValue reports whether a step of this kind has a part in what var.name
// holds, or in whether the variable has a value at all.
func (k Kind) DecidesValue() bool {
	return kinds[k].decidesValue
}

// NeedsCollection reports whether a step of this kind lays something under a
// value's parts, which makes no sense for a string, number or bool.
func (k Kind) NeedsCollection() bool {
	return kinds[k].needsCollection
}

// DropsNull reports whether the step takes null to mean "not given". This is the
// one rule for that, and every reader of the steps asks it:
//
//	merge = true, nullable = false   always
//	default                          if it is computed, or the variable is not nullable
//	required = true                  if the variable is not nullable, or any layer from
//	                                 here down merges or computes a default
//
// A null that Merge or NotNull has dropped stays "not given" for the steps that
// follow, so a reader has to remember that it has passed one of them.
func (s Step) DropsNull() bool {
	return kinds[s.Kind].dropsNull(s)
}

// DropsNull reports whether one of the layer's own steps takes null to mean "not given".
func (l *Layer) DropsNull() bool {
	return slices.ContainsFunc(l.Own(), Step.DropsNull)
}

func always(Step) bool { return true }
func never(Step) bool  { return false }

func ifComputedOrNotNullable(s Step) bool {
	return s.Default.IsComputed() || !s.Layer.Nullable
}

// ifDroppedBelow keeps null from satisfying required = true and then getting a default after all.
func ifDroppedBelow(s Step) bool {
	return !s.Layer.Nullable || slices.ContainsFunc(s.Layer.Steps, func(step Step) bool {
		return step.Kind == Merge || (step.Kind == Default && step.Default.IsComputed())
	})
}
