package describe

import (
	"cmp"
	"fmt"
	"strings"
)

// passage is a part of a trace under one heading: a module's steps, or the value in some instances.
type passage struct {
	heading     string // in text
	module      string // in Markdown's first column
	labelPrefix string // in Markdown, which has no headings
	lines       []traceLine
}

// passagesOf puts each run of steps in one module under that module's name.
func passagesOf(all []step, nameOf func(module string) string) []passage {
	var found []passage
	for i, s := range all {
		if i == 0 || s.Module != all[i-1].Module {
			found = append(found, passage{heading: "In " + nameOf(s.Module), module: nameOf(s.Module)})
		}
		found[len(found)-1].lines = append(found[len(found)-1].lines, s.lines()...)
	}
	return found
}

// before returns the passages that come before a variable's own steps.
func (e *evaluation) before() []passage {
	if e == nil {
		return nil
	}
	var found []passage
	if len(e.Inputs) > 0 {
		inputs := passage{heading: "Variables of the root module", module: "the root module"}
		for _, input := range e.Inputs {
			inputs.lines = append(inputs.lines, input.line("var."+input.Name))
		}
		found = append(found, inputs)
	}
	return append(found, passagesOf(e.CallerSteps, func(module string) string {
		return "the caller, " + cmp.Or(module, "the root module")
	})...)
}

// after returns a passage for each different value. Instances that receive the same share one.
func (e *evaluation) after() []passage {
	if e == nil {
		return nil
	}
	var found []passage
	var modules [][]string
	index := map[string]int{}
	for _, r := range e.Received {
		lines := r.lines()
		key := fmt.Sprint(r.Name, lines)
		if _, seen := index[key]; !seen {
			index[key], found, modules = len(found), append(found, valuePassage(r.Name, lines)), append(modules, nil)
		}
		modules[index[key]] = append(modules[index[key]], cmp.Or(r.Module, "the root module"))
	}
	for i := range found {
		found[i].module = aFew(modules[i])
		found[i].heading += " in " + found[i].module
	}
	return found
}

func valuePassage(name string, lines []traceLine) passage {
	return passage{heading: "Value of var." + name, labelPrefix: "var." + name + ": ", lines: lines}
}

// aFew lists the first few addresses, and counts the rest.
func aFew(addresses []string) string {
	const most = 3
	if len(addresses) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(addresses[:most], ", "), len(addresses)-most)
	}
	return strings.Join(addresses, ", ")
}

func (r received) lines() []traceLine {
	if r.NoInstance {
		return []traceLine{{note: note{"no value", "the call has no instance", false}}}
	}
	var lines []traceLine
	if len(r.Keys) == 0 {
		lines = append(lines, r.line("value"))
	}
	for _, key := range r.Keys {
		lines = append(lines, key.line(key.pathText))
	}
	for _, m := range r.Missing {
		lines = append(lines, traceLine{note: note{"missing", m.Reason, false}, at: m.Origin})
	}
	return lines
}

func (s shown) line(label string) traceLine {
	return traceLine{note: note{label, s.text, true}, at: s.Origin, givenBy: s.GivenBy}
}
