package describe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"nigari/configs/internal/source"
	"nigari/internal/sorted"
)

// comparison is the result of -diff.
type comparison struct {
	FormatVersion string   `json:"format_version"`
	Changes       []change `json:"changes"`

	// NotCompared says where a change would have gone unseen.
	NotCompared []string `json:"not_compared,omitempty"`
}

type change struct {
	Impact impact `json:"impact"`
	Kind   string `json:"kind"` // variable, arguments, resource, output or provider
	Name   string `json:"name"`
	Change string `json:"change"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

type impact string

const (
	breaksCaller impact = "breaking"
	changesPlan  impact = "plan"
	offered      impact = "new"
	harmless     impact = "other"
)

var impacts = []impact{breaksCaller, changesPlan, offered, harmless}

// comparer compares two interfaces, one name at a time.
type comparer struct {
	comparison
	before, after *Interface
	hasSteps      bool // false if before has version 1.0

	// oneSided holds the calls that only one of the two inherits through, and whether
	// a name was skipped for that. The other has no record of what they fix or leave out.
	oneSided map[string]bool

	kind, name string
	secrets    map[string]bool
}

func compare(before, after *Interface, names patterns) *comparison {
	c := &comparer{
		comparison: comparison{FormatVersion: formatVersion, Changes: []change{}},
		before:     before, after: after, hasSteps: before.FormatVersion != "1.0",
		oneSided: map[string]bool{}, secrets: map[string]bool{},
	}
	earlier, later := before.bases(), after.bases()
	for _, call := range union(earlier, later) {
		if earlier[call] != later[call] {
			c.oneSided[call] = false
		}
	}
	if len(names) > 0 {
		before.keep(names)
		after.keep(names)
	}

	c.kind = "variable"
	for _, c.name = range slices.Compact(slices.Sorted(slices.Values(slices.Concat(
		union(before.Variables, after.Variables), union(before.Fixed, after.Fixed), union(before.LeftOut, after.LeftOut))))) {
		c.input()
	}
	c.argumentBlocks()
	c.resources()
	c.kind = "output"
	for _, c.name = range union(before.Outputs, after.Outputs) {
		c.output(before.Outputs[c.name], after.Outputs[c.name])
	}
	if c.hasSteps {
		c.leftOutOutputs()
		c.providers()
	}
	slices.SortStableFunc(c.Changes, func(a, b change) int {
		return cmp.Compare(slices.Index(impacts, a.Impact), slices.Index(impacts, b.Impact))
	})
	c.noteGaps()
	return &c.comparison
}

func union[T any](a, b map[string]T) []string {
	all := map[string]T{}
	maps.Copy(all, a)
	maps.Copy(all, b)
	return sorted.Keys(all)
}

// bases returns the module's own calls that it inherits through.
func (in *Interface) bases() map[string]bool {
	calls := map[string]bool{}
	for _, v := range in.Variables {
		calls[firstCall(v.InheritedFrom)] = true
	}
	for _, o := range in.Outputs {
		calls[firstCall(o.InheritedFrom)] = true
	}
	for _, all := range []map[string]*withheld{in.Fixed, in.LeftOut, in.LeftOutOutputs} {
		for _, w := range all {
			calls[firstCall(w.Module)] = true
		}
	}
	return calls
}

func firstCall(path string) string {
	first, _, _ := strings.Cut(path, ".module.")
	return first
}

// comparable reports whether both interfaces would have had a record of a name.
func (c *comparer) comparable(w *withheld) bool {
	call := firstCall(w.Module)
	_, oneSided := c.oneSided[call]
	if oneSided {
		c.oneSided[call] = true
	}
	return !oneSided
}

func (c *comparer) noteGaps() {
	if !c.hasSteps {
		c.NotCompared = append(c.NotCompared, "The file has format 1.0, which records no transforming arguments, text of rules, locals, left-out names, types of fixed names or provider configurations.")
	}
	for _, call := range sorted.Keys(c.oneSided) {
		if c.oneSided[call] {
			c.NotCompared = append(c.NotCompared, fmt.Sprintf("What the call %s fixes or leaves out, since only one of the two inherits through it.", call))
		}
	}
	if len(c.secrets) > 0 {
		c.NotCompared = append(c.NotCompared, "The secret values of "+strings.Join(sorted.Keys(c.secrets), ", ")+".")
	}
}

// add records a change of the current name. What is secret now may stand in the
// earlier file in the clear, and is not repeated.
func (c *comparer) add(impact impact, what, before, after string) {
	if before != "" && (strings.Contains(after, hidden) || c.secretNow()) {
		before = hidden
	}
	c.Changes = append(c.Changes, change{impact, c.kind, c.name, what, before, after})
}

func (c *comparer) secretNow() bool {
	return (c.kind == "variable" || c.kind == "arguments") && c.secrets[c.name]
}

// input compares a name that is a variable, fixed or left out, and may have gone from one to another.
func (c *comparer) input() {
	was, is := c.before.Variables[c.name], c.after.Variables[c.name]
	wasHeld, isHeld := c.before.held(c.name), c.after.held(c.name)
	if is != nil && is.holdsSecret() || isHeld != nil && (holdsSecret(isHeld.Steps) || strings.Contains(isHeld.Type, hidden)) {
		c.secrets[c.name] = true
	}
	switch {
	case was != nil && is != nil:
		c.variable(was, is)
		// If the argument hands the variable on, its steps have said all there is.
		if wasHeld != nil && isHeld != nil && source.Normal(isHeld.Source, c.name) == source.Normal(isHeld.Source, "") {
			c.withheld(wasHeld, isHeld)
		}
	case was != nil && isHeld != nil:
		c.add(breaksCaller, "now "+isHeld.state(), "", isHeld.value())
	case was != nil:
		c.add(breaksCaller, "removed", "", "")
	case is != nil && is.Required:
		c.add(breaksCaller, "new and required", "", source.OneLine(is.Type))
	case is != nil && wasHeld != nil && !same(wasHeld.text(), is.text()):
		c.add(changesPlan, "no longer "+wasHeld.state(), wasHeld.value(), is.value())
	case is != nil:
		c.add(offered, "added, with default", "", is.value())
	case wasHeld != nil && isHeld != nil:
		c.withheld(wasHeld, isHeld)
	case isHeld != nil && isHeld.Source != "" && c.comparable(isHeld):
		c.add(changesPlan, "newly fixed", "", isHeld.value())
	case isHeld != nil && c.before.ArgumentBlocks[isHeld.Module] != nil, wasHeld != nil && wasHeld.Source == "" && c.after.ArgumentBlocks[wasHeld.Module] != nil:
		// The block that came or went is a change of its own.
	case isHeld != nil && c.hasSteps && c.comparable(isHeld):
		c.add(harmless, "new in the base, and left out", "", isHeld.value())
	case wasHeld != nil && wasHeld.Source != "" && c.comparable(wasHeld):
		c.add(changesPlan, "no longer fixed", "", "")
	case wasHeld != nil && c.comparable(wasHeld):
		c.add(harmless, "left out, and now gone from the base", "", "")
	}
}

func (c *comparer) variable(was, is *variable) {
	if !c.hasSteps && !was.Required && is.RefusedBy != nil && same(was.text(), is.refused.text()) && was.validations() == is.validations() {
		// Nothing shows a change: version 1.0 called such a variable optional.
		is.Required, is.defaulted = false, is.refused
	}
	retyped := c.types(was.Type, is.Type, was.secret() || is.secret())
	switch {
	case is.Required && !was.Required:
		c.add(breaksCaller, "now required", "", "")
	case was.Required && !is.Required:
		c.add(offered, "now optional, with default", "", is.value())
	case !is.Required && !was.secret() && !is.secret():
		c.defaults("default", was.defaulted, is.defaulted, retyped)
	}
	c.flag("nullable", was.Nullable, is.Nullable, changesPlan, breaksCaller)
	if c.hasSteps {
		c.flag("const", was.Const, is.Const, breaksCaller, harmless)
	}
	c.entry(was.entry, is.entry, breaksCaller)
	switch {
	case was.secret() != is.secret(): // One side has no text to compare.
	case c.hasSteps:
		c.typesBelow(was.Type, is.Type, was.Steps, is.Steps)
		c.steps(was.Steps, is.Steps, was.Required && is.Required)
	default:
		c.refinements(was, is)
	}
}

// flag records a setting that was switched on or off.
func (c *comparer) flag(name string, was, is bool, on, off impact) {
	if is && !was {
		c.add(on, "now "+name, "", "")
	} else if was && !is {
		c.add(off, "no longer "+name, "", "")
	}
}

// entry takes the impact of losing ephemeral, which for a variable is that callers cannot give such a value.
func (c *comparer) entry(was, is entry, notEphemeral impact) {
	c.flag("sensitive", was.Sensitive, is.Sensitive, breaksCaller, changesPlan)
	c.flag("ephemeral", was.Ephemeral, is.Ephemeral, breaksCaller, notEphemeral)
	prose := func(what, before, after string) {
		if before != after {
			c.Changes = append(c.Changes, change{harmless, c.kind, c.name, what, strings.TrimSpace(before), strings.TrimSpace(after)})
		}
	}
	if is.Deprecated == "" {
		c.flag("deprecated", was.Deprecated != "", false, harmless, harmless)
	} else {
		prose("deprecated", was.Deprecated, is.Deprecated)
	}
	if is.Description == "" {
		c.flag("described", was.Description != "", false, harmless, harmless)
	} else {
		prose("description", strings.ReplaceAll(was.Description, "\r\n", "\n"), strings.ReplaceAll(is.Description, "\r\n", "\n"))
	}
}

func (c *comparer) output(was, is *output) {
	switch {
	case is == nil && c.after.LeftOutOutputs[c.name] != nil:
		c.add(breaksCaller, "now left out", "", "")
	case is == nil:
		c.add(breaksCaller, "removed", "", "")
	case was == nil:
		c.add(offered, "added", "", "")
	default:
		c.entry(was.entry, is.entry, harmless)
		// What a declared output makes of the instances is not recorded.
		if c.hasSteps && was.InheritedFrom != "" && is.InheritedFrom != "" && was.shape() != is.shape() {
			const plain = "the base's value"
			c.add(breaksCaller, "shape", cmp.Or(was.shape(), plain), cmp.Or(is.shape(), plain))
		}
	}
}

func (c *comparer) leftOutOutputs() {
	for _, c.name = range union(c.before.LeftOutOutputs, c.after.LeftOutOutputs) {
		switch was, is := c.before.LeftOutOutputs[c.name], c.after.LeftOutOutputs[c.name]; {
		case c.before.Outputs[c.name] != nil || c.after.Outputs[c.name] != nil:
		case was == nil && c.comparable(is):
			c.add(harmless, "new in the base, and left out", "", "")
		case is == nil && c.comparable(was):
			c.add(harmless, "left out, and now gone from the base", "", "")
		}
	}
}

// providers counts a configuration that is gone as breaking too: a caller who still passes it is refused.
func (c *comparer) providers() {
	c.kind = "provider"
	for _, c.name = range slices.Concat(c.before.ProviderAliases, c.after.ProviderAliases) {
		c.flag("to be passed", slices.Contains(c.before.ProviderAliases, c.name), slices.Contains(c.after.ProviderAliases, c.name), breaksCaller, breaksCaller)
	}
}
