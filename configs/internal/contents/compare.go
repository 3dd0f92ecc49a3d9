package contents

import (
	"cmp"
	"slices"
	"strings"

	"nigari/internal/sorted"
)

// Finding is one change. Its JSON is that of "tofu interface -diff -json".
type Finding struct {
	// Folder is that of the module which has changed, if several modules were compared.
	Folder string `json:"folder,omitempty"`

	Impact Impact `json:"impact"`
	Risk   Risk   `json:"risk,omitempty"`
	Kind   string `json:"kind"` // variable, arguments, resource, output, provider, engine or module
	Name   string `json:"name"`
	Change string `json:"change"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	Moved  *Moved `json:"moved,omitempty"`

	// KeptBy takes the place of Moved if the block of another compared module does its job. It is the file for that block.
	KeptBy string `json:"-"`
}

// Impact says what a change can do to a caller.
type Impact string

// The impacts, from the gravest.
const (
	Breaking Impact = "breaking"
	Plan     Impact = "plan"
	New      Impact = "new"
	Other    Impact = "other"
)

// Risk marks a change that needs a look before a release, whatever its impact.
type Risk string

// A change can destroy an object, or weaken what a module enforces.
const (
	Destroy Risk = "destroy"
	Weaken  Risk = "weaken"
)

// Moved is a moved block that keeps the objects which a change would destroy.
type Moved struct {
	From string `json:"from"`
	To   string `json:"to"`
	File string `json:"file"`
}

// TopModule is the name of a finding about the compared module itself.
const TopModule = "."

// Reported is what the comparison of the interfaces has listed already, by the new module's names.
type Reported struct {
	Changed  map[Part]bool // the parts whose changes it explains
	Weakened map[Part]bool // those that it has given a risk for

	// Inputs holds the variables that the earlier interface has.
	Inputs map[string]*Input

	// Protected reports whether a wrapper's resource block sets prevent_destroy for a resource.
	Protected func(resource string) bool
}

// Comparison is the result of [Compare].
type Comparison struct {
	Findings []Finding

	// Secret lists the parts with secrets that were not compared, and Files those with files that were not.
	Secret, Files []Part

	// Successors holds the new address of each old resource that has one.
	Successors map[string]string
}

type comparer struct {
	Comparison
	Reported
	before, after *Record
	reader        *Reader

	// counterparts holds the new address of each old module that has one.
	counterparts map[string]string

	// refits is keyed by the old module that a call led to. The other two hold the pass-through layers of those calls.
	refits               map[string]refit
	oldLayers, newLayers map[string]bool

	// explained holds the new parts that a finding about objects has covered.
	explained map[Part]bool

	newGuards map[Part][]Guard
	edits     map[string]edits // by module
}

// Compare finds what has changed between an earlier record and a module.
func Compare(before *Record, after *Reader, reported Reported) Comparison {
	c := &comparer{Reported: reported, before: before, after: after.record, reader: after, explained: map[Part]bool{}}
	c.newGuards, c.edits = map[Part][]Guard{}, map[string]edits{}
	var statements []*statement
	for _, address := range sorted.Keys(after.sites) {
		for _, g := range c.after.Modules[address].Guards {
			c.newGuards[Part{address, g.Of}] = append(c.newGuards[Part{address, g.Of}], g)
		}
		statements = append(statements, statementsOf(after.sites[address])...)
	}
	c.checkStatements(statements)
	c.objects(newReplay(before, newCallers(after, reported.Inputs), statements).withSuggestions())
	c.findCounterparts()
	c.requirements()
	c.modules()
	for part, found := range after.gaps {
		if found.secret && !after.withSecrets {
			c.Secret = append(c.Secret, part)
		}
		if found.files {
			c.Files = append(c.Files, part)
		}
	}
	return c.Comparison
}

func (c *comparer) add(f Finding) {
	c.Findings = append(c.Findings, f)
}

// String is the part's address from the top module.
func (p Part) String() string {
	return join(p.Module, strings.TrimSuffix(p.Name, defaultsSuffix))
}

// VariableParts returns the parts that decide the value of a module's variable: its
// declaration, its defaults, and the argument of the call that leads to the module.
func VariableParts(module, name string) []Part {
	parts := []Part{{module, "var." + name}, {module, "var." + name + defaultsSuffix}}
	if caller, call := splitCall(module); module != "" {
		parts = append(parts, Part{caller, call + "." + name})
	}
	return parts
}

// findCounterparts pairs a module with the one that its resources go to, or else with the one in its place.
func (c *comparer) findCounterparts() {
	destinations := map[string]map[string]int{} // how many resources of each old module go to each new one
	below := map[string]string{}                // a new module that some resource at or below an old one goes to
	for _, old := range sorted.Keys(c.Successors) {
		from, _ := splitCall(old)
		to, _ := splitCall(c.Successors[old])
		if destinations[from] == nil {
			destinations[from] = map[string]int{}
		}
		destinations[from][to]++
		for ; from != "" && below[from] == ""; from, _ = splitCall(from) {
			below[from] = to
		}
	}
	c.counterparts = map[string]string{"": ""}
	c.refits, c.oldLayers, c.newLayers = map[string]refit{}, map[string]bool{}, map[string]bool{}
	for _, old := range sorted.Keys(c.before.Modules)[1:] {
		if _, isRefitted := c.counterparts[old]; isRefitted {
			continue
		}
		next, found := c.inPlaceOf(old, below[old])
		if found && c.refitLayers(old, next) {
			continue
		}
		if votes := destinations[old]; len(votes) > 0 && (!found || votes[next] == 0) {
			next, found = slices.MaxFunc(sorted.Keys(votes), func(a, b string) int { return cmp.Compare(votes[a], votes[b]) }), true
		}
		if found {
			c.counterparts[old] = next
		}
	}
}

// inPlaceOf looks among the calls of the counterpart of an old module's caller: for one of the
// same name, the one that leads to destination, or else the only new one with the same source.
func (c *comparer) inPlaceOf(old, destination string) (string, bool) {
	oldCaller, call := splitCall(old)
	caller, found := c.counterparts[oldCaller]
	if !found {
		return "", false
	}
	if c.after.Modules[join(caller, call)] != nil {
		return join(caller, call), true
	}
	if call := callTowards(caller, destination); call != "" {
		return join(caller, call), true
	}
	var alike []string
	for name, child := range c.reader.sites[caller].children {
		if c.before.Modules[join(oldCaller, "module."+name)] == nil && c.after.Modules[child.address].Source == c.before.Modules[old].Source {
			alike = append(alike, child.address)
		}
	}
	if len(alike) != 1 {
		return "", false
	}
	return alike[0], true
}

// callTowards returns the call of a module that leads to another, or "" if that is not below it.
func callTowards(module, other string) string {
	if rest, isBelow := strings.CutPrefix(other, join(module, "module.")); isBelow {
		name, _, _ := strings.Cut(rest, ".")
		return "module." + name
	}
	return ""
}

// renamed returns what a part of an old module, or a resource or call that it reads, is called in the new module.
func (c *comparer) renamed(old, next, name string) string {
	if successor, ok := c.Successors[join(old, name)]; ok {
		if module, resource := splitCall(successor); module == next {
			return resource
		}
	}
	if call := callTowards("", name); call != "" {
		return cmp.Or(callTowards(next, c.counterparts[join(old, call)]), call) + name[len(call):]
	}
	return name
}

// same reports whether a part has at most followed what it reads to new names.
func (c *comparer) same(old, next string, was, is fingerprint) bool {
	words := strings.Split(string(was), " ")
	for i, name := range words[1:] {
		words[i+1] = c.renamed(old, next, name)
	}
	return strings.Join(words, " ") == string(is)
}

// Union returns the keys of two maps, in order.
func Union[T any](a, b map[string]T) []string {
	return slices.Compact(slices.Sorted(slices.Values(append(sorted.Keys(a), sorted.Keys(b)...))))
}
