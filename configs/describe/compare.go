package describe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nigari/configs/internal/contents"
	"nigari/internal/sorted"
)

// comparison is the result of -diff.
type comparison struct {
	FormatVersion string   `json:"format_version"`
	Changes       []change `json:"changes"`

	// NotCompared says where a change would have gone unseen.
	NotCompared []string `json:"not_compared,omitempty"`
}

type (
	change = contents.Finding
	impact = contents.Impact
)

const (
	breaksCaller = contents.Breaking
	changesPlan  = contents.Plan
	offered      = contents.New
	harmless     = contents.Other
)

// These are in the order in which changes are listed.
var (
	risks   = []contents.Risk{contents.Destroy, contents.Weaken}
	impacts = []impact{breaksCaller, changesPlan, offered, harmless}
	kinds   = []string{"variable", "arguments", "resource", "output", "provider", "engine", "module"}
)

// sort puts the changes with a risk first, and keeps the order of those about one kind of thing.
func (c *comparison) sort() {
	slices.SortStableFunc(c.Changes, func(a, b change) int {
		return cmp.Or(cmp.Compare(groupOf(a), groupOf(b)), cmp.Compare(a.Folder, b.Folder), cmp.Compare(slices.Index(kinds, a.Kind), slices.Index(kinds, b.Kind)))
	})
}

// groupOf returns the index of the heading that a change is listed under.
func groupOf(c change) int {
	if c.Risk != "" {
		return slices.Index(risks, c.Risk)
	}
	return len(risks) + slices.Index(impacts, c.Impact)
}

// comparer compares two interfaces, one name at a time.
type comparer struct {
	comparison
	before, after *Interface

	// hasSteps is false if the earlier interface has format 1.0, which records no steps.
	hasSteps bool

	// oneSided holds the calls that only one of the two sides inherits through. The other side has no
	// list of what they fix or leave out. The value is true once a name has been skipped for that.
	oneSided map[string]bool

	// held has the variables that are fixed or left out.
	held withheldNames

	// kind and name are those of what is being compared.
	kind, name string

	// secrets holds the names whose values are secret now. withSecrets is true if those can be compared all the same.
	secrets     map[string]bool
	withSecrets bool

	// reported tells package contents which edits are listed already.
	reported contents.Reported
}

func compare(before, after *Interface, names patterns) *comparison {
	followRenames(before, after)
	c := &comparer{
		comparison: comparison{FormatVersion: formatVersion, Changes: []change{}},
		before:     before, after: after, hasSteps: before.FormatVersion != "1.0",
		oneSided: map[string]bool{}, secrets: map[string]bool{}, withSecrets: before.reader != nil,
		reported: contents.Reported{Changed: map[contents.Part]bool{}, Weakened: map[contents.Part]bool{}},
	}
	c.reported.Inputs = earlierInputs(before, after)
	earlier, later := before.bases(), after.bases()
	for _, call := range contents.Union(earlier, later) {
		if earlier[call] != later[call] {
			c.oneSided[call] = false
		}
	}
	record := before.Record
	if len(names) > 0 {
		before.keep(names)
		after.keep(names)
	}

	c.kind = "variable"
	c.held = pairWithheld([]map[string]*withheld{before.Fixed, before.LeftOut}, []map[string]*withheld{after.Fixed, after.LeftOut})
	for _, c.name = range slices.Compact(slices.Sorted(slices.Values(slices.Concat(
		contents.Union(before.Variables, after.Variables), contents.Union(c.held.before, c.held.after))))) {
		first := len(c.Changes)
		c.input()
		c.explainInput(first)
		if was, is := before.Variables[c.name], after.Variables[c.name]; was != nil && is != nil {
			c.names(c.name, was.previous, is.previous) // This explains no edit of what lies behind the variable.
		}
	}
	c.argumentBlocks()
	c.namesInArgumentBlocks()
	c.kind = "output"
	for _, c.name = range contents.Union(before.Outputs, after.Outputs) {
		c.output(before.Outputs[c.name], after.Outputs[c.name])
	}
	if c.hasSteps {
		c.leftOutOutputs()
		c.providers()
	}
	c.noteGaps()
	c.resources(c.contents(&record, names))
	c.sort()
	return &c.comparison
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

// bothSidesList reports whether both sides list what the call of a name fixes or leaves out. If not, it notes the gap.
func (c *comparer) bothSidesList(w *withheld) bool {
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
	if len(c.secrets) > 0 && !c.withSecrets {
		c.NotCompared = append(c.NotCompared, "The secret values of "+strings.Join(sorted.Keys(c.secrets), ", ")+".")
	}
}

// add records a change of the current name. What is secret now may stand in the
// earlier file in the clear, and is not repeated.
func (c *comparer) add(impact impact, what, before, after string) {
	if before != "" && (strings.Contains(after, hidden) || c.secretNow()) {
		before = hidden
	}
	c.addAsIs(impact, what, before, after)
}

// addAsIs is add for texts that hold no secret.
func (c *comparer) addAsIs(impact impact, what, before, after string) {
	c.Changes = append(c.Changes, change{Impact: impact, Kind: c.kind, Name: c.name, Change: what, Before: before, After: after})
}

// weakensIf gives the risk "weaken" to the change that was added last, if the condition holds.
func (c *comparer) weakensIf(condition bool) {
	if condition {
		c.Changes[len(c.Changes)-1].Risk = contents.Weaken
	}
}

func (c *comparer) secretNow() bool {
	return (c.kind == "variable" || c.kind == "arguments") && c.secrets[c.name]
}

// providers compares the configurations that callers must pass. One that is gone is breaking too, since a caller who still passes it is refused.
func (c *comparer) providers() {
	c.kind = "provider"
	for _, c.name = range slices.Concat(c.before.ProviderAliases, c.after.ProviderAliases) {
		c.flag("to be passed", slices.Contains(c.before.ProviderAliases, c.name), slices.Contains(c.after.ProviderAliases, c.name), breaksCaller, breaksCaller)
	}
}
