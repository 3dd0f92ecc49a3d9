package describe

import (
	"github.com/hashicorp/hcl/v2"

	"nigari/configs/block"
	"nigari/configs/inherit"
	"nigari/configs/internal/source"
	"nigari/configs/steps"
	"nigari/internal/sorted"
)

// readers are the rules and arguments of a module that read one of its variables.
type readers struct {
	rules     []ownedRule
	arguments []argument
	spreads   []*source.Call // the calls whose arguments blocks read it
}

// ownedRule is a rule with the variable that it belongs to, which need not be the one that it reads.
type ownedRule struct {
	block.Rule
	owner *inherit.Variable
}

type argument struct {
	*hcl.Attribute
	call *source.Call
}

// inherited returns the inherited variable that the argument transforms, or nil.
func (a argument) inherited() *inherit.Variable {
	if a.call.Inherits == nil {
		return nil
	}
	return a.call.Inherits.Inherited(a.Name)
}

func (d *describer) readersOf(m *source.Module, name string) *readers {
	if d.readers[m] == nil {
		d.readers[m] = findReaders(m)
	}
	return d.readers[m][name]
}

func findReaders(m *source.Module) map[string]*readers {
	all := map[string]*readers{}
	of := func(name string) *readers {
		if all[name] == nil {
			all[name] = &readers{}
		}
		return all[name]
	}
	for _, owner := range sorted.Keys(m.Variables) {
		of(owner)
		for _, s := range m.Variables[owner].Layer().Own() {
			if s.Kind != steps.Rule {
				continue
			}
			for _, name := range m.Reads(s.Rule.Condition) {
				of(name).rules = append(of(name).rules, ownedRule{s.Rule, m.Variables[owner]})
			}
		}
	}
	for _, arg := range argumentsOf(m) {
		for _, name := range m.Reads(arg.Expr) {
			of(name).arguments = append(of(name).arguments, arg)
		}
	}
	for _, call := range sorted.Keys(m.Called) {
		if c := m.Called[call]; c.From != nil {
			for _, name := range m.Reads(c.From) {
				of(name).spreads = append(of(name).spreads, c)
			}
		}
	}
	return all
}

// argumentsOf lists the arguments of all of a module's calls, in a fixed order.
func argumentsOf(m *source.Module) []argument {
	var all []argument
	for _, call := range sorted.Keys(m.Called) {
		c := m.Called[call]
		for _, name := range sorted.Keys(c.Arguments) {
			all = append(all, argument{c.Arguments[name], c})
		}
	}
	return all
}
