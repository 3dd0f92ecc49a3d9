package inherit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/block"
	"nigari/configs/report"
	"nigari/internal/sorted"
)

// A variable with previous names is still one variable, listed under its Name. Whoever sets it under
// another name has that name replaced as the configuration loads, so the graph knows nothing of the others.
//
// Name is usually the current name. But a wrapper that was written before its base renamed the variable still
// reads var.old in its own expressions. There Name is that previous name, so that those expressions keep
// working. Callers see no difference.

// PreviousName is a name that still works, with a warning.
type PreviousName struct {
	Name  string
	Range hcl.Range // where a previous_names argument lists it

	// passedOn is true if that argument is in a layer below.
	passedOn bool
}

// CurrentName returns the name that callers should use.
func (v *Variable) CurrentName() string {
	return cmp.Or(v.current, v.Name)
}

// Names returns every name that callers can use, the current one first.
func (v *Variable) Names() []string {
	return append([]string{v.CurrentName()}, NamesOf(v.Previous)...)
}

// OtherNames returns the Names other than Name. Most variables have none.
func (v *Variable) OtherNames() []string {
	if len(v.Previous) == 0 {
		return nil
	}
	return slices.DeleteFunc(v.Names(), func(name string) bool { return name == v.Name })
}

// NamesOf returns the names in a list.
func NamesOf(previous []PreviousName) []string {
	var names []string
	for _, p := range previous {
		names = append(names, p.Name)
	}
	return names
}

// WithPreviousNames returns the variables of a resolved module that have previous names.
func (m *Module) WithPreviousNames() []*Variable {
	return m.withPrevious
}

// naming is what a wrapper calls a variable that has previous names.
type naming struct {
	name, current string
	previous      []PreviousName
}

// VariableName returns the Name that a variable of the base has in the wrapper.
func (c *Call) VariableName(baseName string) string {
	if n, ok := c.namings[baseName]; ok {
		return n.name
	}
	return c.Inherits.VariableName(baseName)
}

// inBase returns the Name of the base's variable that the call may know by another.
func (c *Call) inBase(name string) string {
	return cmp.Or(c.baseNames[name], name)
}

// variableFor returns the wrapper's variable for one of the base's.
func (c *Call) variableFor(base *Variable) *Variable {
	if v := c.derived[base]; v != nil {
		return v
	}
	c.name(base)
	v, n := c.derive(base), c.namings[base.Name]
	v.current, v.Previous, v.GivenAs = n.current, n.previous, ""
	return v
}

// nameAll is [Call.name] for each variable of a resolved base.
func (c *Call) nameAll() hcl.Diagnostics {
	for _, base := range c.Base.withPrevious {
		c.name(base)
	}
	for _, label := range sorted.Keys(c.RefinedVariables) {
		if base := c.Base.Variables[label]; base != nil {
			c.name(base)
		}
	}
	return c.namingDiags
}

// name works out the naming of a variable, if it has previous names in the base or in the wrapper.
// It first puts all that the call says about the variable under the base's Name for it.
func (c *Call) name(base *Variable) {
	r := c.RefinedVariables[base.Name]
	if _, done := c.namings[base.Name]; done || len(base.Previous) == 0 && (r == nil || r.PreviousNames == nil) {
		return
	}
	if c.namings == nil {
		c.namings, c.baseNames = map[string]naming{}, map[string]string{}
	}
	for _, name := range base.OtherNames() {
		c.baseNames[name] = base.Name
	}
	var argumentDiags hcl.Diagnostics
	c.body, argumentDiags = c.Base.bindArgument(base, c.body, c.Arguments)
	labels := labelled[*block.Refinement]{c.RefinedVariables, func(r *block.Refinement) hcl.Range { return r.DeclRange }}
	c.namingDiags = slices.Concat(c.namingDiags, argumentDiags, labels.gather(c.Base, base.names(), base.Name))
	c.Base.warnOfPatterns(&c.Variables, base.names(), base.Name)

	own := &unrefined.Documentation
	if r = c.RefinedVariables[base.Name]; r != nil {
		own = &r.Documentation
	}
	n := naming{current: cmp.Or(own.Name.Value, c.Prefix.Value+base.CurrentName()), previous: c.previousNames(own, base.Previous)}
	n.name = n.current
	if len(n.previous) > 0 && c.wrapper != nil && len(c.wrapper.readsOf(n.current)) == 0 {
		if i := slices.IndexFunc(n.previous, func(p PreviousName) bool { return len(c.wrapper.readsOf(p.Name)) > 0 }); i >= 0 {
			n.name = n.previous[i].Name
		}
	}
	c.namings[base.Name] = n
}

// previousNames returns those that a nested block lists, and those of the base with the call's prefix. The base's
// end at a block with an empty list, and at one with a name of its own, since its callers never used them.
func (c *Call) previousNames(own *block.Documentation, below []PreviousName) []PreviousName {
	if own.PreviousNames == nil && len(below) == 0 {
		return nil
	}
	var all []PreviousName
	listed := map[string]bool{}
	if own.PreviousNames != nil {
		for _, name := range own.PreviousNames.Names {
			all, listed[name.Value] = append(all, PreviousName{Name: name.Value, Range: name.Range}), true
		}
	}
	if own.Name.IsSet() || own.PreviousNames != nil && len(all) == 0 {
		return all
	}
	for _, p := range below {
		if name := c.Prefix.Value + p.Name; !listed[name] {
			all = append(all, PreviousName{name, p.Range, true})
		}
	}
	return all
}

// readsOf returns where the module's source text reads var.name.
func (m *Module) readsOf(name string) []hcl.Range {
	if m.readAt == nil {
		m.readAt = m.variableReads()
	}
	return m.readAt[name]
}

// readsOtherName reports whether the argument for a variable of the base reads it by a previous name that no other variable has.
// The variable then counts as transformed, so that reading it by two names gets the error for that.
func (m *Module) readsOtherName(c *Call, baseName string, provided map[string]*Variable) bool {
	return slices.ContainsFunc(c.namings[baseName].previous, func(p PreviousName) bool {
		return provided[p.Name] == nil && m.reads(c.Arguments[baseName].Expr, p.Name)
	})
}

// acceptOtherNames runs once the module has all its variables.
func (m *Module) acceptOtherNames(c *Call, reserved []string) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, baseName := range sorted.Keys(c.namings) {
		v := c.inherited[baseName]
		if v == nil || len(v.Previous) == 0 {
			continue
		}
		if m.withPrevious = append(m.withPrevious, v); m.byOtherName == nil {
			m.byOtherName = map[string]*Variable{}
		}
		for _, p := range v.Previous {
			if p.Name == v.CurrentName() {
				diags = diags.Append(v.names().isCurrent(p))
			} else if slices.Contains(reserved, p.Name) {
				diags = diags.Append(v.names().taken(p, c, baseName, "is reserved inside module blocks"))
			}
		}
		for _, name := range v.OtherNames() {
			if other := cmp.Or(m.Variables[name], m.byOtherName[name]); other != nil {
				diags = diags.Append(sharedName(name, v, other))
				continue
			}
			m.byOtherName[name] = v
			if reads := m.readsOf(name); len(reads) > 0 && len(m.readsOf(v.Name)) > 0 {
				diags = diags.Append(report.Error(reads[0], "Variable is read by two names", fmt.Sprintf(
					"var.%s is the variable that this module reads as var.%s at %s, and a module must read a variable by one name. "+
						"Write var.%s everywhere.", name, v.Name, report.Place(m.readsOf(v.Name)[0]), v.CurrentName())))
			}
		}
		if v.Name != v.CurrentName() {
			for _, read := range m.readsOf(v.Name) {
				m.warn(v.names().warning(v.Name, read))
			}
		}
	}
	return diags
}

// sharedName is the error for a name that two variables would have. It is a previous name of one at least.
func sharedName(name string, v, other *Variable) *hcl.Diagnostic {
	p := v.names().find(name)
	if theirs := other.names().find(name); theirs != nil && (p == nil || p.passedOn && !theirs.passedOn) {
		v, other, p = other, v, theirs
	}
	if p == nil { // Both have it as their current name, and the module reads one of them by a previous name.
		return nameTaken("variable", block.Constant[string]{Value: name, Range: v.Call.DeclRange}, other.describe())
	}
	return v.names().taken(*p, v.Call, v.Base.CurrentName(), "belongs to "+other.describe())
}

// names are those of one variable or output.
type names struct {
	noun     string // "variable" or "output"
	current  string
	previous []PreviousName
}

func (v *Variable) names() names { return names{"variable", v.CurrentName(), v.Previous} }

func (n names) all() []string { return append([]string{n.current}, NamesOf(n.previous)...) }

// find returns a previous name, or nil.
func (n names) find(name string) *PreviousName {
	if i := slices.IndexFunc(n.previous, func(p PreviousName) bool { return p.Name == name }); i >= 0 {
		return &n.previous[i]
	}
	return nil
}

// warning is for a place that uses a name. It is nil unless that is a previous name.
func (n names) warning(name string, used hcl.Range) *hcl.Diagnostic {
	p := n.find(name)
	if p == nil {
		return nil
	}
	return report.Warning(used, "Name of the "+n.noun+" is deprecated", fmt.Sprintf(
		"The %s %q is now named %q. The previous name works for as long as previous_names at %s lists it. Use %[3]q instead.",
		n.noun, name, n.current, report.Place(p.Range)))
}

func (n names) isCurrent(p PreviousName) *hcl.Diagnostic {
	return report.Error(p.Range, "Previous name is the current name", fmt.Sprintf(
		"The %s is named %q in this module. Remove that from previous_names, or give the %[1]s its new name with name.", n.noun, p.Name))
}

// taken is the error for a previous name that the module cannot have. label is what the base of c calls its owner.
func (n names) taken(p PreviousName, c *Call, label, why string) *hcl.Diagnostic {
	if !p.passedOn {
		return report.Error(p.Range, "Previous name is taken", fmt.Sprintf(
			"%q cannot be a previous name of the %s %q, because it %s. Remove it from this list.", p.Name, n.noun, n.current, why))
	}
	return report.Error(c.DeclRange, "Previous name is taken", fmt.Sprintf(
		"%s would pass on %q, which is listed at %s, as a previous name of the %s %q. But that name %s.\n\n"+
			"To end the previous names here, add this to the inherits block:\n    %[4]s %[7]q { previous_names = [] }",
		c, p.Name, report.Place(p.Range), n.noun, n.current, why, label))
}
