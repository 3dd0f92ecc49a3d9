package inherit

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/report"
	"nigari/internal/sorted"
)

// withholdFromBase repeats what the base withholds, under the wrapper's names.
func (m *Module) withholdFromBase(c *Call) {
	for _, w := range c.Base.Withheld {
		if c.Base.Variables[w.Name] == nil {
			outer := *w
			outer.Name, outer.Path = c.Prefix.Value+w.Name, c.String()+"."+w.Path
			m.Withheld = append(m.Withheld, &outer)
		}
	}
}

// withheld explains a name that is no variable of the module, or returns nil.
func (m *Module) withheld(name string) *Withheld {
	if m.Variables[name] != nil {
		return nil
	}
	for _, w := range m.Withheld {
		if w.Name == name {
			return w
		}
	}
	return nil
}

func (m *Module) withheldNames() []string {
	names := make([]string, len(m.Withheld))
	for i, w := range m.Withheld {
		names[i] = w.Name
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

// refuseOldName helps a caller who uses the base's name for a renamed variable.
func (m *Module) refuseOldName(name string) *hcl.Diagnostic {
	if m.Variables[name] != nil {
		return nil
	}
	for _, current := range sorted.Keys(m.Variables) {
		prefixes := ""
		for v := m.Variables[current]; v.Base != nil; v = v.Base {
			prefixes += v.Call.Prefix.Value
			if v.Refinement.Name.IsSet() && strings.TrimPrefix(name, prefixes) == v.Base.Name {
				return &hcl.Diagnostic{
					Severity: hcl.DiagError,
					Summary:  "Variable is renamed by the wrapper",
					Detail:   fmt.Sprintf("The variable %q cannot be set: the wrapper renames it at %s. Set %q instead.", name, report.Place(v.Refinement.Name.Range), current),
				}
			}
		}
	}
	return nil
}

// HintUndeclared returns a sentence for the wrapper's own reference to a
// variable that it lacks, if inheritance explains that, and else "".
func (m *Module) HintUndeclared(name string) string {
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
