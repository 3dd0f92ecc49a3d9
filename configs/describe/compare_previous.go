package describe

import (
	"regexp"
	"slices"
	"strings"

	"nigari/configs/internal/contents"
	"nigari/internal/sorted"
)

// A variable or output that has kept its earlier name as a previous name is still the same one. So before anything is
// compared, the earlier interface is put into the later one's names. What differs after that is no part of the rename.

// previous is what variables, outputs and withheld names have in common.
type previous struct {
	PreviousNames []string `json:"previous_names,omitempty"`

	// earlier is set on the earlier side of a comparison, to the name that this entry had there if that has changed.
	earlier string
}

func (p *previous) renaming() *previous { return p }

func (p *previous) notes() []note {
	if len(p.PreviousNames) == 0 {
		return nil
	}
	return []note{{"previous names", strings.Join(p.PreviousNames, ", "), true}}
}

type renamable interface {
	comparable
	renaming() *previous
}

// rekey moves each earlier entry to the key that the later side has for it: one that shares a name with it.
func rekey[T renamable](before, after map[string]T) {
	var none T
	later := map[string]string{}
	for key, e := range after {
		for _, name := range e.renaming().PreviousNames {
			later[key[:strings.LastIndexByte(key, '.')+1]+name] = key // A key may start with the path of a call.
		}
	}
	for _, key := range sorted.Keys(before) {
		e, next := before[key], later[key]
		for _, name := range e.renaming().PreviousNames { // The rename may have been undone.
			if next == "" && after[key] == none && after[name] != none {
				next = name
			}
		}
		if next != "" && before[next] == none {
			before[next], e.renaming().earlier = e, key
			delete(before, key)
		}
	}
}

// followRenames puts the earlier interface into the later one's names.
func followRenames(before, after *Interface) {
	rekey(before.Variables, after.Variables)
	rekey(before.Outputs, after.Outputs)
	rekey(before.Fixed, after.Fixed)
	rekey(before.LeftOut, after.LeftOut)
	rekey(before.LeftOutOutputs, after.LeftOutOutputs)
	for call, earlierCall := range earlierKeys(before.ArgumentBlocks, after.ArgumentBlocks) {
		if earlier, later := before.ArgumentBlocks[earlierCall], after.ArgumentBlocks[call]; earlier != nil && later != nil {
			rekey(earlier.Variables, later.Variables)
		}
	}

	reads, earlierNames := renamedReads{}, map[contents.Part]string{}
	for name, was := range before.Variables {
		if is := after.Variables[name]; is != nil && len(was.PreviousNames)+len(is.PreviousNames) > 0 {
			reads.add(was.Steps, is.Steps)
			for _, old := range slices.Concat(was.PreviousNames, is.PreviousNames, []string{was.earlier}) {
				if old != "" && after.Variables[old] == nil {
					reads[contents.Part{Name: old}] = name
				}
			}
			if was.earlier != "" {
				earlierNames[contents.Part{Name: name}] = was.earlier
			}
		}
	}
	for _, lists := range [][2]map[string]*withheld{{before.Fixed, after.Fixed}, {before.LeftOut, after.LeftOut}} {
		for name, was := range lists[0] {
			if is := lists[1][name]; is != nil && was.earlier != "" && len(was.Steps) > 0 && len(is.Steps) > 0 {
				reads.add(was.Steps[1:], is.Steps[1:]) // The first step is in the caller, which has no such variable.
			}
		}
	}
	for earlier, later := range reads {
		if earlier.Module != "" {
			earlierNames[contents.Part{Module: earlier.Module, Name: later}] = earlier.Name
		}
	}
	if len(reads) > 0 {
		reads.apply(before)
		reads.apply(after) // A module may still read a variable by a previous name.
	}
	if len(earlierNames) > 0 && after.reader != nil {
		after.reader = after.reader.WithEarlierNames(earlierNames)
	}
}

// renamedReads holds, for a module and the earlier name of one of its variables, the later name.
type renamedReads map[contents.Part]string

// add takes the steps that one variable has on each side, for its names in the modules below the compared one.
func (r renamedReads) add(was, is []step) {
	for _, s := range slices.Concat(was, is) {
		earlier, later := nameIn(s.Module, was), nameIn(s.Module, is)
		if s.Module != "" && earlier != later && earlier != "" && later != "" {
			r[contents.Part{Module: s.Module, Name: earlier}] = later
		}
	}
}

// nameIn returns what a module calls a variable. A layer without steps has the name of the next one below it.
func nameIn(module string, all []step) string {
	for _, s := range all {
		if s.Module == module || strings.HasPrefix(s.Module, module+".") {
			return s.Name
		}
	}
	return ""
}

var variableRead = regexp.MustCompile(`\bvar\.[\pL\pN_-]+`)

// in returns an expression of a module with the later names.
func (r renamedReads) in(module, text string) string {
	return variableRead.ReplaceAllStringFunc(text, func(read string) string {
		if later, ok := r[contents.Part{Module: module, Name: strings.TrimPrefix(read, "var.")}]; ok {
			return "var." + later
		}
		return read
	})
}

// apply changes the expressions of an interface, so that one which only follows a rename is no edit.
func (r renamedReads) apply(in *Interface) {
	for _, v := range in.allVariables() {
		if i := slices.IndexFunc(v.Steps, func(s step) bool { return s.Kind == defaultStep && s.Source == v.DefaultSource }); i >= 0 {
			v.DefaultSource, v.defaultText = r.in(v.Steps[i].Module, v.DefaultSource), r.in(v.Steps[i].Module, v.defaultText)
		}
	}
	for _, w := range in.allWithheld() {
		if len(w.Steps) > 0 {
			w.Source = r.in(w.Steps[0].Module, w.Source)
		}
	}
	for _, s := range in.inputSteps() {
		if later, ok := r[contents.Part{Module: s.Module, Name: s.Name}]; ok {
			s.Name = later
		}
		s.Source, s.Message = r.in(s.Module, s.Source), r.in(s.Module, s.Message)
		for i, l := range s.Locals {
			s.Locals[i].Source = r.in(s.Module, l.Source)
		}
	}
}

// namesInArgumentBlocks is [comparer.names] for the variables that an arguments block can set.
func (c *comparer) namesInArgumentBlocks() {
	pairs := earlierKeys(c.before.ArgumentBlocks, c.after.ArgumentBlocks)
	for _, call := range sorted.Keys(c.after.ArgumentBlocks) {
		earlier, later := c.before.ArgumentBlocks[pairs[call]], c.after.ArgumentBlocks[call]
		for _, name := range sorted.Keys(later.Variables) {
			if earlier != nil && earlier.Variables[name] != nil {
				c.name = call + "." + name
				c.names(name, earlier.Variables[name].previous, later.Variables[name].previous)
			}
		}
	}
}

// names compares the names under which callers reach the variable or output that is now called name.
func (c *comparer) names(name string, was, is previous) {
	works := func(p previous, current, other string) bool {
		return other == current || slices.Contains(p.PreviousNames, other)
	}
	earlier := name
	if was.earlier != "" {
		earlier = was.earlier
		if works(is, name, earlier) {
			c.addAsIs(offered, "renamed, and the previous name still works", earlier, name)
		} else {
			c.addAsIs(breaksCaller, "renamed", earlier, name)
		}
	}
	for _, old := range was.PreviousNames {
		if !works(is, name, old) {
			c.addAsIs(breaksCaller, "previous name removed", old, "")
		}
	}
	for _, old := range is.PreviousNames {
		if !works(was, earlier, old) {
			c.addAsIs(offered, "previous name added", "", old)
		}
	}
}
