package inherit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/block"
	"nigari/configs/report"
	"nigari/internal/sorted"
)

// This file helps a caller who uses a base's name for something that a wrapper offers with a prefix, or under a new name.

// nameChange is how one layer may change a name.
type nameChange struct {
	below        []string // the current name and the previous ones
	prefix, name block.Constant[string]
}

// causeOf returns the prefix or name argument without which the outermost layer, or one below it, would have
// the given name. The changes are in order from the outermost layer. byName tells the two arguments apart.
func causeOf(given string, changes []nameChange) (cause hcl.Range, byName, found bool) {
	above := ""
	for _, change := range changes {
		isBelow := func(prefix string) bool {
			rest, cut := strings.CutPrefix(given, prefix)
			return cut && slices.Contains(change.below, rest)
		}
		unchanged := isBelow("") || isBelow(above)
		above += change.prefix.Value
		switch {
		case change.name.IsSet() && (unchanged || isBelow(above)):
			return change.name.Range, true, true
		case change.prefix.Value != "" && unchanged:
			return change.prefix.Range, false, true
		}
	}
	return hcl.Range{}, false, false
}

// renaming is what has become of a base's name.
type renaming struct {
	offered []string // the names that the module has in its place; several if bases share the name
	why     string   // the cause of the first of those
	byName  bool
}

// findRenaming takes the changes of each name that a module offers.
func findRenaming(given string, changes map[string][]nameChange) renaming {
	var r renaming
	for _, name := range sorted.Keys(changes) {
		cause, byName, found := causeOf(given, changes[name])
		if !found {
			continue
		}
		if r.offered = append(r.offered, name); len(r.offered) > 1 {
			continue
		}
		if r.why, r.byName = "the wrapper gives it a prefix at "+report.Place(cause), byName; byName {
			r.why = "the wrapper renames it at " + report.Place(cause)
		}
	}
	return r
}

func (r renaming) suggestion() string {
	return `"` + strings.Join(r.offered, `" or "`) + `"`
}

func (m *Module) variableRenaming(given string) renaming {
	changes := map[string][]nameChange{}
	for _, offered := range m.Variables {
		for v := offered; v.Base != nil; v = v.Base {
			name := offered.CurrentName()
			changes[name] = append(changes[name], nameChange{v.Base.Names(), v.Call.Prefix, v.Refinement.Name})
		}
	}
	return findRenaming(given, changes)
}

// refuseOldName returns the error for setting a variable by a base's name for it, or nil for any other name.
func (m *Module) refuseOldName(name string) *hcl.Diagnostic {
	if m.variable(name) != nil {
		return nil
	}
	r := m.variableRenaming(name)
	summary, fix := prefixedSummary, "Did you mean "+r.suggestion()+"?"
	switch {
	case r.offered == nil:
		return nil
	case r.byName:
		summary, fix = "Variable is renamed by the wrapper", "Set "+r.suggestion()+" instead."
	}
	detail := fmt.Sprintf("The variable %q cannot be set: %s. %s", name, r.why, fix)
	return &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: detail}
}

const prefixedSummary = "Variable has a prefix in the wrapper"

// RefuseTestValue is [Module.RefuseValue] for a test's run block. A test may have variables
// of its own for its assertions, so a name that only lacks a prefix gets a warning.
func (m *Module) RefuseTestValue(name string) *hcl.Diagnostic {
	diag := m.RefuseValue(name)
	if diag != nil && diag.Summary == prefixedSummary {
		diag.Severity = hcl.DiagWarning
	}
	return diag
}

// Meant returns the variables that a caller may have meant by a base's name for them.
func (m *Module) Meant(name string) []*Variable {
	var meant []*Variable
	for _, offered := range m.variableRenaming(name).offered {
		if v := m.variable(offered); v != nil {
			meant = append(meant, v)
		}
	}
	return meant
}

// HintOutput returns sentences for a reference to an output that the module lacks, if inheritance explains that, and else "".
func (m *Module) HintOutput(name string) string {
	changes := map[string][]nameChange{}
	for _, offered := range m.Outputs {
		for o := offered; o.Base != nil && offered.Current == nil; o = o.Base {
			below := append(NamesOf(o.Base.Previous), o.Base.Name)
			changes[offered.Name] = append(changes[offered.Name], nameChange{below, o.Call.Prefix, o.givenName()})
		}
	}
	r := findRenaming(name, changes)
	if r.offered == nil || m.Outputs[name] != nil {
		return ""
	}
	return fmt.Sprintf(" A base has that output, but %s. Did you mean %s?", r.why, r.suggestion())
}
