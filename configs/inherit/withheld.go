package inherit

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/report"
	"nigari/internal/sorted"
)

// withhold returns the entry for a variable of the base. name is what the wrapper would call it if it had no previous names.
func (c *Call) withhold(name string, base *Variable, argument *hcl.Attribute, cause hcl.Range) *Withheld {
	w := &Withheld{Name: name, Path: c.String(), Variable: base, Argument: argument, Range: cause}
	if n, ok := c.namings[base.Name]; ok {
		w.Name, w.Previous = n.current, NamesOf(n.previous)
	}
	return w
}

// withholdFromBase repeats what the base withholds, under the wrapper's names.
func (m *Module) withholdFromBase(c *Call) {
	for _, w := range c.Base.Withheld {
		if c.Base.variable(w.Name) == nil {
			outer := *w
			outer.Name, outer.Path, outer.Previous = c.Prefix.Value+w.Name, c.String()+"."+w.Path, nil
			for _, name := range w.Previous {
				outer.Previous = append(outer.Previous, c.Prefix.Value+name)
			}
			m.Withheld = append(m.Withheld, &outer)
		}
	}
}

// withheld explains a name that is no variable of the module, or returns nil.
func (m *Module) withheld(name string) *Withheld {
	if m.variable(name) != nil {
		return nil
	}
	for _, w := range m.Withheld {
		if w.Name == name || slices.Contains(w.Previous, name) {
			return w
		}
	}
	return nil
}

func (m *Module) withheldNames() []string {
	names := make([]string, 0, len(m.Withheld))
	for _, w := range m.Withheld {
		names = append(append(names, w.Name), w.Previous...)
	}
	return names
}

func (w *Withheld) reason() string {
	if w.Argument == nil {
		return "the wrapper leaves it out at " + report.Place(w.Range)
	}
	return "the wrapper fixes it at " + report.Place(w.Range)
}

// RefuseValue returns the error for setting a variable that the module fixes,
// renames or leaves out, or nil for any other name. The error has no subject.
func (m *Module) RefuseValue(name string) *hcl.Diagnostic {
	w := m.withheld(name)
	if w == nil {
		return m.refuseOldName(name)
	}
	summary := "Variable is fixed by the wrapper"
	if w.Argument == nil {
		summary = "Variable is left out by the wrapper"
	}
	return &hcl.Diagnostic{
		Severity: hcl.DiagError,
		Summary:  summary,
		Detail:   fmt.Sprintf("The variable %q cannot be set: %s. Remove this value, or change the wrapper.", name, w.reason()),
	}
}

// HintUndeclared returns a sentence for the wrapper's own reference to a
// variable that it lacks, if inheritance explains that, and else "".
func (m *Module) HintUndeclared(name string) string {
	if v := m.byOtherName[name]; v != nil {
		return fmt.Sprintf(" Callers can use that name, but this module reads the variable as var.%s.", v.Name)
	}
	if w := m.withheld(name); w != nil {
		return fmt.Sprintf(" It is not inherited: %s. To read that value here, put it in a local.", w.reason())
	}
	for _, c := range m.Calls {
		if v := c.inherited[name]; v != nil && v.Refinement.Name.IsSet() {
			return fmt.Sprintf(" It is renamed at %s. Did you mean %q?", report.Place(v.Refinement.Name.Range), v.Name)
		} else if v != nil {
			return fmt.Sprintf(" It is inherited with a prefix. Did you mean %q?", v.Name)
		}
		if c.Prefix.Value != "" && c.Base.Variables[name] != nil {
			return fmt.Sprintf(" An expression reads a variable of %s with the prefix, as %q.", c, c.Prefix.Value+name)
		}
	}
	return ""
}

// CheckArguments refuses the arguments of a call that name what the resolved
// module withholds.
func (m *Module) CheckArguments(body hcl.Body) hcl.Diagnostics {
	var diags hcl.Diagnostics
	arguments, _ := body.JustAttributes()
	for _, name := range sorted.Keys(arguments) {
		if diag := m.RefuseValue(name); diag != nil {
			diag.Subject = &arguments[name].NameRange
			diags = diags.Append(diag)
		}
	}
	return diags
}
